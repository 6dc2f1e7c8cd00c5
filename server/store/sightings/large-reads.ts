// Reads of any number of rows in bounded memory. In the server they run in the pool.
import { sortOnDisk } from '#server/platform/db/sort-on-disk.ts';
import { AppError } from '#server/platform/errors.ts';
import { throwIfCancelled } from '#server/platform/pool/cancellation.ts';
import { fewRowsBehindCnames, rowsBehindCnames } from './cnames/follow.ts';
import type {
  Activity,
  Filters,
  Listing,
  RecordPage,
  RecordTotals,
  Row,
  SeenRecord,
  Selection,
  Side,
} from './model.ts';
import { newestSubjects } from './newest-subjects.ts';
import { filterGroups, groupId, mergeRows, sortKey, sortRecords, widenTotals } from './records.ts';
import type { SightingsDb } from './schema.ts';
import { hasMoreRows, rowPages } from './select.ts';
import { countRecord, readTally, type Tally } from './tally.ts';

/** Bounds the time that one read holds a thread, and the disk that it takes. */
const MOST_ROWS = 2_000_000;
/** For a listing that is neither paged nor streamed. */
const MOST_RECORDS_AT_ONCE = 500_000;
/** Up to this depth, a page is found by keeping only the first records in memory. */
const DEEPEST_IN_MEMORY = 20_000;

function tooLarge(limit: number, what: string): AppError {
  return new AppError(
    'too_large',
    `This matches more than ${limit.toLocaleString('en')} ${what}. Look up a smaller block or a longer name, or choose one source or record type.`,
  );
}

async function* allRows(db: SightingsDb, selection: Selection): AsyncIterable<Row[]> {
  for (const pages of [rowPages(db, selection), rowsBehindCnames(db, selection)]) {
    for await (const page of pages) {
      throwIfCancelled();
      yield page;
    }
  }
}

/** Pages in which the rows of each group follow one another. Often the index has that order. */
async function* adjacentRows(db: SightingsDb, selection: Selection, distinct?: Side) {
  const { side } = selection;
  const pages = allRows(db, selection);
  const isIndexOrder = side !== 'either' && (distinct ?? side) === side;
  const gainsNoRows = isIndexOrder && (await fewRowsBehindCnames(db, selection, 0)) !== null;
  if (gainsNoRows) return yield* pages;

  let position = 0;
  for await (const batch of sortOnDisk(pages, (row) => [groupId(row, distinct), position++])) {
    yield batch.map((json) => JSON.parse(json) as Row);
  }
}

/** The rows of each record that passes the filters, a page of records at a time. */
async function* groupPages(db: SightingsDb, selection: Selection, listing: Listing) {
  if (await hasMoreRows(db, selection, MOST_ROWS)) throw tooLarge(MOST_ROWS, 'stored rows');
  const idOf = (row: Row | undefined) => row && groupId(row, listing.distinct);
  // The last group of a page may go on in the next.
  let unfinished: Row[] = [];
  for await (const page of adjacentRows(db, selection, listing.distinct)) {
    const rows = unfinished.concat(page);
    const lastId = idOf(rows.at(-1));
    unfinished = rows.splice(rows.findLastIndex((row) => idOf(row) !== lastId) + 1);
    yield filterGroups(rows, selection, listing);
  }
  yield filterGroups(unfinished, selection, listing);
}

/** Merged records in no order. The totals grow as they are read. */
function mergedRecords(db: SightingsDb, selection: Selection, listing: Listing) {
  const totals: RecordTotals = { total: 0, firstSeen: null, lastSeen: null };
  async function* pages(): AsyncIterable<SeenRecord[]> {
    for await (const groups of groupPages(db, selection, listing)) {
      const records = groups.map(mergeRows);
      widenTotals(totals, records);
      yield records;
    }
  }
  return { totals, pages: pages() };
}

/** Every record, in order, as JSON. The totals are whole once the first batch has been read. */
export function sortedRecords(
  db: SightingsDb,
  selection: Selection,
  listing: Listing,
): { totals: RecordTotals; batches: AsyncIterable<string[]> } {
  const { totals, pages } = mergedRecords(db, selection, listing);
  const keyOf = (record: SeenRecord) => sortKey(record, listing);
  return { totals, batches: sortOnDisk(pages, keyOf, listing.order ?? 'desc') };
}

async function earlyPage(
  db: SightingsDb,
  selection: Selection,
  listing: Listing,
  [from, to]: [number, number],
): Promise<RecordPage> {
  const { totals, pages } = mergedRecords(db, selection, listing);
  let first: SeenRecord[] = [];
  for await (const records of pages) {
    first = sortRecords(first.concat(records), listing).slice(0, to);
  }
  return { ...totals, records: first.slice(from) };
}

export async function largePage(
  db: SightingsDb,
  selection: Selection,
  listing: Listing,
): Promise<RecordPage> {
  const newest = await newestSubjects(db, selection, listing);
  if (newest) return newest;

  const { page = 0, size } = listing;
  const [from, to] = size === undefined ? [0, Infinity] : [page * size, (page + 1) * size];
  if (to <= DEEPEST_IN_MEMORY) return earlyPage(db, selection, listing, [from, to]);

  const { totals, batches } = sortedRecords(db, selection, listing);
  const records: SeenRecord[] = [];
  let position = 0;
  for await (const batch of batches) {
    if (Math.min(to, totals.total) - from > MOST_RECORDS_AT_ONCE) {
      throw tooLarge(MOST_RECORDS_AT_ONCE, 'records');
    }
    for (const json of batch.slice(Math.max(0, from - position), to - position)) {
      records.push(JSON.parse(json) as SeenRecord);
    }
    position += batch.length;
    if (position >= to) break;
  }
  return { ...totals, records };
}

export async function largeActivity(
  db: SightingsDb,
  selection: Selection,
  filters: Filters,
): Promise<Activity> {
  const tally: Tally = new Map();
  for await (const groups of groupPages(db, selection, filters)) {
    for (const rows of groups) countRecord(tally, rows);
  }
  return readTally(tally, selection.sources);
}
