// A resolver has hundreds of thousands of contacts, and machines have no rollup. Their rows lie in
// the order of their contacts, so the database can merge and rank them without handing them over.
import { sql } from 'kysely';
import type { Listing, RecordPage, Row, Selection } from '#server/store/sightings/model.ts';
import { groupRows, listRows } from '#server/store/sightings/records.ts';
import { rowsOfRecords } from '#server/store/sightings/rollup-reads.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { rowQuery } from '#server/store/sightings/select.ts';

const DEEPEST_CONTACT = 20_000;

const RANKS = {
  lastSeen: sql`max("lastSeen")`,
  firstSeen: sql`min("firstSeen")`,
  count: sql`sum(count)`,
};

/** One row of each of the newest contacts. Ranking rows takes half as long as ranking contacts. */
async function newestRows(db: SightingsDb, selection: Selection, wanted: number): Promise<Row[]> {
  const newestFirst = rowQuery(db, selection, 'subject')
    .orderBy('lastSeen', 'desc')
    .orderBy('attribute', 'desc')
    .orderBy('value', 'desc');
  for (let limit = wanted * 8; ; limit *= 8) {
    const rows = await newestFirst.limit(limit).execute();
    const newest = groupRows(rows).map(([row]) => row);
    if (newest.length >= wanted || rows.length < limit) return newest.slice(0, wanted);
  }
}

/** A page of all the contacts of one machine, by time or count. Null for any other listing. */
export async function machineContacts(
  db: SightingsDb,
  selection: Selection,
  listing: Listing & { page: number; size: number },
): Promise<RecordPage | null> {
  const { sort = 'lastSeen', order = 'desc', page, size } = listing;
  const { side, keys } = selection;
  const wanted = (page + 1) * size;
  const isOneMachine = side === 'subject' && !('from' in keys) && keys.length === 1;
  const isRanked = sort === 'lastSeen' || sort === 'firstSeen' || sort === 'count';
  if (!isOneMachine || !isRanked || wanted > DEEPEST_CONTACT) return null;

  const rows = rowQuery(db, selection, 'subject').clearSelect();
  const contacts = rows.select(['attribute', 'value']).distinct();
  const { total } = await db
    .selectFrom(contacts.as('contacts'))
    .select(db.fn.countAll<number>().as('total'))
    .executeTakeFirstOrThrow();
  const period = await rows
    .select(({ fn }) => [fn.min('firstSeen').as('firstSeen'), fn.max('lastSeen').as('lastSeen')])
    .executeTakeFirstOrThrow();

  const ranked = rows
    .select(['subject', 'kind', 'attribute', 'value'])
    .groupBy(['subject', 'kind', 'attribute', 'value'])
    .orderBy(RANKS[sort], order)
    .orderBy('attribute', order)
    .orderBy('value', order)
    .limit(wanted);
  const isNewestFirst = sort === 'lastSeen' && order === 'desc';
  const first = await (isNewestFirst ? newestRows(db, selection, wanted) : ranked.execute());
  const shown = await rowsOfRecords(db, selection, first.slice(page * size));
  return { total, ...period, records: listRows(shown, selection, { sort, order }).records };
}
