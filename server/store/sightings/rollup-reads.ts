import { sql } from 'kysely';
import type { Fact } from '#server/records/fact.ts';
import { fewRowsBehindCnames } from './cnames/follow.ts';
import { anyOf } from './engine.ts';
import type { Activity, Filters, Listing, RecordPage, Row, Selection, Side } from './model.ts';
import { factId, groupRows, listRows } from './records.ts';
import type { SightingsDb } from './schema.ts';
import { rowQuery } from './select.ts';
import { countRecord, parseTally, readTally } from './tally.ts';

/** Deeper pages are rare enough to be left to a large read. */
const DEEPEST_RECORD = 1000;
const MOST_ROWS_WALKED = 20_000;
const MOST_ROWS_FOLLOWED = 5000;

export function isUnfiltered({ start, end, contains, others }: Filters): boolean {
  return start === undefined && end === undefined && !contains && !others;
}

/** The totals of one busy key, and the rows behind CNAMEs that they count besides its rollup. */
async function readRollup(
  db: SightingsDb,
  selection: Selection,
  filters: Filters,
): Promise<{ activity: Activity; followed: Row[] } | null> {
  const { side, keys, kinds, attributes, exceptAttributes } = selection;
  const [key, ...moreKeys] = 'from' in keys ? [] : keys;
  const [kind, ...moreKinds] = kinds;
  const isOneKey = moreKeys.length === 0 && moreKinds.length === 0;
  if (!key || !kind || !isOneKey || side === 'either' || !isUnfiltered(filters)) return null;

  if (selection.subjects) return null;

  const rollup = await db
    .selectFrom('rollups')
    .select('tally')
    .where((where) => where.and({ side, key, kind }))
    .executeTakeFirst();
  const followed = rollup && (await fewRowsBehindCnames(db, selection, MOST_ROWS_FOLLOWED));
  if (!rollup || !followed) return null;

  // Another source may hold a followed record itself, in which case the rollup has counted it.
  const tally = parseTally(rollup.tally);
  const stored = new Set(await rowsOfRecords(db, selection, followed));
  for (const rows of groupRows([...stored, ...followed])) {
    countRecord(tally, rows, rows.filter((row) => stored.has(row)).length);
  }
  const activity = readTally(
    tally,
    selection.sources,
    (attribute) =>
      (attributes?.includes(attribute) ?? true) && !exceptAttributes?.includes(attribute),
  );
  return { activity, followed };
}

/** The totals of one busy key from its rollup, or null if it has none or they cannot answer. */
export async function rolledUpActivity(
  db: SightingsDb,
  selection: Selection,
  filters: Filters,
): Promise<Activity | null> {
  return (await readRollup(db, selection, filters))?.activity ?? null;
}

/** One row of each of the newest records, found by walking the index by time. */
export async function newestRecords(
  db: SightingsDb,
  selection: Selection,
  side: Side,
  wanted: number,
): Promise<Row[] | null> {
  const ties =
    side === 'value' ? (['subject', 'attribute'] as const) : (['attribute', 'value'] as const);
  const newestFirst = rowQuery(db, selection, side, 'sightings')
    .where(side === 'value' ? 'busyValue' : 'busySubject', '=', sql.lit(1))
    .orderBy('lastSeen', 'desc')
    .orderBy(ties[0], 'desc')
    .orderBy(ties[1], 'desc');

  for (let limit = wanted * 2; limit <= MOST_ROWS_WALKED; limit *= 4) {
    const rows = await newestFirst.limit(limit).execute();
    const records = groupRows(rows).map(([newest]) => newest);
    if (records.length >= wanted || rows.length < limit) return records.slice(0, wanted);
  }
  return null;
}

/** They share their busy side, so asking for every combination of their parts reads little more. */
export async function rowsOfRecords(
  db: SightingsDb,
  selection: Selection,
  records: Fact[],
): Promise<Row[]> {
  if (records.length === 0) return [];
  const all = <Part extends 'attribute' | Side>(part: Part): Fact[Part][] => [
    ...new Set(records.map((record) => record[part])),
  ];
  const rows = await rowQuery(db, { ...selection, keys: all('subject') }, 'subject')
    .where(anyOf(db, 'attribute', all('attribute')))
    .where(anyOf(db, 'value', all('value')))
    .execute();
  const wanted = new Set(records.map(factId));
  return rows.filter((row) => wanted.has(factId(row)));
}

/** An early page of one busy key, newest first; null for any other listing. */
export async function rolledUpPage(
  db: SightingsDb,
  selection: Selection,
  listing: Listing,
): Promise<RecordPage | null> {
  const { sort = 'lastSeen', order = 'desc', page = 0, size = Infinity, distinct } = listing;
  const { side } = selection;
  const wanted = (page + 1) * size;
  const isNewestFirst = sort === 'lastSeen' && order === 'desc';
  if (!isNewestFirst || distinct || wanted > DEEPEST_RECORD || side === 'either') return null;

  const rollup = await readRollup(db, selection, listing);
  if (!rollup) return null;
  const { activity, followed } = rollup;
  const { total, firstSeen, lastSeen } = activity;
  if (total === 0) return { total, firstSeen, lastSeen, records: [] };

  const newest = await newestRecords(db, selection, side, wanted);
  if (!newest) return null;
  const rows = await rowsOfRecords(db, selection, [...newest, ...followed]);
  const { records } = listRows([...rows, ...followed], selection, { page, size });
  return { total, firstSeen, lastSeen, records };
}
