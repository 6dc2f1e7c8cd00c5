// Lists contacts of any number, in bounded memory, and exactly within a window.
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { latestCredibleTime } from '#contract/time.ts';
import { throwIfCancelled } from '#server/platform/pool/cancellation.ts';
import { placeOf } from '#server/store/sightings/calendar.ts';
import type { Listing, RecordTotals, SeenRecord } from '#server/store/sightings/model.ts';
import {
  filterGroups,
  mergeRows,
  sortField,
  sortRecords,
  widenTotals,
} from '#server/store/sightings/records.ts';
import { isUnfiltered, rolledUpPage } from '#server/store/sightings/rollup-reads.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { scanRows } from '#server/store/sightings/select.ts';
import {
  answerRows,
  type ContactRow,
  type ContactSelection,
  type Window,
  windowCutter,
} from './contact-totals.ts';
import { machineContacts } from './machine-contacts.ts';
import { eventReader } from './reader.ts';

export type ContactListing = Omit<Listing, 'distinct' | 'others'> & { page: number; size: number };
type ContactRecord = SeenRecord & { isByDay?: boolean };

export interface ContactPage extends RecordTotals {
  records: ContactRecord[];
  /** Some of all the records stand for days of the window that have no events. */
  isByDay: boolean;
}

const PART_OF_ADDRESS = /^[\da-f.:]+$/;

/** Answers are listed for an address, or when asked for. A machine's queries already stand for them. */
function listsAnswers({ side, keys, attributes }: ContactSelection): boolean {
  if (attributes) return attributes.includes('answer');
  const key = 'from' in keys ? keys.from : keys[0];
  return side === 'value' && !key?.startsWith('n');
}

/** Lets the database drop most rows that cannot be listed. The exact tests follow. */
function roughFilter(
  { side, keys }: ContactSelection,
  { start, end }: Window,
  text = '',
): RawBuilder<SqlBool> {
  const conditions = [sql`"lastSeen" >= ${start} and "firstSeen" <= ${end}`];

  const [first, last] = [placeOf(start), placeOf(end)];
  if (first.month === last.month) {
    conditions.push(sql`days & ${last.dayBit * 2 - first.dayBit} != 0`);
  }

  // A key has a name's labels in reverse, and an address in hex.
  const isAddressPart = PART_OF_ADDRESS.test(text);
  if (text && (!isAddressPart || (side === 'subject' && !('from' in keys)))) {
    const labels = text.split('.').map((label) => `%${label.replace(/[\\%_]/g, '\\$&')}%`);
    const inName = sql.join(
      labels.map((label) => sql`value like ${label} escape '\\'`),
      sql` and `,
    );
    conditions.push(isAddressPart ? sql`(value < 'n' or ${inName})` : inName);
  }
  return sql`${sql.join(conditions, sql` and `)}`;
}

/** Pages of rows, none of which parts the rows of one contact. */
async function* contactRows(
  db: SightingsDb,
  selection: ContactSelection,
  window: Window,
  text?: string,
): AsyncIterable<ContactRow[]> {
  const events = eventReader(db);
  const cut = windowCutter(events, selection, window);
  const stored = { ...selection, kinds: ['contact' as const] };

  let rows: ContactRow[] = [];
  for await (const page of scanRows(db, stored, roughFilter(selection, window, text))) {
    throwIfCancelled();
    for (const row of page) {
      const isInside = row.firstSeen >= window.start && row.lastSeen <= window.end;
      const part = isInside ? row : await cut(row);
      if (part) rows.push(part);
    }
    const { subject, attribute, value } = page.at(-1) ?? {};
    const lastWhole = rows.findLastIndex(
      (row) => row.value !== value || row.subject !== subject || row.attribute !== attribute,
    );
    const unfinished = rows.splice(lastWhole + 1);
    yield rows;
    rows = unfinished;
  }
  yield rows;
  if (listsAnswers(selection)) yield await answerRows(events, selection, window);
}

/** An early page of a busy key, newest first, needs only its rollup. Null for any other listing. */
export async function quickContactPage(
  db: SightingsDb,
  selection: ContactSelection,
  listing: ContactListing,
): Promise<ContactPage | null> {
  if (listsAnswers(selection)) return null;
  const page = await rolledUpPage(db, { ...selection, kinds: ['contact'] }, listing);
  return page && { ...page, isByDay: false };
}

export async function contactPage(
  db: SightingsDb,
  selection: ContactSelection,
  listing: ContactListing,
): Promise<ContactPage> {
  if (isUnfiltered(listing) && !listsAnswers(selection)) {
    const ranked = await machineContacts(db, { ...selection, kinds: ['contact'] }, listing);
    if (ranked) return { ...ranked, isByDay: false };
  }

  const { page, size, sort = 'lastSeen', order } = listing;
  const contains = listing.contains?.toLowerCase();
  const window = {
    start: Math.max(listing.start ?? 0, 0),
    end: listing.end ?? latestCredibleTime(Date.now()),
  };
  const wanted = (page + 1) * size;
  const found: ContactPage = {
    total: 0,
    firstSeen: null,
    lastSeen: null,
    records: [],
    isByDay: false,
  };

  // Only the records that may still reach the page are held.
  let first: ContactRecord[] = [];
  let cutOff: string | number | undefined;
  for await (const rows of contactRows(db, selection, window, contains)) {
    const records = filterGroups(rows, selection, { contains }).map((group): ContactRecord => {
      const isByDay = group.some((row: ContactRow) => row.isByDay);
      found.isByDay ||= isByDay;
      return isByDay ? { ...mergeRows(group), isByDay } : mergeRows(group);
    });
    widenTotals(found, records);

    for (const record of records) {
      const field = sortField(record, sort);
      const isPastPage =
        cutOff !== undefined && (order === 'asc' ? field > cutOff : field < cutOff);
      if (!isPastPage) first.push(record);
    }
    if (first.length <= wanted * 2) continue;
    first = sortRecords(first, listing).slice(0, wanted);
    cutOff = sortField(first.at(-1) as ContactRecord, sort);
  }
  return { ...found, records: sortRecords(first, listing).slice(page * size, wanted) };
}
