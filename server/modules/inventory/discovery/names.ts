import { type Identity, nameIdentity, ownersDomain } from '#server/modules/inventory/identity.ts';
import { type Key, keyText, parentKeys, textKey } from '#server/records/keys.ts';
import type { Service } from '#server/records/services.ts';
import type { NameEvidence } from './name-evidence.ts';
import { areaOf, type Survey } from './survey.ts';
import { wildcardOf, type Wildcards } from './wildcards.ts';

/** A name server that serves more strangers' domains than this is a hosting service. */
const MOST_DELEGATIONS = 50;
/** `_dmarc` and its like hold records, and are no hosts. */
const SERVICE_LABEL = /\._[^.]*\.$/;

/** The address of the home page that a service serves under a name, if it speaks HTTP. */
export function pageUrl({ hostname, port, name, tls, state }: Service): string | null {
  if (!hostname || port === null || state !== 'open' || !name?.startsWith('http')) return null;
  const scheme = tls || name.startsWith('https') ? 'https' : 'http';
  const url = `${scheme}://${hostname}:${port}/`;
  return URL.canParse(url) ? new URL(url).href : null;
}

/** Claims the pages of these names, and returns those of them that were scanned. */
async function claimPages(survey: Survey, names: Iterable<Key>): Promise<Set<Key>> {
  const { sightings, sources, territory, claims } = survey;
  const scanned = new Set<Key>();
  for (const keys of areaOf(names)) {
    for (const { key, body } of await sightings.documents<Service>({
      kind: 'service',
      sources,
      keys,
    })) {
      scanned.add(key);
      const url = territory.isOwnHost(key) ? pageUrl(body) : null;
      const parent: Identity = { type: 'HOST', key };
      if (url) claims.add({ type: 'PAGE', key: textKey(url), rule: 'page', parent, origin: key });
    }
  }
  return scanned;
}

function claimHost({ territory, claims }: Survey, key: Key, evidence: NameEvidence): void {
  const owner = territory.ownerOfName(key);
  const host = { type: 'HOST', key, origin: key } as const;
  if (owner?.type === 'DOMAIN' && owner.key === key) {
    if (evidence.answers.length > 0) claims.add({ ...host, rule: 'apex', parent: owner });
    return;
  }
  const [zone] = parentKeys(key);
  const parent = zone && territory.ownerOfName(zone);
  // A certificate for *.example.com says nothing of what DNS answers.
  const isHost = !SERVICE_LABEL.test(key) && !key.endsWith('.*.');
  if (parent && isHost) claims.add({ ...host, rule: 'subdomain', parent });
}

function claimNeighbours({ territory, claims }: Survey, key: Key, evidence: NameEvidence): void {
  const host: Identity = { type: 'HOST', key };
  for (const [type, target] of evidence.targets ?? []) {
    if (!territory.isStranger(target) || !ownersDomain(target)) continue;
    const parent = type === 'CNAME' ? host : nameIdentity(key);
    claims.add({ type: 'HOST', key: target, rule: 'relied-on', parent, detail: type, origin: key });
  }

  const strangers = [...(evidence.delegations ?? [])].filter((name) => territory.isStranger(name));
  const domains = strangers.filter((name) => ownersDomain(name) === name);
  for (const domain of domains.length <= MOST_DELEGATIONS ? domains : []) {
    claims.add({ ...nameIdentity(domain), rule: 'own-name-server', parent: host, origin: key });
  }
}

/** Claims our hosts, their pages, the hosts that they rely on and the domains that rely on them. */
export async function examineNames(
  survey: Survey,
  names: ReadonlyMap<Key, NameEvidence>,
  wildcards: Wildcards,
  tunnels: ReadonlyMap<Key, Key>,
): Promise<void> {
  const { territory, claims } = survey;
  const scanned = await claimPages(survey, names.keys());

  for (const [key, evidence] of names) {
    claims.examined.add(key);
    const isProven = evidence.corroborated || scanned.has(key);
    const zone = isProven ? undefined : wildcards.zoneExplaining(key, evidence.answers);
    const tunnel = scanned.has(key) ? undefined : tunnels.get(key);
    if (zone) {
      const detail = evidence.answers.map(keyText).join(', ');
      const parent = territory.ownerOfName(zone);
      claims.add({
        type: 'HOST',
        key: wildcardOf(zone),
        rule: 'wildcard',
        parent,
        detail,
        origin: key,
      });
    } else if (tunnel) {
      const parent = territory.ownerOfName(tunnel);
      claims.add({ type: 'HOST', key: wildcardOf(tunnel), rule: 'tunnel', parent, origin: key });
      continue;
    } else {
      claimHost(survey, key, evidence);
    }
    if (territory.isOwnHost(key)) claimNeighbours(survey, key, evidence);
  }
}
