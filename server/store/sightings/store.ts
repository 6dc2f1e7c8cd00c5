import type { Config } from '#server/platform/config.ts';
import { untilWrite } from '#server/platform/db/until-write.ts';
import { OnDemandWorker } from '#server/platform/worker-calls.ts';
import { startWorker } from '#server/platform/workers.ts';
import type { Key, KeyRange } from '#server/records/keys.ts';
import type { Batch } from './batch.ts';
import { lastChangeId, logChanges, nextChanges } from './change-log.ts';
import { distinctFollowed, selectFollowed } from './cnames/follow.ts';
import { type DocumentSelection, selectDocuments } from './documents.ts';
import type { TermFamily, TermMatches } from './keywords.ts';
import type {
  Activity,
  Filters,
  Listing,
  ChangeSet,
  RecordPage,
  Row,
  Selection,
  Side,
  StoredDocument,
} from './model.ts';
import { openEngine } from './open-engine.ts';
import { type KeyPeriod, selectPeriods } from './periods.ts';
import { answerFromRows, answerInFull, type Question } from './questions.ts';
import { type Removal, removeData } from './remove.ts';
import { rolledUpActivity, rolledUpPage } from './rollup-reads.ts';
import type { SourceTotals } from './schema.ts';
import { hasMoreRows, isCrowded, scanRows, rowCondition } from './select.ts';
import { writeBatch } from './write.ts';

/** The only way to what was observed. Writes can take seconds, so only jobs and commands write. */
export interface SightingsStore {
  /** Records merged over months and sources. It never holds the main thread, whatever their number. */
  list(selection: Selection, listing?: Listing): Promise<RecordPage>;
  /** Totals and days of the same records. */
  activity(selection: Selection, filters?: Filters): Promise<Activity>;
  /** The rows themselves if they are few, else null. */
  fewRows(selection: Selection): Promise<Row[] | null>;
  /** The different keys on one side of the rows. It stops at `limit`, so it is quick for any key. */
  distinct(selection: Selection, side: Side, limit: number): Promise<Key[]>;
  /** When each key, or the range, was first and last seen in each kind. */
  periods(selection: Selection & { side: Side }): Promise<KeyPeriod[]>;
  /** For jobs: any number of rows, a page at a time, in key order. */
  scan(selection: Selection & { side: Side }): AsyncIterable<Row[]>;
  /** For jobs: the positions of those ranges that hold any row. One probe of the index each. */
  occupied(
    selection: Omit<Selection, 'keys'> & { side: Side },
    ranges: readonly KeyRange[],
  ): Promise<number[]>;
  /** Keys of every source that contain a keyword. Read their rows to learn which a caller may see. */
  findTerms(family: TermFamily, keyword: string): Promise<TermMatches>;
  documents<Body>(selection: DocumentSelection): Promise<StoredDocument<Body>[]>;
  sourceTotals(): Promise<readonly SourceTotals[]>;

  /** The most rows that a batch should hold. */
  batchRows: number;
  /** Returns how many of the batch's records are new to its source. */
  write(batch: Batch): Promise<number>;
  remove(removal: Removal): Promise<void>;
  segmentChecks(source: number, key: string): Promise<Uint32Array | null>;

  lastChangeId(): Promise<number>;
  nextChanges(cursor: number): Promise<ChangeSet | null>;
  /** Tells the followers that a source now means something else, though its rows are the same. */
  announceRevision(source: number): Promise<void>;
  forgetChanges(upTo: number): Promise<void>;
  close(): Promise<void>;
}

/** Reading and merging this many rows takes a few milliseconds. */
const FEW_ROWS = 1500;
/** Most keys have fewer. For any other, counting first saves reading rows only to drop them. */
const HANDFUL_OF_ROWS = 100;
const CROWDED_RANGE_ROWS = 20_000;
/** Its rows all live until the answer, so with little room for new objects it mostly copies them. */
const READ_WORKER_MEMORY = { maxYoungGenerationSizeMb: 96 };
const READ_WORKER_IDLE_MS = 20_000;

export function openStore({
  dataDir,
  threads,
}: Pick<Config, 'dataDir' | 'threads'>): SightingsStore {
  const engine = openEngine(dataDir);
  const { db } = engine;
  const readWorker = new OnDemandWorker<Question, RecordPage | Activity>(
    () =>
      startWorker('store/sightings/read-worker', {
        workerData: dataDir,
        resourceLimits: READ_WORKER_MEMORY,
      }),
    READ_WORKER_IDLE_MS,
  );

  async function fewRows(selection: Selection): Promise<Row[] | null> {
    if (await isCrowded(db, selection, CROWDED_RANGE_ROWS)) return null;
    const handful = await selectFollowed(db, selection, HANDFUL_OF_ROWS);
    if (handful) return handful;
    return (await hasMoreRows(db, selection, FEW_ROWS))
      ? null
      : selectFollowed(db, selection, FEW_ROWS);
  }

  async function answer<Answer extends RecordPage | Activity>(
    question: Question,
    fromRollup: () => Promise<Answer | null>,
  ): Promise<Answer> {
    const rows = await fewRows(question.selection);
    if (rows) return answerFromRows(rows, question) as Answer;
    const rolledUp = await fromRollup();
    if (rolledUp) return rolledUp;
    return (await (threads ? readWorker.call(question) : answerInFull(db, question))) as Answer;
  }

  return {
    list: (selection, options = {}) =>
      answer({ type: 'list', selection, options }, () => rolledUpPage(db, selection, options)),
    activity: (selection, options = {}) =>
      answer({ type: 'activity', selection, options }, () =>
        rolledUpActivity(db, selection, options),
      ),
    fewRows,
    distinct: (selection, side, limit) => distinctFollowed(db, selection, side, limit),
    periods: (selection) => selectPeriods(db, selection),
    scan: (selection) => scanRows(db, selection),
    occupied: (selection, ranges) =>
      engine.occupied(selection.side, ranges, rowCondition(db, selection)),
    findTerms: (family, keyword) =>
      engine.findTerms(family, keyword.toLowerCase().replaceAll('\0', ' ')),
    documents: (selection) => selectDocuments(db, selection),
    sourceTotals: () =>
      untilWrite(db, 'totals', () => db.selectFrom('sourceTotals').selectAll().execute()),

    batchRows: engine.batchRows,
    write: (batch) => engine.write((transaction) => writeBatch(engine, transaction, batch)),
    async remove(removal) {
      await engine.write((transaction) => removeData(engine, transaction, removal));
    },
    async segmentChecks(source, key) {
      const stored = db
        .selectFrom('segments')
        .select('checks')
        .where((where) => where.and({ source, key }));
      const segment = await engine.patiently(() => stored.executeTakeFirst());
      return segment ? new Uint32Array(new Uint8Array(segment.checks).buffer) : null;
    },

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
        return 0;
      });
    },
    async close() {
      await readWorker.stop();
      await engine.close();
    },
  };
}
