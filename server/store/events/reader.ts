import { sql } from 'kysely';
import type { EventWay } from '#contract/terms/events.ts';
import { DAY_MS } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { throwIfCancelled } from '#server/platform/pool/cancellation.ts';
import { timeSlicer } from '#server/platform/pool/turns.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { Block } from './block.ts';
import { digestTest } from './digests.ts';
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
import { blocksOf, blocksWithin, planDays, type PlannedDay } from './plan.ts';
import { tallyAdder } from './tallies.ts';

const TALLIED_DAYS_AT_ONCE = 30;

type Counts = EventBucket['counts'];

interface Paging {
  order: 'asc' | 'desc';
  page: number;
  size: number;
}

/** One read. It pauses for other requests, so it needs no thread of its own. */
interface Reading {
  db: SightingsDb;
  pause(): Promise<void>;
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
  /** Events by way in each period of this length that has any, oldest first. Whole days are fastest. */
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
  return blocksOf(db, selection, planned.machines)
    .selectAll()
    .where('day', '=', planned.day)
    .orderBy('source')
    .orderBy('run')
    .orderBy('part')
    .execute();
}

/** Returns the reader of a selection's days. Each block that it yields is good until the next. */
function dayReader({ db, pause }: Reading, selection: EventSelection) {
  const findRows = rowFinder(selection);
  const mayHold = selection.values && digestTest(selection.values);
  const memory = new Map<Field, Float64Array>();

  async function isWorthReading({ day, machines }: PlannedDay): Promise<boolean> {
    if (!mayHold) return true;
    await pause();
    const blocks = blocksOf(db, selection, machines).where('day', '=', day);
    return (await blocks.select('digests').execute()).some(({ digests }) => mayHold(digests));
  }

  return async function* (day: PlannedDay): AsyncIterable<{ block: Block; rows: number[] }> {
    if (!(await isWorthReading(day))) return;
    for (const row of await readDay(db, selection, day)) {
      if (mayHold && !mayHold(row.digests)) continue;
      await pause();
      const block = new Block(row, memory);
      const rows = findRows(block);
      if (rows.length > 0) yield { block, rows };
    }
  };
}

function isInsideWindow(day: PlannedDay, selection: EventSelection): boolean {
  const { start = -Infinity, end = Infinity } = selection;
  return day.firstSeen >= start && day.lastSeen <= end;
}

/** The counts by way of those days for which the blocks' tallies can give them. */
async function talliedDays(
  { db, pause }: Reading,
  selection: EventSelection,
  days: readonly PlannedDay[],
): Promise<Map<number, Counts>> {
  const add = tallyAdder(selection);
  if (!add) return new Map();
  const whole = days.filter((day) => isInsideWindow(day, selection)).map(({ day }) => day);
  const counts = new Map(whole.map((day): [number, Counts] => [day, {}]));

  for (const some of chunksOf(whole, TALLIED_DAYS_AT_ONCE)) {
    const blocks = blocksOf(db, selection, selection.machines).where('day', 'in', some);
    for (const { day, tallies } of await blocks.select(['day', 'tallies']).execute()) {
      add(tallies, counts.get(day) ?? {});
      await pause();
    }
  }
  return counts;
}

/** How many events are selected on those days for which no block has to be unpacked to tell. */
async function knownTotals(
  reading: Reading,
  selection: EventSelection,
  days: readonly PlannedDay[],
): Promise<Map<number, number>> {
  const { machines, hosts, ways, anyOf, allOf } = selection;
  if (!(machines ?? hosts ?? ways ?? anyOf ?? allOf)) {
    const whole = days.filter((day) => isInsideWindow(day, selection));
    return new Map(whole.map(({ day, count }) => [day, count]));
  }
  const sum = (counts: Counts): number => Object.values(counts).reduce((a, b) => a + b, 0);
  const tallied = await talliedDays(reading, selection, days);
  return new Map(Array.from(tallied, ([day, counts]) => [day, sum(counts)]));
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
  reading: Reading,
  selection: EventSelection,
  paging: Paging,
): Promise<EventPage> {
  const [from, to] = [paging.page * paging.size, (paging.page + 1) * paging.size];
  const sign = paging.order === 'asc' ? 1 : -1;
  const days = await planDays(reading.db, selection);
  const read = dayReader(reading, selection);
  const known = await knownTotals(reading, selection, days);
  let events: StoredEvent[] = [];
  let total = 0;

  for (const day of sign > 0 ? days : days.reverse()) {
    const before = total;
    const count = known.get(day.day);
    if (count !== undefined && (count === 0 || before >= to || before + count <= from)) {
      total += count;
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
  reading: Reading,
  selection: EventSelection,
  bucketMs: number,
): Promise<EventBucket[]> {
  const buckets = new Map<number, EventBucket>();
  function add(exact: number, way: EventWay, count: number): void {
    const time = exact - (exact % bucketMs);
    let bucket = buckets.get(time);
    if (!bucket) buckets.set(time, (bucket = { time, counts: {} }));
    bucket.counts[way] = (bucket.counts[way] ?? 0) + count;
  }

  const days = await planDays(reading.db, selection);
  const tallied = await talliedDays(reading, selection, bucketMs % DAY_MS === 0 ? days : []);
  for (const [day, counts] of tallied) {
    for (const [way, count] of Object.entries(counts)) add(day * DAY_MS, way as EventWay, count);
  }

  const read = dayReader(reading, selection);
  for (const day of days.filter((each) => !tallied.has(each.day))) {
    for await (const { block, rows } of read(day)) {
      const [names, ways, times] = [block.texts('way'), block.cells('way'), block.cells('time')];
      for (const row of rows) add(times[row] ?? 0, names[(ways[row] ?? 0) - 1] as EventWay, 1);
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

/** `checkWanted` throws once nobody waits for the answer. */
export function eventReader(db: SightingsDb, checkWanted = throwIfCancelled): EventReader {
  const newReading = (): Reading => ({ db, pause: timeSlicer(checkWanted) });
  return {
    page: (selection, paging) => readPage(newReading(), selection, paging),
    async *scan(selection, fields) {
      const read = dayReader(newReading(), selection);
      for (const day of await planDays(db, selection)) {
        for await (const { block, rows } of read(day)) yield block.events(rows, fields);
      }
    },
    buckets: (selection, bucketMs) => countBuckets(newReading(), selection, bucketMs),
    coverage: (window) => readCoverage(db, window),
  };
}
