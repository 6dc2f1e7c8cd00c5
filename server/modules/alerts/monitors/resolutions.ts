// Sightings show only what is new. Two direct answers also show what has gone or come back.
import { groupBy } from '#server/group-by.ts';
import { type Resolution, RESOLUTION } from '#server/importers/dns-resolution.ts';
import type { View } from '#server/modules/certificates/view.ts';
import type { Key } from '#server/sightings/keys.ts';
import type { StoredDocument } from '#server/sightings/model.ts';
import type { Change } from './changes.ts';
import type { Focus } from './focus.ts';
import { OWN_RECORDS } from './lenses.ts';
import type { Marked } from './marks.ts';
import type { Observation } from './observe.ts';

/** The last time that a name's answer changed. */
export interface Turn extends Marked {
  previous: StoredDocument<Resolution>;
  latest: StoredDocument<Resolution>;
}

const HANDED_OUT_IN_TURNS = new Set(['A', 'AAAA']);

export async function latestTurns(
  { sightings, sources }: View,
  foci: readonly Focus[],
): Promise<(focus: Focus) => Turn | undefined> {
  const keyOf = (focus: Focus): Key | undefined => [...(focus.keys.get(OWN_RECORDS) ?? [])][0];
  const keys = foci.flatMap((focus) => keyOf(focus) ?? []);
  const stored = await sightings.documents<Resolution>({ kind: RESOLUTION, sources, keys });
  const versions = groupBy(stored, ({ key }): Key | undefined => key);
  return (focus) => {
    const [latest, ...earlier] = versions.get(keyOf(focus)) ?? [];
    const previous = earlier.find(({ source }) => source === latest?.source);
    // That time stays the same until the answer changes again.
    return latest && previous && { marks: [`turn ${previous.lastSeen}`], previous, latest };
  };
}

/** The records that went or came back. One never seen before has an alert of its own. */
export function changesOfTurn(
  query: string,
  { previous, latest }: Turn,
  observations: readonly Observation[],
): Change[] {
  return Object.entries(latest.body).flatMap(([type, after]): Change[] => {
    const before = previous.body[type];
    if (!before || type === 'SOA') return [];
    const change = `dns_${type.toLowerCase()}`;
    const added = after.filter((value) => !before.includes(value));
    const kept = after.length - added.length;
    const wasKnown = (value: string): boolean =>
      observations.some(
        (seen) =>
          seen.change === change && seen.result === value && seen.firstSeen <= previous.lastSeen,
      );
    const isSame = added.length === 0 && kept === before.length;
    const isRotation = HANDED_OUT_IN_TURNS.has(type) && kept > 0;
    if (isSame || isRotation || !added.every(wasKnown)) return [];

    const title =
      added.length > 0
        ? `${query} has an earlier ${type} record again`
        : `${query} has lost ${after.length === 0 ? 'its' : 'one of its'} ${type} records`;
    const content = type === 'TXT' ? 'text' : 'hosts';
    const seen = { sources: [latest.source], seenAt: latest.lastSeen };
    return [{ change, title, content, before, after, ...seen, tab: 'resolutions' }];
  });
}
