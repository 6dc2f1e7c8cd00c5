import { DAY_MS } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { type Identity, nameIdentity } from '#server/modules/inventory/identity.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import type { Service } from '#server/records/services.ts';
import type { Row, StoredDocument } from '#server/store/sightings/model.ts';
import { MOST_STRANGERS, type Pointer, type Pointers } from './pointers.ts';
import type { Rule } from './rules.ts';
import { type Area, areaOf, type Survey, visitRows } from './survey.ts';

/** A scan or an alias bears on a name's address only if both were seen at about the same time. */
const LEEWAY_MS = 30 * DAY_MS;

const NO_POINTERS: Pointers = { own: [], strangers: [] };

/** The addresses in an area that a name points to, or that answered a scan. */
export async function addressesSeenIn(survey: Survey, area: Area): Promise<Set<Key>> {
  const { sightings, sources } = survey;
  const seen = new Set<Key>();
  const answers = { side: 'value', kinds: ['dns'], attributes: ['A', 'AAAA'] } as const;
  const servers = { side: 'subject', kinds: ['service', 'component', 'certificate'] } as const;
  await visitRows(survey, area, answers, ({ value }) => seen.add(value));
  await visitRows(survey, area, servers, ({ subject }) => seen.add(subject));
  for (const keys of area) {
    // An audit or a check of patches reports on a host without naming any port.
    for (const kind of ['scanned-host', 'scanner-visit']) {
      for (const { key } of await sightings.documents({ kind, sources, keys })) seen.add(key);
    }
  }
  return seen;
}

function isAbout(a: Omit<Pointer, 'name'>, b: Pointer): boolean {
  return a.firstSeen <= b.lastSeen + LEEWAY_MS && a.lastSeen >= b.firstSeen - LEEWAY_MS;
}

function wasScanned(host: Pointer, reports: readonly StoredDocument<Service>[]): boolean {
  return reports.some((report) => {
    const { hostname } = report.body;
    return hostname ? hostname === keyText(host.name) : isAbout(report, host);
  });
}

/** The times at which our names were aliases for other owners' names. */
async function outsideAliases(survey: Survey, names: Iterable<Key>): Promise<Map<Key, Row[]>> {
  const aliases = new Map<Key, Row[]>();
  const rows = { side: 'subject', kinds: ['dns'], attributes: ['CNAME'] } as const;
  await visitRows(survey, areaOf(names), rows, (row) => {
    if (!survey.territory.isStranger(row.value)) return;
    aliases.set(row.subject, [...(aliases.get(row.subject) ?? []), row]);
  });
  return aliases;
}

function claimThroughHost(
  { territory, claims }: Survey,
  key: Key,
  { own, strangers }: Pointers,
  reports: readonly StoredDocument<Service>[],
  aliases: ReadonlyMap<Key, Row[]>,
): void {
  const scope = addressScope(keyText(key));
  if (scope !== 'public' && scope !== 'private') return;
  const hosts = own.filter(({ name }) => territory.isOwnHost(name));
  // Many tools report the address at the end of an alias as if it were the name's own.
  const direct = hosts.filter(
    (host) => !aliases.get(host.name)?.some((alias) => isAbout(alias, host)),
  );
  const scanned = direct.find((host) => wasScanned(host, reports));
  const host = scanned ?? direct[0] ?? hosts[0];
  if (!host) return;

  let rule: Rule = scanned ? 'scanned' : 'resolves';
  if (direct.length === 0) rule = 'behind-alias';
  if (strangers.length > MOST_STRANGERS) rule = 'shared-address';
  if (scope === 'private') rule = 'private-address';
  const parent: Identity = { type: 'HOST', key: host.name };
  claims.add({ type: 'IP_ADDRESS', key, rule, parent, origin: key });
}

/** Only an address that people approved leads on to other owners' names, and only to a few. */
function claimInBlock(
  { territory, claims }: Survey,
  key: Key,
  block: Identity,
  { strangers }: Pointers,
): void {
  const address: Identity = { type: 'IP_ADDRESS', key };
  if (block.key !== key) claims.add({ ...address, rule: 'in-block', parent: block, origin: key });
  const leadsOn = !territory.rejects(address) && !territory.excludes(address);
  for (const { domain, name } of leadsOn && strangers.length <= MOST_STRANGERS ? strangers : []) {
    const reason = { rule: 'points-into-block', parent: address, detail: keyText(name) } as const;
    claims.add({ ...nameIdentity(domain), ...reason, origin: key });
  }
}

export async function examineAddresses(
  survey: Survey,
  addresses: Iterable<Key>,
  pointers: ReadonlyMap<Key, Pointers>,
): Promise<void> {
  const { sightings, sources, territory, claims } = survey;
  for (const keys of areaOf(addresses)) {
    const outside = keys.filter((key) => !territory.ownerOfAddress(key));
    const reports = new Map(outside.map((key): [Key, StoredDocument<Service>[]] => [key, []]));
    const stored = await sightings.documents<Service>({ kind: 'service', sources, keys: outside });
    for (const report of stored) reports.get(report.key)?.push(report);
    const hosts = outside.flatMap((key) => pointers.get(key)?.own ?? []).map(({ name }) => name);
    const aliases = await outsideAliases(survey, new Set(hosts));

    for (const key of keys) {
      claims.examined.add(key);
      const block = territory.ownerOfAddress(key);
      const names = pointers.get(key) ?? NO_POINTERS;
      if (block) claimInBlock(survey, key, block, names);
      else claimThroughHost(survey, key, names, reports.get(key) ?? [], aliases);
    }
  }
}
