// A resolver has hundreds of thousands of contacts, and machines have no rollup. Their rows lie in
// the order of their contacts, so the database can merge and rank them without handing them over.
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { untilWrite } from '#server/platform/db/until-write.ts';
import type { Fact } from '#server/records/fact.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import { among } from '#server/store/sightings/engine.ts';
import type { Listing, RecordTotals, Row } from '#server/store/sightings/model.ts';
import { rowsOfRecords } from '#server/store/sightings/rollup-reads.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { rowQuery } from '#server/store/sightings/select.ts';
import type { ContactFilter } from './contact-filter.ts';
import type { ContactSelection } from './contact-totals.ts';

const DEEPEST_CONTACT = 20_000;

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

/** Null unless the selection is one machine, and the page an early one. */
export async function sureContacts(
  db: SightingsDb,
  asked: ContactSelection,
  { mayPass, isUnsure }: ContactFilter,
  {
    sort = 'lastSeen',
    order = 'desc',
    wanted,
  }: Pick<Listing, 'sort' | 'order'> & { wanted: number },
): Promise<SureContacts | null> {
  const [subject, ...more] = 'from' in asked.keys ? [] : asked.keys;
  if (asked.side !== 'subject' || !subject || more.length > 0 || wanted > DEEPEST_CONTACT) {
    return null;
  }
  const selection = { ...asked, kinds: ['contact' as const] };
  const contacts = rowQuery(db, selection, 'subject')
    .clearSelect()
    .where(mayPass)
    .groupBy(['attribute', 'value']);
  const unsure = sql<number>`max(case when ${isUnsure} then 1 else 0 end)`;

  const each = contacts.select([
    unsure.as('unsure'),
    RANKS.firstSeen.as('first'),
    RANKS.lastSeen.as('last'),
  ]);
  const totals = sql<RecordTotals & { unsure: number }>`
    select count(*) filter (where unsure = 0) as total, max(unsure) as unsure,
      min(first) filter (where unsure = 0) as "firstSeen",
      max(last) filter (where unsure = 0) as "lastSeen"
    from ${each} as contacts`.compile(db);
  // Every page and order of a listing has the same totals.
  const { rows: counted } = await untilWrite(
    db,
    JSON.stringify([totals.sql, totals.parameters]),
    () => db.executeQuery(totals),
  );
  const { total = 0, firstSeen = null, lastSeen = null, unsure: hasOthers } = counted[0] ?? {};

  async function rank(): Promise<Contact[]> {
    const all = contacts.select(['attribute', 'value']);
    let sure = hasOthers ? all.having(unsure, '=', 0) : all;
    if (sort === 'value') {
      const { rows } = await sql<{ packed: string | null }>`
        select string_agg(attribute || ' ' || value || ',', '') as packed from ${sure} as contacts`.execute(
        db,
      );
      return firstByName(rows[0]?.packed ?? '', wanted, order === 'asc' ? 1 : -1);
    }
    if (sort !== 'subject' && sort !== 'attribute') sure = sure.orderBy(RANKS[sort], order);
    return sure.orderBy('attribute', order).orderBy('value', order).limit(wanted).execute();
  }
  const first = total > 0 ? await rank() : [];
  const facts = first.map((contact): Fact => ({ kind: 'contact', subject, ...contact }));

  const ofOthers = sql<SqlBool>`exists (
    select 1 from sightings as other
    where other.subject = sightings.subject and other.kind = sightings.kind
      and other.attribute = sightings.attribute and other.value = sightings.value
      and ${among(db, 'source', asked.sources)} and ${mayPass} and ${isUnsure})`;
  return {
    total,
    firstSeen,
    lastSeen,
    rows: await rowsOfRecords(db, selection, facts),
    ofOthers: hasOthers ? sql`(${isUnsure} or ${ofOthers})` : null,
  };
}
