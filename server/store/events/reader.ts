import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import type { EventWay } from '#contract/terms/events.ts';
import { DAY_MS } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { throwIfCancelled } from '#server/platform/pool/cancellation.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { Block } from './block.ts';
import { rowFinder } from './filter.ts';
import {
  type BlockRow,
  contentsOf,
  type CoveredDay,
  type EventBucket,
  type EventPage,
  type EventSelection,
  type Field,
  type StoredEvent,
} from './model.ts';
import { blocksWithin, planDays, type PlannedDay, rangesOf } from './plan.ts';

/** A read lets other requests run this often, so it needs no thread of its own. */
const SLICE_MS = 10;

interface Paging {
  order: 'asc' | 'desc';
  page: number;
  size: number;
}

export interface EventReader {
  /** One page, by time. */
  page(selection: EventSelection, paging: Paging): Promise<EventPage>;
  /**
   * Every selected event, a block at a time. Days come oldest first, and within a day there is no
   * order. Naming the `fields` that are needed is several times faster.
   */
  scan<Wanted extends Field = Field>(
    selection: EventSelection,
    fields?: readonly Wanted[],
  ): AsyncIterable<Pick<StoredEvent, Wanted | 'source'>[]>;
  /** Events by way in each period of this length that has any, oldest first. */
  buckets(selection: EventSelection, bucketMs: number): Promise<EventBucket[]>;
  /** The days that have events in a window, oldest first. It unpacks no block. */
  coverage(window: Pick<EventSelection, 'sources' | 'start' | 'end'>): Promise<CoveredDay[]>;
}

/** One statement reads a day, so a merge, which replaces blocks of one day, is never seen half done. */
function readDay(
  db: SightingsDb,
  selection: EventSelection,
  planned: PlannedDay,
): Promise<BlockRow[]> {
  const query = blocksWithin(db, selection)
    .selectAll()
    .where('day', '=', planned.day)
    .orderBy('source')
    .orderBy('run')
    .orderBy('part');
  if (!planned.machines) return query.execute();

  const ranges = rangesOf(planned.machines);
  return query
    .where((block) =>
      block.or(
        ranges.map(({ from, to }) =>
          block('firstMachine', '<=', to).and('lastMachine', '>=', from),
        ),
      ),
    )
    .execute();
}

/** Returns the reader of one selection's days, which yields each block that has selected rows. */
function dayReader(db: SightingsDb, selection: EventSelection) {
  const findRows = rowFinder(selection);
  let sliceStart = performance.now();

  return async function* (day: PlannedDay): AsyncIterable<{ block: Block; rows: number[] }> {
    for (const row of await readDay(db, selection, day)) {
      if (performance.now() - sliceStart > SLICE_MS) {
        await nextTurn();
        throwIfCancelled();
        sliceStart = performance.now();
      }
      const block = new Block(row);
      const rows = findRows(block);
      if (rows.length > 0) yield { block, rows };
    }
  };
}

async function* selectedRows(db: SightingsDb, selection: EventSelection) {
  const read = dayReader(db, selection);
  for (const day of await planDays(db, selection)) yield* read(day);
}

/** Whether all of a day's events are selected, so that its count needs no reading. */
function isWhole(day: PlannedDay, selection: EventSelection): boolean {
  const { machines, hosts, ways, anyOf, allOf, start = -Infinity, end = Infinity } = selection;
  return (
    !(machines ?? hosts ?? ways ?? anyOf ?? allOf) && day.firstSeen >= start && day.lastSeen <= end
  );
}

interface Place {
  time: number;
  block: BlockRow;
  row: number;
}

function eventsAt(places: readonly Place[]): StoredEvent[] {
  const events = new Map<Place, StoredEvent>();
  for (const [block, inBlock] of groupBy(places, (place) => place.block)) {
    const unpacked = new Block(block).events(inBlock.map(({ row }) => row));
    inBlock.forEach((place, index) => events.set(place, unpacked[index] as StoredEvent));
  }
  return places.map((place) => events.get(place) as StoredEvent);
}

async function readPage(
  db: SightingsDb,
  selection: EventSelection,
  paging: Paging,
): Promise<EventPage> {
  const [from, to] = [paging.page * paging.size, (paging.page + 1) * paging.size];
  const sign = paging.order === 'asc' ? 1 : -1;
  const days = await planDays(db, selection);
  const read = dayReader(db, selection);
  let events: StoredEvent[] = [];
  let total = 0;

  for (const day of sign > 0 ? days : days.reverse()) {
    const before = total;
    if (isWhole(day, selection) && (before >= to || before + day.count <= from)) {
      total += day.count;
      continue;
    }

    // Only the day's first events, as far as the page reaches, are held.
    let first: Place[] = [];
    for await (const { block, rows } of read(day)) {
      total += rows.length;
      if (before >= to) continue;
      const times = block.cells('time');
      const places = rows.map((row) => ({ time: times[row] ?? 0, block: block.row, row }));
      first = first.concat(places).sort((a, b) => sign * (a.time - b.time));
      first.length = Math.min(first.length, to - before);
    }
    events = events.concat(eventsAt(first.slice(Math.max(from - before, 0))));
  }
  return { total, events };
}

async function countBuckets(
  db: SightingsDb,
  selection: EventSelection,
  bucketMs: number,
): Promise<EventBucket[]> {
  const buckets = new Map<number, EventBucket>();
  for await (const { block, rows } of selectedRows(db, selection)) {
    const [wayNames, ways] = [block.texts('way') as EventWay[], block.cells('way')];
    const times = bucketMs % DAY_MS === 0 ? null : block.cells('time');

    for (const row of rows) {
      const exact = times?.[row] ?? block.row.firstSeen;
      const time = exact - (exact % bucketMs);
      let bucket = buckets.get(time);
      if (!bucket) buckets.set(time, (bucket = { time, counts: {} }));
      const way = wayNames[(ways[row] ?? 0) - 1] as EventWay;
      bucket.counts[way] = (bucket.counts[way] ?? 0) + 1;
    }
  }
  return [...buckets.values()].sort((a, b) => a.time - b.time);
}

async function readCoverage(db: SightingsDb, window: EventSelection): Promise<CoveredDay[]> {
  const rows = await blocksWithin(db, window)
    .select(({ fn }) => [
      'source',
      'day',
      'fields',
      sql<number>`cast(sum(count) as bigint)`.as('count'),
      fn.min('firstSeen').as('firstSeen'),
      fn.max('lastSeen').as('lastSeen'),
    ])
    .groupBy(['day', 'source', 'fields'])
    .orderBy('day')
    .orderBy('source')
    .execute();

  return [...groupBy(rows, ({ day, source }) => `${day} ${source}`).values()].map((group) => ({
    source: group[0].source,
    day: group[0].day,
    firstSeen: Math.min(...group.map(({ firstSeen }) => firstSeen)),
    lastSeen: Math.max(...group.map(({ lastSeen }) => lastSeen)),
    count: group.reduce((sum, { count }) => sum + count, 0),
    fields: contentsOf(group.reduce((mask, { fields }) => mask | fields, 0)),
  }));
}

export function eventReader(db: SightingsDb): EventReader {
  return {
    page: (selection, paging) => readPage(db, selection, paging),
    async *scan(selection, fields) {
      for await (const { block, rows } of selectedRows(db, selection)) {
        yield block.events(rows, fields);
      }
    },
    buckets: (selection, bucketMs) => countBuckets(db, selection, bucketMs),
    coverage: (window) => readCoverage(db, window),
  };
}
