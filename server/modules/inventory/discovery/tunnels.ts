import { groupBy } from '#server/lib/group-by.ts';
import { type Key, parentKeys } from '#server/records/keys.ts';
import { type NameEvidence, readNameEvidence } from './name-evidence.ts';
import type { Area, Survey } from './survey.ts';

// A DNS tunnel carries its data in names that are each asked for once. They are no hosts.

/** So many names of one zone that carry data, and that only DNS has seen, look like a tunnel. */
const CROWD = 100;
const LONGEST_READABLE_LABEL = 24;
const UNBROKEN = /^[a-z\d]{8,}$/;

type Names = ReadonlyMap<Key, NameEvidence>;

/** Encoded data is long, or keeps changing between letters and digits. */
function isEncoded(label: string): boolean {
  const longestWord = Math.max(...label.split('-').map((word) => word.length));
  const runs = label.match(/\d+|\D+/g)?.length ?? 0;
  return longestWord > LONGEST_READABLE_LABEL || (UNBROKEN.test(label) && runs > 3);
}

const labelsBelow = (zone: Key, name: Key): string[] => name.slice(zone.length, -1).split('.');

/** The zone above a name's data and sequence numbers, if the name may carry data. */
function carrierOf({ territory }: Survey, name: Key, evidence: NameEvidence): Key | null {
  if (!evidence.onlyInDns) return null;
  const [parent] = parentKeys(name);
  const owner = territory.ownerOfName(name)?.key;
  if (!parent || !owner || owner === name) return null;
  const labels = labelsBelow(owner, name);
  const data = labels.findIndex(
    (label, index) => isEncoded(label) || (index > 0 && /^\d+$/.test(label)),
  );
  if (labels.some(isEncoded)) {
    return [owner, ...labels.slice(0, data).map((label) => `${label}.`)].join('') as Key;
  }
  // A name that only ever answers with text has no address to attack.
  return evidence.hasText && evidence.answers.length === 0 ? parent : null;
}

function carriersOf(survey: Survey, names: Names): Key[] {
  return [...names].flatMap(([name, evidence]) => carrierOf(survey, name, evidence) ?? []);
}

/** The zone of each of these names that belongs to a tunnel. `area` is where they were read. */
export async function findTunnels(
  survey: Survey,
  names: Names,
  area: Area,
): Promise<Map<Key, Key>> {
  let carriers = carriersOf(survey, names);
  // A pass over listed keys has seen only some names of each zone.
  if (area.some((part) => Array.isArray(part))) {
    const zones = [...new Set(carriers)];
    const outermost = zones.filter(
      (zone) => !parentKeys(zone).some((each) => zones.includes(each)),
    );
    const ranges = outermost.map((zone) => ({ from: zone, to: `${zone}~` as Key }));
    carriers = carriersOf(survey, await readNameEvidence(survey, ranges));
  }
  const crowds = [...groupBy(carriers, (zone) => zone)].filter(([, all]) => all.length >= CROWD);
  const tunnels = new Set(crowds.map(([zone]) => zone));

  const members = new Map<Key, Key>();
  for (const [name, evidence] of tunnels.size > 0 ? names : []) {
    const zone = parentKeys(name).find((each) => tunnels.has(each));
    if (!zone || !evidence.onlyInDns) continue;
    // By chance, some of a tunnel's labels look like words. At the top of a domain, real ones do.
    const isOwnZone = survey.territory.ownerOfName(zone)?.key !== zone;
    const mayBeData = labelsBelow(zone, name).some(
      (label) => UNBROKEN.test(label) && (isOwnZone || label.length >= 16),
    );
    if (mayBeData || carrierOf(survey, name, evidence)) members.set(name, zone);
  }
  return members;
}
