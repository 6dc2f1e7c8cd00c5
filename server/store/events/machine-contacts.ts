// A resolver has hundreds of thousands of contacts, and machines have no rollup. Their rows lie in
// the order of their contacts, so the database can merge and rank them without handing them over.
import { type RawBuilder, type SelectQueryBuilder, sql, type SqlBool } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import { untilWrite } from '#server/platform/db/until-write.ts';
import type { Fact } from '#server/records/fact.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import { among } from '#server/store/sightings/engine.ts';
import type { Listing, RecordTotals, Row } from '#server/store/sightings/model.ts';
import { rowsOfRecords } from '#server/store/sightings/rollup-reads.ts';
import type { SightingsDb, SightingsTables } from '#server/store/sightings/schema.ts';
import { rowQuery } from '#server/store/sightings/select.ts';
import type { ContactFilter } from './contact-filter.ts';
import type { ContactSelection } from './contact-totals.ts';

const DEEPEST_CONTACT = 20_000;
/** A contact has a row for each sensor and month. */
const ROWS_FOR_EACH_WANTED = 4;

const RANKS = {
  lastSeen: sql`max("lastSeen")`,
  firstSeen: sql`min("firstSeen")`,
  count: sql`sum(count)`,
};

type Contact = Pick<Fact, 'attribute' | 'value'>;

/** The contacts of which no row is unsure. */
export interface SureContacts extends RecordTotals {
  /** All the rows, in any time, of those that may reach the page. */
  rows: Row[];
  /** Selects the rows of the other contacts. Null if there are none. */
  ofOthers: RawBuilder<SqlBool> | null;
}

/** Takes `way value,` for each contact. Most are ruled out by their first label, which is a key's last. */
function firstByName(packed: string, wanted: number, sign: 1 | -1): Contact[] {
  let first: (Contact & { rank: string })[] = [];
  let cutOff: string | undefined;
  const trim = (): void => {
    first = first.sort((a, b) => (a.rank < b.rank ? -sign : sign)).slice(0, wanted);
    cutOff = first.at(-1)?.rank;
  };
  const isPast = (rank: string): boolean =>
    cutOff !== undefined && (sign > 0 ? rank > cutOff : rank < cutOff && !cutOff.startsWith(rank));

  for (let from = 0, to; (to = packed.indexOf(',', from)) >= 0; from = to + 1) {
    const space = packed.indexOf(' ', from);
    const isName = packed[space + 1] === 'n';
    if (isName) {
      const labelStart = Math.max(packed.lastIndexOf('.', to - 2), space + 1) + 1;
      if (isPast(`n${packed.slice(labelStart, to - 1)}`)) continue;
    }

    const [attribute, value] = [packed.slice(from, space), packed.slice(space + 1, to) as Key];
    const rank = `${isName ? `n${keyText(value)}` : value}\0${attribute}`;
    if (!isPast(rank) && first.push({ attribute, value, rank }) > wanted * 2) trim();
  }
  trim();
  return first;
}

type Rows = SelectQueryBuilder<SightingsTables, 'sightings', {}>;
type Ranking = Required<Pick<Listing, 'sort' | 'order'>> & { wanted: number };
type Totals = RecordTotals & { unsure?: number };

const anyRow = (condition: RawBuilder<SqlBool>) =>
  sql<number>`max(case when ${condition} then 1 else 0 end)`;

/** Grouping takes four times as long as reading, so without a filter two readings are faster. */
function totalsQuery(rows: Rows, isUnsure: ContactFilter['isUnsure']): RawBuilder<Totals> {
  const period = [RANKS.firstSeen.as('firstSeen'), RANKS.lastSeen.as('lastSeen')];
  if (!isUnsure) {
    const contacts = rows.select(['attribute', 'value']).distinct();
    return sql`
      select * from ${rows.select(period)} as period,
        (select count(*) as total from ${contacts} as contacts) as counted`;
  }
  const unsure = anyRow(isUnsure).as('unsure');
  const contacts = rows.select([unsure, ...period]).groupBy(['attribute', 'value']);
  return sql`
    select count(*) filter (where unsure = 0) as total, max(unsure) as unsure,
      min("firstSeen") filter (where unsure = 0) as "firstSeen",
      max("lastSeen") filter (where unsure = 0) as "lastSeen"
    from ${contacts} as contacts`;
}

