// Sightings show only what is new. Two direct answers also show what has gone or come back.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '#server/lib/group-by.ts';
import { type Resolution, RESOLUTION } from '#server/records/dns-resolution.ts';
import type { Key } from '#server/records/keys.ts';
import type { StoredDocument } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import type { Change } from './changes.ts';
import type { Focus } from './focus.ts';
import { OWN_RECORDS } from './lenses.ts';
import type { Marked } from './marks.ts';
import type { Observation } from './observe.ts';

type Version = StoredDocument<Resolution>;

/** The last time that a name's records of one type changed. */
export interface Turn extends Marked {
  type: string;
  previous: Version;
  latest: Version;
}

const HANDED_OUT_IN_TURNS = new Set(['A', 'AAAA']);

/** Type by type, since a name that is reached through an alias is asked only for its addresses. */
function turnsIn(versions: readonly Version[]): Turn[] {
  const types = new Set(versions.flatMap(({ body }) => Object.keys(body)));
  return [...types].flatMap((type) => {
    const [latest, ...earlier] = versions.filter(({ body }) => type in body);
    const previous = earlier.find(
      ({ source, body }) =>
        source === latest?.source && !isDeepStrictEqual(body[type], latest.body[type]),
    );
    if (!latest || !previous) return [];
    // That time stays the same until these records change again.
    return { marks: [`turn ${type} ${previous.lastSeen}`], type, previous, latest };
  });
}

export async function latestTurns(
  { sightings, sources }: View,
  foci: readonly Focus[],
): Promise<(focus: Focus) => Turn[]> {
  const keyOf = (focus: Focus): Key | undefined => [...(focus.keys.get(OWN_RECORDS) ?? [])][0];
  const keys = foci.flatMap((focus) => keyOf(focus) ?? []);
  const stored = await sightings.documents<Resolution>({ kind: RESOLUTION, sources, keys });
  const versions = groupBy(stored, ({ key }): Key | undefined => key);
  return (focus) => turnsIn(versions.get(keyOf(focus)) ?? []);
}

/** The records that went or came back. One never seen before has an alert of its own. */
export function changesOfTurn(
  query: string,
  { type, previous, latest }: Turn,
  observations: readonly Observation[],
): Change[] {
  if (type === 'SOA') return [];
  const [before = [], after = []] = [previous.body[type], latest.body[type]];
  const change = `dns_${type.toLowerCase()}`;
  const added = after.filter((value) => !before.includes(value));
  const kept = after.length - added.length;
  const wasKnown = (value: string): boolean =>
    observations.some(
      (seen) =>
        seen.change === change && seen.result === value && seen.firstSeen <= previous.lastSeen,
    );
  const isRotation = HANDED_OUT_IN_TURNS.has(type) && kept > 0;
  if (isRotation || !added.every(wasKnown)) return [];

  const title =
    added.length > 0
      ? `${query} has an earlier ${type} record again`
      : `${query} has lost ${after.length === 0 ? 'its' : 'one of its'} ${type} records`;
  const content = type === 'TXT' ? 'text' : 'hosts';
  const seen = { sources: [latest.source], seenAt: latest.lastSeen };
  return [{ change, title, content, before, after, ...seen, tab: 'resolutions' }];
}
