import { createHash } from 'node:crypto';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import {
  type EntryImporter,
  type LineImporter,
  type Reading,
  UnreadableFile,
} from '#server/importers/importer.ts';
import { splitLines, withNextLine } from '#server/importers/lines.ts';
import { errorMessage } from '#server/platform/errors.ts';
import { Rejection } from '#server/records/sink.ts';
import { type Segment, UNDONE_SHIFT } from '#server/store/sightings/segments.ts';
import type { BatchBuilder, Records } from './batch-builder.ts';
import type { OpenFile } from './content.ts';
import { FACET, type Facets } from './facets.ts';
import type { StoredLine } from './ledger-position.ts';
import type { Ledger } from './ledger.ts';

const REJECTIONS_KEPT = 100;
const EXCERPT_LENGTH = 200;
/** A waiting writer gets a batch of this many lines. While it is busy, the batch grows and merges. */
const FEWEST_LINES_IN_BATCH = 100_000;
/** A reply follows its query within so many lines, even on a busy resolver. */
const LINES_RECALLED = 5000;

type Counts = Pick<
  ImportRecord,
  'read' | 'rejected' | 'skipped' | 'known' | 'undone' | 'rejections'
>;

/** What to do with lines that the source has had before. */
export interface Repeats {
  /** Store those again that were undone. */
  restores?: boolean;
  /** Store the others again. Only for records that do not add up. */
  rereads?: boolean;
}

/** A batch, and the account of the whole file so far. */
export interface ParsedBatch
  extends Counts, Pick<ImportRecord, 'warnings' | 'example' | 'article'> {
  records: Records;
  segments: Segment[];
  /** Its records are what earlier imports left out of known lines. */
  isBackfill: boolean;
  bytesRead: number;
  /** Why reading stopped here. What came before it is sound. */
  failure: string | null;
}

/** Reads one file into batches, and accounts for each of its lines or entries. */
export class FileParser {
  private readonly counts: Counts = {
    read: 0,
    rejected: 0,
    skipped: 0,
    known: 0,
    undone: 0,
    rejections: [],
  };
  private isBackfill = false;

  constructor(
    private readonly file: OpenFile,
    private readonly sink: BatchBuilder,
    private readonly ledger: Ledger,
    private readonly isWriterWaiting: () => boolean,
    private readonly repeats: Repeats,
  ) {}

  async *lines(importer: LineImporter, reading: Reading): AsyncIterable<ParsedBatch> {
    const readLine = importer.open(this.sink, this.file.head, reading);
    const passedOver: string[] = [];
    let number = 0;
    for await (const [lines, following] of withNextLine(splitLines(this.file.chunks()))) {
      for (let index = 0; index < lines.length; index++) {
        const line = lines[index] ?? '';
        const next = lines[index + 1] ?? following;
        number++;
        if (line.trim() === '') continue;
        // Headers stay out of the ledger, since rotation adds a closing one.
        const isHeader = importer.isHeader?.(line) ?? false;
        const stored = !isHeader && this.ledger.mayBeKnown && (await this.ledger.find(line));
        if (this.isBackfillOver) yield this.takeBatch();

        let isRead = false;
        const read = (): void => {
          isRead = true;
          if (passedOver.length > 0) this.recall(passedOver.splice(0), readLine);
          readLine(line, next);
        };
        try {
          if (isHeader) readLine(line);
          else if (stored) this.readKnown(stored, read);
          else {
            // A last line that gave nothing may have been cut, and is tried again once it is whole.
            const { total } = this.sink;
            const mayBeCut = next === undefined && importer.hasColumns;
            this.readNew(read, (taken) =>
              this.ledger.add(line, mayBeCut && this.sink.total === total ? 0 : taken),
            );
          }
          if (stored && !isRead && importer.spansLines) passedOver.push(line);
        } catch (error) {
          this.reject(error, `line ${number}`, line);
        }
      }
      passedOver.splice(0, passedOver.length - LINES_RECALLED);
      if (this.isBatchDue) yield this.takeBatch();
    }
  }

