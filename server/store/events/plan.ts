// Decides which blocks a selection needs, before any is read.
import { type SelectQueryBuilder, sql } from 'kysely';
import { dayNumber } from '#contract/time.ts';
import type { Key, KeyRange } from '#server/records/keys.ts';
import { observedDays } from '#server/store/sightings/calendar.ts';
import { anyOf } from '#server/store/sightings/engine.ts';
import type { SightingsDb, SightingsTables } from '#server/store/sightings/schema.ts';
import { selectRows } from '#server/store/sightings/select.ts';
import type { EventSelection, Keys } from './model.ts';

/** A host with more sightings than this is in nearly every block anyway. */
const MOST_INDEX_ROWS = 20_000;
/** More machines than this are looked for as one range. */
const MOST_MACHINES = 20;

export interface PlannedDay {
  day: number;
  /** How many events the day's blocks hold that overlap the window, and their period. */
  count: number;
  firstSeen: number;
  lastSeen: number;
  /** Only blocks that may hold one of these need to be read. */
  machines: Keys | undefined;
}

export function blocksWithin(
  db: SightingsDb,
  { sources, start, end, runs }: Pick<EventSelection, 'sources' | 'start' | 'end' | 'runs'>,
): SelectQueryBuilder<SightingsTables, 'eventBlocks', {}> {
  let query = db.selectFrom('eventBlocks').where(anyOf(db, 'source', sources));
  if (runs) query = query.where('run', 'in', runs);
  if (start !== undefined) {
    query = query.where('day', '>=', dayNumber(start)).where('lastSeen', '>=', start);
  }
  if (end !== undefined) {
    query = query.where('day', '<=', dayNumber(end)).where('firstSeen', '<=', end);
  }
  return query;
}

function rangesOf(machines: Keys): KeyRange[] {
  if ('from' in machines) return [machines];
  const ranges = machines.toSorted().map((key) => ({ from: key, to: key }));
  const [first, last] = [ranges[0], ranges.at(-1)];
  return first && last && ranges.length > MOST_MACHINES
    ? [{ from: first.from, to: last.to }]
    : ranges;
}

/** The blocks of a window that may hold one of these machines. */
export function blocksOf(
  db: SightingsDb,
  selection: EventSelection,
  machines: Keys | undefined,
): ReturnType<typeof blocksWithin> {
  const blocks = blocksWithin(db, selection);
  if (!machines) return blocks;
  return blocks.where((block) =>
    block.or(
      rangesOf(machines).map(({ from, to }) =>
        block('firstMachine', '<=', to).and('lastMachine', '>=', from),
      ),
    ),
  );
}

/**
 * By day, the machines that dealt with the hosts; or null for a day on which a DNS answer gave one,
 * since that row names no machine. Null if there are too many sightings to help.
 */
async function machinesByDay(
  db: SightingsDb,
  sources: readonly number[],
  keys: Keys,
): Promise<Map<number, Set<Key> | null> | null> {
  const kinds = ['contact', 'dns'] as const;
  const rows = await selectRows(db, { sources, kinds, side: 'value', keys }, MOST_INDEX_ROWS);
  if (!rows) return null;

  const days = new Map<number, Set<Key> | null>();
  for (const row of rows) {
    if (row.kind === 'dns' && row.value.startsWith('n')) continue;
    for (const day of observedDays(row)) {
      const machines = days.get(day);
      if (row.kind === 'dns') days.set(day, null);
      else if (machines !== null) days.set(day, (machines ?? new Set<Key>()).add(row.subject));
    }
  }
  return days;
}

/** The days that may hold selected events, oldest first. */
export async function planDays(db: SightingsDb, selection: EventSelection): Promise<PlannedDay[]> {
  const { sources, machines, hosts } = selection;
  const days = await blocksWithin(db, selection)
    .select(({ fn }) => [
      'day',
      sql<number>`cast(sum(count) as bigint)`.as('count'),
      fn.min('firstSeen').as('firstSeen'),
      fn.max('lastSeen').as('lastSeen'),
    ])
    .groupBy('day')
    .orderBy('day')
    .execute();

  const index = hosts && days.length > 0 && (await machinesByDay(db, sources, hosts));
  if (!index) return days.map((day) => ({ ...day, machines }));
  return days.flatMap((day) => {
    const known = index.get(day.day);
    if (known === undefined) return [];
    return { ...day, machines: machines ?? (known ? [...known] : undefined) };
  });
}
