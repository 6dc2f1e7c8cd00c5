import { groupBy } from '#server/lib/group-by.ts';
import { confirmedKeys } from '#server/modules/inventory/asset-facts.ts';
import type { Kind } from '#server/records/fact.ts';
import { hostKey, type Key, keyText, keyType, parentKeys, textKey } from '#server/records/keys.ts';
import type { Row } from '#server/store/sightings/model.ts';
import type { Evidence } from './evidence.ts';
import type { Scope } from './scope.ts';
import type { Borrowed } from './signs.ts';

const POINTERS = ['CNAME', 'MX', 'NS'];
const LONGEST_CHAIN = 3;

const withParents = (key: Key): Key[] =>
  keyType(key) === 'domain' ? [key, ...parentKeys(key)] : [key];

/** Those of the hosts that are, or lie under, a watched domain or an approved asset of ours. */
async function ownAmong(scope: Scope, keys: readonly Key[]): Promise<Set<Key>> {
  const { services, tenantId } = scope.intel;
  const asked = [...new Set(keys.flatMap(withParents))];
  const approved = new Set(await confirmedKeys(services.workspace, tenantId, asked, []));
  const isOwn = (key: Key): boolean =>
    scope.isUnderWatched(key) || withParents(key).some((each) => approved.has(each));
  return new Set(keys.filter(isOwn));
}

/** The names whose sightings have each of these values. */
async function holdersOf({ intel }: Scope, kind: Kind, keys: Key[]): Promise<Map<Key, Key[]>> {
  const found: Row[] = [];
  const attributes = kind === 'dns' ? POINTERS : undefined;
  const selection = { sources: intel.sourceIds, kinds: [kind], keys, attributes };
  for await (const rows of intel.services.sightings.scan({
    ...selection,
    side: 'value',
    subjects: 'domain',
  })) {
    found.push(...rows);
  }
  const byValue = [...groupBy(found, ({ value }) => value)];
  return new Map(byValue.map(([value, rows]) => [value, rows.map(({ subject }) => subject)]));
}

/** Our own names, and those that they point to, such as `example-com.mail.provider.example`. */
export async function findOurs(scope: Scope, keys: Key[], hops = LONGEST_CHAIN): Promise<Set<Key>> {
  const ours = await ownAmong(scope, keys);
  const others = keys.filter((key) => !ours.has(key));
  if (hops === 0 || others.length === 0) return ours;

  const pointers = await holdersOf(scope, 'dns', others);
  const ownPointers = await findOurs(scope, [...new Set([...pointers.values()].flat())], hops - 1);
  for (const [key, from] of pointers) if (from.some((each) => ownPointers.has(each))) ours.add(key);
  return ours;
}

export async function findBorrowed(scope: Scope, evidence: Evidence[]): Promise<Borrowed> {
  const hosts = evidence.flatMap(({ loads }) => [...loads.keys()].flatMap((h) => hostKey(h) ?? []));
  const trackers = evidence.flatMap(({ trackers }) => [...trackers.keys()].map(textKey));

  const servers = await holdersOf(scope, 'tracker', [...new Set(trackers)]);
  const own = await ownAmong(scope, [...new Set([...hosts, ...[...servers.values()].flat()])]);
  const ownTrackers = [...servers].filter(([, keys]) => keys.some((key) => own.has(key)));
  return {
    hosts: new Set(hosts.filter((key) => own.has(key)).map(keyText)),
    trackers: new Set(ownTrackers.map(([tracker]) => keyText(tracker))),
  };
}