  async *entries(importer: EntryImporter, reading: Reading): AsyncIterable<ParsedBatch> {
    const hash = createHash('sha256');
    for await (const chunk of this.file.byteChunks()) hash.update(chunk);
    // Any change makes this another file, so each entry is known by the whole content.
    const content = hash.digest('base64url');

    for await (const entry of importer.entries(this.file, this.sink, reading)) {
      const stored = this.ledger.mayBeKnown && (await this.ledger.find(content));
      if (this.isBackfillOver) yield this.takeBatch();
      try {
        if (stored) this.readKnown(stored, () => entry.read());
        else {
          this.readNew(
            () => entry.read(),
            (taken) => this.ledger.add(content, taken),
          );
        }
      } catch (error) {
        this.reject(error, entry.position, '');
      }
      if (this.isBatchDue) yield this.takeBatch();
    }
  }

  takeBatch(failure: string | null = null): ParsedBatch {
    const { sink, isBackfill } = this;
    this.isBackfill = false;
    const skips = [...sink.skips].map(
      ([reason, count]) => `Not stored (${count.toLocaleString('en')}): ${reason}`,
    );
    const segments = this.ledger.takeSegments(sink.period);
    return {
      ...this.counts,
      records: sink.take(),
      segments,
      isBackfill,
      warnings: [...sink.warnings, ...skips],
      example: sink.example,
      article: sink.article,
      bytesRead: this.file.bytesRead(),
      failure,
    };
  }

  /** A file that yields nothing must not be remembered, or its second import would succeed. */
  get isUsable(): boolean {
    return this.sink.total > 0 || this.counts.known > 0;
  }

  private get isBatchDue(): boolean {
    if (this.sink.isFull) return true;
    const isLarge = this.ledger.pendingLines >= FEWEST_LINES_IN_BATCH;
    return isLarge && this.isUsable && this.isWriterWaiting();
  }

  /** New lines get a batch of their own, so that they are counted apart. */
  private get isBackfillOver(): boolean {
    return this.isBackfill && !this.ledger.mayBeKnown;
  }

  /** Shows the importer known lines that a new one may depend on, and keeps nothing of them. */
  private recall(lines: string[], readLine: (line: string, next: string) => void): void {
    for (const line of lines) {
      try {
        this.sink.takingOnly(0, () => readLine(line, ''));
      } catch {
        // Its first import has reported why it is rejected.
      }
    }
  }

  /** A line that is rejected before it yields anything has no facet taken, so it is tried again. */
  private readNew(read: () => void, note: (taken: Facets) => void): void {
    const { sink, counts } = this;
    const before = sink.total;
    let isSound = false;
    counts.read++;
    try {
      read();
      isSound = true;
      if (sink.total === before) counts.skipped++;
    } finally {
      note(isSound || sink.total > before ? sink.facets : 0);
    }
  }

  /** Takes from a known line the facets that earlier imports left out, if any. */
  private readKnown(stored: StoredLine, read: () => void): void {
    const { sink, counts } = this;
    const { restores, rereads } = this.repeats;
    const taken = stored.segment.taken[stored.index] ?? 0;
    const undone = taken >>> UNDONE_SHIFT;
    const isUndone = (undone & FACET.records) !== 0;
    const missing = sink.facets & ~(rereads ? 0 : taken) & ~(restores ? 0 : undone);
    if (isUndone ? restores : rereads) {
      const readMissing = (): void => sink.takingOnly(missing, read);
      return this.readNew(readMissing, (facets) => this.ledger.amend(stored, facets & missing));
    }

    counts.read++;
    counts.known++;
    if (!restores && (undone & sink.facets) !== 0) counts.undone++;
    if (missing === 0 || isUndone) return;

    const before = sink.total;
    try {
      sink.takingOnly(missing, read);
      this.isBackfill = true;
    } catch (error) {
      if (error instanceof UnreadableFile) throw error;
      // Its first import has reported why it is rejected.
      if (sink.total === before) return;
    }
    this.ledger.amend(stored, missing);
  }

  private reject(error: unknown, position: string, text: string): void {
    if (error instanceof UnreadableFile) throw error;
    this.counts.rejected++;
    if (this.counts.rejections.length >= REJECTIONS_KEPT) return;
    const reason =
      error instanceof Rejection ? error.message : `unexpected content (${errorMessage(error)})`;
    this.counts.rejections.push({
      position,
      reason: reason.slice(0, EXCERPT_LENGTH * 2),
      excerpt: text.slice(0, EXCERPT_LENGTH),
    });
  }
}
