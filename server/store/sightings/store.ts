import type { Config } from '#server/platform/config.ts';
import { untilWrite } from '#server/platform/db/until-write.ts';
import type { Offload } from '#server/platform/pool/tasks.ts';
import type { Fact } from '#server/records/fact.ts';
import type { Key, KeyRange } from '#server/records/keys.ts';
import { mergeEvents } from '#server/store/events/merge.ts';
import { type EventReader, eventReader } from '#server/store/events/reader.ts';
import type { Batch } from './batch.ts';
import { lastChangeId, logChanges, nextChanges } from './change-log.ts';
import { distinctFollowed } from './cnames/follow.ts';
import { type DocumentSelection, hasDocuments, selectDocuments } from './documents.ts';
import type { Engine } from './engine.ts';
import { copiesOf, type Copy } from './journal/copies.ts';
import { forgetJournal, type JournalUse, journalUse } from './journal/entries.ts';
import { type UndoneRepeat, undoneRepeats } from './journal/lines.ts';
import { countUndone, undo, type Undoing } from './journal/undo.ts';
import type { TermFamily, TermMatches } from './keywords.ts';
import { type SegmentReader, segmentReader } from './ledger/segments.ts';
import { mendTimes } from './mend-times.ts';
import type { ChangeSet, Deletion, Row, Selection, Side, StoredDocument } from './model.ts';
import { openEngine } from './open-engine.ts';
import { type KeyPeriod, selectPeriods } from './periods.ts';
import {
  fewRows,
  type QuestionRunners,
  questionRunners,
  type Questions,
  questionsTo,
} from './questions.ts';
import { removeFacts } from './remove-facts.ts';
import { type Removal, removeData } from './remove.ts';
import { markRevised, reviseIfDue, takeAway } from './revise.ts';
import type { SourceTotals } from './schema.ts';
import { rowCondition, scanKeys, scanRows } from './select.ts';
import { countNew, writeBatch } from './write.ts';

/** The only way to what was observed. Writes can take seconds, so only jobs and commands write. */
export interface SightingsStore extends Questions {
  /** The same store for one request, whose large reads then run in the pool or end with it. */
  withPool(offload: Offload, checkWanted: () => void): SightingsStore;
  taskRunners: QuestionRunners;
  /** The rows themselves if they are few, else null. */
  fewRows(selection: Selection): Promise<Row[] | null>;
  /** The different keys on one side of the rows. It stops at `limit`, so it is quick for any key. */
  distinct(selection: Selection, side: Side, limit: number): Promise<Key[]>;
  /** When each key, or the range, was first and last seen in each kind. */
  periods(selection: Selection & { side: Side }): Promise<KeyPeriod[]>;
  /** For jobs: any number of rows, a page at a time, in key order. */
  scan(selection: Selection & { side: Side }): AsyncIterable<Row[]>;
  /** For jobs: the different keys of those rows. */
  scanKeys(selection: Selection & { side: Side; keys: KeyRange }): AsyncIterable<Key[]>;
  /** For jobs: the positions of those ranges that hold any row. One probe of the index each. */
  occupied(
    selection: Omit<Selection, 'keys'> & { side: Side },
    ranges: readonly KeyRange[],
  ): Promise<number[]>;
  /** Keys of every source that contain a keyword. Read their rows to learn which a caller may see. */
  findTerms(family: TermFamily, keyword: string): Promise<TermMatches>;
  documents<Body>(selection: DocumentSelection): Promise<StoredDocument<Body>[]>;
  /** Whether any source has one. Remembered, so asking first saves a query for a rare kind. */
  hasDocuments(kind: string): Promise<boolean>;
  events: EventReader;
  sourceTotals(): Promise<readonly SourceTotals[]>;

  patiently: Engine['patiently'];
  /** The most rows that a batch should hold. */
  batchRows: number;
  /** Returns how many of the batch's records are new to its source. */
  write(batch: Batch): Promise<number>;
  /** The same count, with nothing stored. */
  countNew(source: number, records: Pick<Batch, 'rows' | 'documents'>): Promise<number>;
  /** Goes in short steps, between which others may write. The caller tells the followers. */
  remove(removal: Removal): Promise<Deletion | null>;
  /** Until this is called, each removal from the source returns the deletion again. */
  markFollowed(deletion: Deletion): Promise<void>;
  /** Returns how many rows were older than the journal, and so now have an estimated count. */
  undo(undoing: Undoing): Promise<number>;
  undoneRepeats(source: number): AsyncIterable<UndoneRepeat>;
  copiesOf(source: number, segment: string): AsyncIterable<{ at: number; copies: Copy[] }>;
  /** Takes the number of all reference records that were ever undone in a source. */
  countUndone(source: number, all: number): Promise<void>;
  /** Corrects the number of a source's records. */
  setTotal(source: number, records: number): Promise<void>;
  journalUse(source: number): Promise<JournalUse[]>;
  /** What was written up to this time can no longer be undone. */
  forgetJournal(source: number, upTo: number): Promise<void>;
  removeFacts(
    source: number,
    facts: readonly Fact[],
    documents?: readonly StoredDocument[],
  ): Promise<number>;
  /** Mends times of 0 and times after `latest`. Returns how many rows and documents had one. */
  mendTimes(source: number, latest: number): Promise<number>;
  /** Sorts the events of small writes together, which makes them smaller and faster to read. */
  mergeEvents(): Promise<void>;
  segments: SegmentReader;

