// Answers from a few rows or a rollup where that is possible, and otherwise with a large read.
import { readSpoolLines, type Spool } from '#server/platform/pool/spool.ts';
import type { Offload, TaskRunner } from '#server/platform/pool/tasks.ts';
import { nextTurn } from '#server/platform/pool/turns.ts';
import {
  type ContactListing,
  contactPage,
  type ContactPage,
  quickContactPage,
} from '#server/store/events/contact-page.ts';
import type { ContactSelection } from '#server/store/events/contact-totals.ts';
import type { EventReader } from '#server/store/events/reader.ts';
import { selectFollowed } from './cnames/follow.ts';
import { largeActivity, largePage, sortedRecords } from './large-reads.ts';
import type {
  Activity,
  Filters,
  Listing,
  RecordPage,
  RecordStream,
  RecordTotals,
  Row,
  SeenRecord,
  Selection,
} from './model.ts';
import { filterGroups, listRows } from './records.ts';
import { rolledUpActivity, rolledUpPage } from './rollup-reads.ts';
import type { SightingsDb } from './schema.ts';
import { hasMoreRows, isCrowded } from './select.ts';
import { readTally, tallyOf } from './tally.ts';

declare module '#server/platform/pool/tasks.ts' {
  interface Tasks {
    recordPage: { input: [Selection, Listing]; result: RecordPage };
    /** Its text is a record a line. */
    allRecords: { input: [Selection, Listing]; result: RecordTotals };
    activity: { input: [Selection, Filters]; result: Activity };
    contactPage: { input: [ContactSelection, ContactListing]; result: ContactPage };
  }
}

export interface Questions {
  /** Records merged over months and sources. Use `stream` if there may be no page size. */
  list(selection: Selection, listing?: Listing): Promise<RecordPage>;
  /** The same, but a long unpaged list is read from disk in batches, as often as is needed. */
  stream(selection: Selection, listing?: Listing): Promise<RecordStream>;
  /** Totals and days of the same records. */
  activity(selection: Selection, filters?: Filters): Promise<Activity>;
  /** Contacts, however many. With a window, their counts and times are those within it. */
  contacts(selection: ContactSelection, listing: ContactListing): Promise<ContactPage>;
}

export type QuestionRunners = {
  [Name in 'recordPage' | 'allRecords' | 'activity' | 'contactPage']: TaskRunner<Name>;
};

/** Reading and merging this many rows takes a few milliseconds. */
const FEW_ROWS = 1500;
/** Most keys have fewer. For any other, counting first saves reading rows only to drop them. */
const HANDFUL_OF_ROWS = 100;
const CROWDED_RANGE_ROWS = 20_000;

/** The rows of a selection if they are few enough for the main thread, else null. */
export async function fewRows(db: SightingsDb, selection: Selection): Promise<Row[] | null> {
  if (await isCrowded(db, selection, FEW_ROWS)) {
    // Counting further takes milliseconds, which add up when many such requests arrive together.
    await nextTurn();
    if (await isCrowded(db, selection, CROWDED_RANGE_ROWS)) return null;
  }
  const handful = await selectFollowed(db, selection, HANDFUL_OF_ROWS);
  if (handful) return handful;
  return (await hasMoreRows(db, selection, FEW_ROWS))
    ? null
    : selectFollowed(db, selection, FEW_ROWS);
}

export function activityOfRows(
  rows: readonly Row[],
  selection: Selection,
  filters: Filters = {},
): Activity {
  return readTally(tallyOf(filterGroups(rows, selection, filters)), selection.sources);
}

function recordsIn(spool: Spool): RecordStream['records'] {
  const parse = (lines: string[]) => lines.map((line) => JSON.parse(line) as SeenRecord);
  if (typeof spool === 'string') return parse(spool.split('\n').slice(0, -1));
  return {
    async *[Symbol.asyncIterator]() {
      for await (const lines of readSpoolLines(spool)) yield parse(lines);
    },
  };
}

/** Without `offload`, large reads run on the calling thread. */
export function questionsTo(db: SightingsDb, events: EventReader, offload?: Offload): Questions {
  async function list(selection: Selection, listing: Listing = {}): Promise<RecordPage> {
    const rows = await fewRows(db, selection);
    if (rows) return listRows(rows, selection, listing);
    const rolledUp = await rolledUpPage(db, selection, listing);
    if (rolledUp) return rolledUp;
    if (!offload) return largePage(db, selection, listing);
    return (await offload('recordPage', [selection, listing])).result;
  }

  async function stream(selection: Selection, listing: Listing = {}): Promise<RecordStream> {
    if (!offload || listing.size !== undefined) return list(selection, listing);
    const rows = await fewRows(db, selection);
    if (rows) return listRows(rows, selection, listing);
    const { result, text } = await offload('allRecords', [selection, listing]);
    return { ...result, records: recordsIn(text) };
  }

  async function activity(selection: Selection, filters: Filters = {}): Promise<Activity> {
    const rows = await fewRows(db, selection);
    if (rows) return activityOfRows(rows, selection, filters);
    const rolledUp = await rolledUpActivity(db, selection, filters);
    if (rolledUp) return rolledUp;
    if (!offload) return largeActivity(db, selection, filters);
    return (await offload('activity', [selection, filters])).result;
  }

  async function contacts(
    selection: ContactSelection,
    listing: ContactListing,
  ): Promise<ContactPage> {
    const quick = await quickContactPage(db, selection, listing);
    if (quick) return quick;
    const isSmall = !offload || (await fewRows(db, { ...selection, kinds: ['contact'] }));
    if (isSmall) return contactPage(db, selection, listing, events);
    return (await offload('contactPage', [selection, listing])).result;
  }

  return { contacts, list, stream, activity };
}

async function* asLines(batches: AsyncIterable<string[]>): AsyncIterable<string> {
  for await (const batch of batches) yield batch.map((json) => `${json}\n`).join('');
}

/** The pool's half of the large reads. */
export function questionRunners(db: SightingsDb): QuestionRunners {
  return {
    recordPage: async (question) => ({ result: await largePage(db, ...question), text: [] }),
    activity: async (question) => ({ result: await largeActivity(db, ...question), text: [] }),
    contactPage: async (question) => ({ result: await contactPage(db, ...question), text: [] }),
    async allRecords(question) {
      // The result is sent only after the text is written, and the totals are whole by then.
      const { totals, batches } = sortedRecords(db, ...question);
      return { result: totals, text: asLines(batches) };
    },
  };
}