/** The newest contacts are those of the newest rows. Null if those rows are of too few contacts. */
async function newestByRows(rows: Rows, wanted: number): Promise<Contact[] | null> {
  const limit = wanted * ROWS_FOR_EACH_WANTED;
  const newest = await rows
    .select(['attribute', 'value'])
    .orderBy('lastSeen', 'desc')
    .orderBy('attribute', 'desc')
    .orderBy('value', 'desc')
    .limit(limit)
    .execute();
  const contacts = groupBy(newest, ({ attribute, value }) => `${attribute} ${value}`);
  if (contacts.size < wanted && newest.length === limit) return null;
  return Array.from(contacts.values(), ([first]) => first).slice(0, wanted);
}

/** The first contacts, less those of which a row is `unsure`. */
async function firstContacts(
  db: SightingsDb,
  rows: Rows,
  unsure: ContactFilter['isUnsure'],
  { sort, order, wanted }: Ranking,
): Promise<Contact[]> {
  const isNewestFirst = sort === 'lastSeen' && order === 'desc';
  const newest = isNewestFirst && !unsure && (await newestByRows(rows, wanted));
  if (newest) return newest;

  const named = rows.select(['attribute', 'value']);
  let sure = named.groupBy(['attribute', 'value']);
  if (unsure) sure = sure.having(anyRow(unsure), '=', 0);
  if (sort === 'value') {
    const { rows: all } = await sql<{ packed: string | null }>`
      select string_agg(attribute || ' ' || value || ',', '') as packed
      from ${unsure ? sure : named.distinct()} as contacts`.execute(db);
    return firstByName(all[0]?.packed ?? '', wanted, order === 'asc' ? 1 : -1);
  }
  if (sort !== 'subject' && sort !== 'attribute') sure = sure.orderBy(RANKS[sort], order);
  return sure.orderBy('attribute', order).orderBy('value', order).limit(wanted).execute();
}

/** Null unless the selection is one machine, and the page an early one. */
export async function sureContacts(
  db: SightingsDb,
  asked: ContactSelection,
  { mayPass, isUnsure }: ContactFilter,
  ranking: Ranking,
): Promise<SureContacts | null> {
  const [subject, ...more] = 'from' in asked.keys ? [] : asked.keys;
  if (asked.side !== 'subject' || !subject || more.length > 0 || ranking.wanted > DEEPEST_CONTACT) {
    return null;
  }
  const selection = { ...asked, kinds: ['contact' as const] };
  const rows = rowQuery(db, selection, 'subject').clearSelect().where(mayPass);

  // Every page and order of a listing has the same totals.
  const totals = totalsQuery(rows, isUnsure).compile(db);
  const { rows: counted } = await untilWrite(
    db,
    JSON.stringify([totals.sql, totals.parameters]),
    () => db.executeQuery(totals),
  );
  const { total = 0, firstSeen = null, lastSeen = null, unsure: hasOthers } = counted[0] ?? {};
  const unsure = hasOthers ? isUnsure : null;

  const first = total > 0 ? await firstContacts(db, rows, unsure, ranking) : [];
  const facts = first.map((contact): Fact => ({ kind: 'contact', subject, ...contact }));
  const ofOthers =
    unsure &&
    sql<SqlBool>`(${unsure} or exists (
      select 1 from sightings as other
      where other.subject = sightings.subject and other.kind = sightings.kind
        and other.attribute = sightings.attribute and other.value = sightings.value
        and ${among(db, 'source', asked.sources)} and ${mayPass} and ${unsure}))`;
  return { total, firstSeen, lastSeen, rows: await rowsOfRecords(db, selection, facts), ofOthers };
}
