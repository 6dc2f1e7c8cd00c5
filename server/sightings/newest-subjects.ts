import { sql } from 'kysely';
import { anyOf, unindexed } from './engine.ts';
import type { Key } from './keys.ts';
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
): Promise<Newest> {
  const subjects = await rowQuery(db, selection, 'value')
    .clearSelect()
    .select([
      'subject',
      sql<number>`max("lastSeen")`.as('newest'),
      sql<number>`min(min("firstSeen")) over ()`.as('earliest'),
    ])
    .groupBy('subject')
    .orderBy('newest', 'desc')
    .orderBy('subject', 'desc')
    .limit(wanted)
    .execute();
  return {
    subjects: subjects.map(({ subject, newest }) => ({ subject, lastSeen: newest })),
    firstSeen: subjects[0]?.earliest ?? null,
  };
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
  const parts = [await ofOtherValues(db, { ...selection, keys: others }, wanted)];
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
  const { total } = await rowQuery(db, selection, side)
    .clearSelect()
    .select(sql<number>`count(distinct ${unindexed(db, 'subject')})`.as('total'))
    .executeTakeFirstOrThrow();
  return {
    total,
    firstSeen: total > 0 ? Math.min(...parts.map(({ firstSeen }) => firstSeen ?? Infinity)) : null,
    lastSeen: newest[0]?.lastSeen ?? null,
    records: listRows(matching, selection, { distinct }).records,
  };
}
