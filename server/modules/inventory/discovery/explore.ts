import { type Identity, idOf } from '#server/modules/inventory/identity.ts';
import type { InventoryRef } from '#server/modules/inventory/tables.ts';
import { blocksOf } from '#server/modules/networks/blocks.ts';
import { rangesOfAs } from '#server/modules/networks/ranges.ts';
import type { Services } from '#server/platform/services.ts';
import { type Key, keyText, keyType, textKey } from '#server/records/keys.ts';
import type { VisibleSources } from '#server/store/sources/sources.ts';
import { addressesSeenIn, examineAddresses } from './addresses.ts';
import { examineCertificates } from './certificates.ts';
import { type Claim, Claims } from './claims.ts';
import { readNameEvidence } from './name-evidence.ts';
import { examineNames } from './names.ts';
import { readPointers } from './pointers.ts';
import { examineRegistrations } from './registrations.ts';
import { type Area, type Survey } from './survey.ts';
import { Territory } from './territory.ts';
import { findTunnels } from './tunnels.ts';
import { Wildcards } from './wildcards.ts';

/** Where a pass starts. It goes on from there to the addresses and certificates of the names. */
export interface Start {
  names: Area;
  /** Areas of approved blocks, to search for addresses. */
  blocks: Area;
  addresses: readonly Key[];
  registrations: boolean;
}

async function announcedBlocks(
  services: Services,
  sources: number[],
  systems: Identity[],
): Promise<Claim[]> {
  const claims: Claim[] = [];
  for (const parent of systems) {
    const asn = Number(keyText(parent.key).slice('AS'.length));
    const ranges = await rangesOfAs(services.reference, sources, asn);
    for (const { cidr } of ranges.flatMap(({ first, last }) =>
      blocksOf({ from: first, to: last }),
    )) {
      claims.push({ type: 'IP_BLOCK', key: textKey(cidr), rule: 'announced', parent, origin: '' });
    }
  }
  return claims;
}

/** Reads what people have said of an inventory. The survey starts with the claims that need no sightings. */
export async function openSurvey(
  services: Services,
  scope: InventoryRef,
  visible: VisibleSources,
): Promise<Survey> {
  const { workspace, sightings } = services;
  const stored = await workspace
    .selectFrom('seeds')
    .selectAll()
    .where((where) => where.and(scope))
    .execute();
  const decided = await workspace
    .selectFrom('assets')
    .select(['type', 'key', 'state', 'removedState'])
    .where((where) => where.and(scope))
    .where((where) => where('decided', '=', where.lit(1)))
    .execute();

  const approved = decided.filter(
    ({ state, removedState }) => state === 'CONFIRMED' && !removedState,
  );
  const rejected = new Set(decided.map(idOf));
  for (const asset of approved) rejected.delete(idOf(asset));
  const seeds = stored.filter(({ excluded }) => !excluded);
  const exclusions = stored.filter(({ excluded }) => excluded);
  const given = [...seeds.map((seed) => ({ ...seed, isSeed: true })), ...approved].filter(
    (anchor) => !rejected.has(idOf(anchor)),
  );

  const systems = given.flatMap(({ type, key }) => (type === 'AS' ? [{ type, key }] : []));
  const announced = await announcedBlocks(services, visible.ids, systems);
  const anchors = [...given, ...announced.filter((block) => !rejected.has(idOf(block)))];
  const territory = new Territory(anchors, exclusions, rejected);
  const claims = new Claims(territory);
  for (const claim of announced) claims.add(claim);
  for (const { type, key } of seeds) {
    if (type !== 'ORGANIZATION') claims.add({ type, key, rule: 'seed', parent: null, origin: '' });
  }
  return { sightings, sources: visible.ids, territory, claims };
}

export function everywhere({ territory }: Survey): Start {
  const blocks = territory.blocks.map(({ from, to }) => ({ from, to }));
  return { names: territory.nameRanges(), blocks, addresses: [], registrations: true };
}

/** Fills the survey's claims. Returns the wildcards that answer for the names that it met. */
export async function explore(survey: Survey, start: Start): Promise<Wildcards> {
  const names = await readNameEvidence(survey, start.names);
  const answers = await addressesSeenIn(survey, start.blocks);
  const certificates = new Set<Key>();
  for (const address of start.addresses) answers.add(address);
  const tunnels = await findTunnels(survey, names, start.names);
  // What a tunnel answers is data too, even in the form of an address.
  const data = new Set<Key>();
  for (const [name, evidence] of names) {
    for (const answer of evidence.answers) (tunnels.has(name) ? data : answers).add(answer);
    for (const id of evidence.certificates ?? []) certificates.add(id);
  }

  const pointers = await readPointers(survey, new Set([...answers, ...data]));
  const wildcards = new Wildcards(pointers, survey.territory);
  await examineNames(survey, names, wildcards, tunnels);
  for (const answer of data) if (wildcards.gives(answer)) answers.add(answer);
  await examineAddresses(
    survey,
    [...answers].filter((key) => keyType(key) === 'ip'),
    pointers,
  );
  await examineCertificates(survey, certificates);
  if (start.registrations) await examineRegistrations(survey);
  return wildcards;
}
