// Lists contacts of any number, in bounded memory, and exactly within a window.
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { latestCredibleTime } from '#contract/time.ts';
import { throwIfCancelled } from '#server/platform/pool/cancellation.ts';
import type { Listing, RecordTotals, Row, SeenRecord } from '#server/store/sightings/model.ts';
import {
  filterGroups,
  groupRows,
  mergeRows,
  sortField,
  sortRecords,
  widenTotals,
} from '#server/store/sightings/records.ts';
import { rolledUpPage } from '#server/store/sightings/rollup-reads.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { scanRows } from '#server/store/sightings/select.ts';
import { contactFilter } from './contact-filter.ts';
import {
  answerRows,
  type ContactRow,
  type ContactSelection,
  type Window,
  windowCutter,
} from './contact-totals.ts';
import { sureContacts } from './machine-contacts.ts';
import { type EventReader, eventReader } from './reader.ts';

export type ContactListing = Omit<Listing, 'distinct' | 'others'> & { page: number; size: number };
type ContactRecord = SeenRecord & { isByDay?: boolean };

export interface ContactPage extends RecordTotals {
  records: ContactRecord[];
  /** Some of all the records stand for days of the window that have no events. */
  isByDay: boolean;
}

/** Answers are listed for an address, or when asked for. A machine's queries already stand for them. */
function listsAnswers({ side, keys, attributes }: ContactSelection): boolean {
  if (attributes) return attributes.includes('answer');
  const key = 'from' in keys ? keys.from : keys[0];
  return side === 'value' && !key?.startsWith('n');
}

const isInside = (row: Row, { start, end }: Window): boolean =>
  row.firstSeen >= start && row.lastSeen <= end;

/** Pages of rows, none of which parts the rows of one contact. */
async function* contactRows(
  db: SightingsDb,
  selection: ContactSelection,
  window: Window,
  condition: RawBuilder<SqlBool> | null,
  events: EventReader,
): AsyncIterable<ContactRow[]> {
  const cut = windowCutter(events, selection, window);
  const stored = { ...selection, kinds: ['contact' as const] };

  let rows: ContactRow[] = [];
  for await (const page of condition ? scanRows(db, stored, condition) : []) {
    throwIfCancelled();
    for (const row of page) {
      const part = isInside(row, window) ? row : await cut(row);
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
  events = eventReader(db),
): Promise<ContactPage> {
  const { page, size, sort = 'lastSeen', order = 'desc' } = listing;
  const contains = listing.contains?.toLowerCase();
  const window = {
    start: Math.max(listing.start ?? 0, 0),
    end: listing.end ?? latestCredibleTime(Date.now()),
  };
  const wanted = (page + 1) * size;
  const filter = contactFilter(db, selection, listing, contains);
  const sure = await sureContacts(db, selection, filter, { sort, order, wanted });
  const {
    total = 0,
    firstSeen = null,
    lastSeen = null,
    rows: sureRows = [],
    ofOthers = null,
  } = sure ?? {};
  const found: ContactPage = { total, firstSeen, lastSeen, records: [], isByDay: false };
  const rest = sure ? ofOthers && sql<SqlBool>`${filter.mayPass} and ${ofOthers}` : filter.mayPass;

  // Only the records that may still reach the page are held.
  let first: ContactRecord[] = groupRows(sureRows.filter((row) => isInside(row, window))).map(
    mergeRows,
  );
  let cutOff: string | number | undefined;
  for await (const rows of contactRows(db, selection, window, rest, events)) {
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