  lastChangeId(): Promise<number>;
  nextChanges(cursor: number): Promise<ChangeSet | null>;
  /** Tells the followers to work out anew all that rests on a source. */
  announceRevision(source: number): Promise<void>;
  forgetChanges(upTo: number): Promise<void>;
  close(): Promise<void>;
}

export function openStore({ dataDir }: Pick<Config, 'dataDir'>): SightingsStore {
  const engine = openEngine(dataDir);
  const { db } = engine;
  const events = eventReader(db);

  async function repair(source: number, work: Parameters<Engine['write']>[0]): Promise<number> {
    const changed = await takeAway(engine, source, work);
    await reviseIfDue(engine, source);
    return changed;
  }

  const store: SightingsStore = {
    ...questionsTo(db, events),
    withPool(offload, checkWanted) {
      const ofRequest = eventReader(db, checkWanted);
      return { ...store, ...questionsTo(db, ofRequest, offload), events: ofRequest };
    },
    taskRunners: questionRunners(db),
    fewRows: (selection) => fewRows(db, selection),
    distinct: (selection, side, limit) => distinctFollowed(db, selection, side, limit),
    periods: (selection) => selectPeriods(db, selection),
    scan: (selection) => scanRows(db, selection),
    scanKeys: (selection) => scanKeys(db, selection),
    occupied: (selection, ranges) =>
      engine.occupied(selection.side, ranges, rowCondition(db, selection)),
    findTerms: (family, keyword) =>
      engine.findTerms(family, keyword.toLowerCase().replaceAll('\0', ' ')),
    documents: (selection) => selectDocuments(db, selection),
    events,
    hasDocuments: (kind) => untilWrite(db, `any ${kind}`, () => hasDocuments(db, kind)),
    sourceTotals: () =>
      untilWrite(db, 'totals', () => db.selectFrom('sourceTotals').selectAll().execute()),

    patiently: engine.patiently,
    batchRows: engine.batchRows,
    write: (batch) => engine.write((transaction) => writeBatch(engine, transaction, batch)),
    countNew: (source, { rows, documents }) =>
      countNew(engine, {
        source,
        rows,
        documents,
        events: [],
        segments: [],
        references: { types: [], added: 0 },
      }),
    remove: (removal) => removeData(engine, removal),
    async markFollowed({ source, writes }) {
      await engine.write((transaction) => markRevised(transaction, source, writes));
    },
    undo: (undoing) => undo(engine, undoing),
    undoneRepeats: (source) => undoneRepeats(db, source),
    copiesOf: (source, segment) => copiesOf(db, source, segment),
    async countUndone(source, all) {
      await engine.write((transaction) => countUndone(transaction, source, all));
    },
    async setTotal(source, records) {
      await engine.write(async (transaction) => {
        await transaction
          .updateTable('sourceTotals')
          .set({ records })
          .where('source', '=', source)
          .execute();
        return 0;
      });
    },
    journalUse: (source) => journalUse(db, source),
    async forgetJournal(source, upTo) {
      await engine.write((transaction) => forgetJournal(transaction, source, upTo));
    },
    removeFacts: (source, facts, documents) =>
      repair(source, (transaction) => removeFacts(transaction, source, facts, documents)),
    mendTimes: (source, latest) =>
      repair(source, (transaction) => mendTimes(transaction, source, latest)),
    mergeEvents: () => mergeEvents(engine),
    segments: segmentReader(db, engine.patiently),

    lastChangeId: () => lastChangeId(db),
    nextChanges: (cursor) => nextChanges(db, cursor),
    async announceRevision(source) {
      await engine.write((transaction) =>
        logChanges(transaction, { source, revised: true }).then(() => 0),
      );
    },
    async forgetChanges(upTo) {
      const oldest = await db
        .selectFrom('news')
        .select('id')
        .orderBy('id')
        .limit(1)
        .executeTakeFirst();
      if (!oldest || oldest.id > upTo) return;
      await engine.write(async (transaction) => {
        await transaction.deleteFrom('news').where('id', '<=', upTo).execute();
        await engine.giveBackSpace();
        return 0;
      });
    },
    close: () => engine.close(),
  };
  return store;
}
