import { sql } from 'kysely';
import type { Key } from '#server/records/keys.ts';
import { anyOf } from './engine.ts';
import type { Listing, RecordPage, Selection } from './model.ts';
import { listRows } from './records.ts';
import { isUnfiltered, newestRecords, rolledUpActivity } from './rollup-reads.ts';
import type { SightingsDb } from './schema.ts';
import { rowQuery } from './select.ts';

const DEEPEST_SUBJECT = 250;

/** The newest subjects of some values, and when the first of all their rows was seen. */
interface Newest {
  subjects: { subject: Key; lastSeen: number }[];
  firstSeen: number | null;
}

async function ofBusyValue(
  db: SightingsDb,
  selection: Selection,
  wanted: number,
): Promise<Newest | null> {
  const activity = await rolledUpActivity(db, selection, {});
  if (!activity) return null;
  if (activity.total === 0) return { subjects: [], firstSeen: null };
  // A subject has a record for each attribute that holds the value.
  const records = wanted * Object.keys(activity.byAttribute).length;
  const subjects = await newestRecords(db, selection, 'value', records);
  return subjects && { subjects, firstSeen: activity.firstSeen };
}

async function ofOtherValues(
  db: SightingsDb,
  selection: Selection,
  wanted: number,
): Promise<Newest & { total: number }> {
  const merged = rowQuery(db, selection, 'value')
    .clearSelect()
    .select(({ fn }) => ['subject', fn.max('lastSeen').as('last'), fn.min('firstSeen').as('first')])
    .groupBy('subject');
  const { rows } = await sql<{ subject: Key; lastSeen: number; firstSeen: number; total: number }>`
    with merged as ${merged}
    select subject, "last" as "lastSeen",
      (select min("first") from merged) as "firstSeen", (select count(*) from merged) as total
    from merged order by "last" desc, subject desc limit ${wanted}`.execute(db);
  return { subjects: rows, firstSeen: rows[0]?.firstSeen ?? null, total: rows[0]?.total ?? 0 };
}

/** Through a subquery, SQLite reads only the index by value. */
async function countSubjects(db: SightingsDb, selection: Selection): Promise<number> {
  const subjects = rowQuery(db, selection, 'value').clearSelect().select('subject').distinct();
  const counted = db
    .selectFrom(subjects.as('subjects'))
    .select(db.fn.countAll<number>().as('total'));
  return (await counted.executeTakeFirstOrThrow()).total;
}

/**
 * An early page of the subjects that hold any of some values, newest first, as a keyword search
 * asks. It counts in the index and reads few rows. Null for any other listing.
 */
export async function newestSubjects(
  db: SightingsDb,
  selection: Selection,
  listing: Listing,
): Promise<RecordPage | null> {
  const { sort = 'lastSeen', order = 'desc', page = 0, size = Infinity, distinct } = listing;
  const { side, keys, kinds } = selection;
  const wanted = (page + 1) * size;
  const isEarlyPage = sort === 'lastSeen' && order === 'desc' && wanted <= DEEPEST_SUBJECT;
  const isBySubject = side === 'value' && distinct === 'subject';
  if (!isEarlyPage || !isBySubject || !isUnfiltered(listing) || 'from' in keys) return null;

  const rollups = await db
    .selectFrom('rollups')
    .select('key')
    .where('side', '=', side)
    .where(anyOf(db, 'key', keys))
    .where('kind', 'in', kinds)
    .execute();
  const busy = new Set(rollups.map(({ key }) => key));
  const others = keys.filter((key) => !busy.has(key));
  const rest = await ofOtherValues(db, { ...selection, keys: others }, wanted);
  const parts: Newest[] = [rest];
  for (const key of busy) {
    const part = await ofBusyValue(db, { ...selection, keys: [key] }, wanted);
    if (!part) return null;
    parts.push(part);
  }

  const newest = parts
    .flatMap(({ subjects }) => subjects)
    .sort((a, b) => b.lastSeen - a.lastSeen || (a.subject < b.subject ? 1 : -1));
  const shown = [...new Set(newest.map(({ subject }) => subject))].slice(page * size, wanted);
  const values = new Set(keys);
  const rows = await rowQuery(db, { ...selection, keys: shown }, 'subject').execute();
  const matching = rows.filter(({ value }) => values.has(value));
  const total = busy.size > 0 ? await countSubjects(db, selection) : rest.total;
  return {
    total,
    firstSeen: total > 0 ? Math.min(...parts.map(({ firstSeen }) => firstSeen ?? Infinity)) : null,
    lastSeen: newest[0]?.lastSeen ?? null,
    records: listRows(matching, selection, { distinct }).records,
  };
}
