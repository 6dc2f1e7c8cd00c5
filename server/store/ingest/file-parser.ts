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
import type { SegmentChange } from '#server/store/sightings/ledger/segments.ts';
import type { BatchBuilder, Records } from './batch-builder.ts';
import type { OpenFile } from './content.ts';
import { Intake, type LineCounts, type Repeats } from './ledger/intake.ts';
import type { Ledger } from './ledger/ledger.ts';

const REJECTIONS_KEPT = 100;
const EXCERPT_LENGTH = 200;
/** A reply follows its query within so many lines, even on a busy resolver. */
const LINES_RECALLED = 5000;

/** A batch, and the account of the whole file so far. */
export interface ParsedBatch
  extends
    LineCounts,
    Pick<ImportRecord, 'rejected' | 'rejections' | 'warnings' | 'example' | 'article'> {
  records: Records;
  segments: SegmentChange[];
  /** Its records are what earlier imports left out of known lines. */
  isBackfill: boolean;
  bytesRead: number;
  /** Why reading stopped here. What came before it is sound. */
  failure: string | null;
  isLast?: boolean;
}

/** JSON that was spread over lines, as it would stand on one. */
function unindented(json: string): string {
  return json.includes('\n') ? json.replaceAll(/("(?:[^"\\]|\\.)*")|\s+/g, '$1') : json;
}

/** Reads one file into batches, and accounts for each of its lines or entries. */
export class FileParser {
  private readonly intake: Intake;
  private rejected = 0;
  private readonly rejections: ImportRecord['rejections'] = [];

  constructor(
    private readonly file: OpenFile,
    private readonly sink: BatchBuilder,
    private readonly ledger: Ledger,
    private readonly isWriterWaiting: () => boolean,
    repeats: Repeats,
  ) {
    this.intake = new Intake(sink, ledger, repeats);
  }

  async *lines(importer: LineImporter, reading: Reading): AsyncIterable<ParsedBatch> {
    const { intake, ledger } = this;
    const readLine = importer.open(intake.sink, this.file.head, reading);
    const passedOver: string[] = [];
    let number = 0;
    for await (const [lines, following] of withNextLine(splitLines(this.file.chunks()))) {
      for (let index = 0; index < lines.length; index++) {
        const text = lines[index] ?? '';
        const next = lines[index + 1] ?? following;
        number++;
        if (text.trim() === '') continue;
        // Headers stay out of the ledger, since rotation adds a closing one.
        if (importer.isHeader?.(text)) {
          this.readHeader(() => readLine(text), number, text);
          continue;
        }

        const placed = ledger.isInPlace ? await ledger.findInPlace(text) : undefined;
        if (importer.spansLines) {
          if (intake.passesOver(placed)) passedOver.push(text);
          else if (passedOver.length > 0) intake.recall(passedOver.splice(0), readLine);
        }
        const line = intake.begin(text, placed, () => readLine(text, next));
        if (line.loading) await line.loading;
        if (intake.match(line)) yield this.takeBatch();
        try {
          intake.finish(line, text, next === undefined && importer.hasColumns);
        } catch (error) {
          this.reject(error, `line ${number}`, text);
        }
      }
      passedOver.splice(0, passedOver.length - LINES_RECALLED);
      if (this.isBatchDue) yield this.takeBatch();
    }
  }

  async *entries(importer: EntryImporter, reading: Reading): AsyncIterable<ParsedBatch> {
    const { intake, ledger } = this;
    const hash = createHash('sha256');
    for await (const chunk of this.file.byteChunks()) hash.update(chunk);
    // Any change makes this another file, so an entry's place is known by the whole content.
    const content = hash.digest('base64url');

    for await (const entry of importer.entries(this.file, intake.sink, reading)) {
      const placed = ledger.isInPlace ? await ledger.findInPlace(content) : undefined;
      const text = ledger.byTime ? unindented(entry.text ?? content) : '';
      const line = intake.begin(text, placed, () => entry.read());
      if (line.loading) await line.loading;
      if (intake.match(line)) yield this.takeBatch();
      try {
        intake.finish(line, content);
      } catch (error) {
        this.reject(error, entry.position, '');
      }
      if (this.isBatchDue) yield this.takeBatch();
    }
  }

  takeBatch(failure: string | null = null): ParsedBatch {
    const { sink, intake, rejected, rejections } = this;
    const skips = [...sink.skips].map(
      ([reason, count]) => `Not stored (${count.toLocaleString('en')}): ${reason}`,
    );
    const segments = this.ledger.takeChanges(sink.period);
    return {
      ...intake.counts,
      rejected,
      rejections,
      records: sink.take(),
      segments,
      isBackfill: intake.endBatch(),
      warnings: [...sink.warnings, ...skips],
      example: sink.example,
      article: sink.article,
      bytesRead: this.file.bytesRead(),
      failure,
    };
  }

  /** A file that yields nothing must not be remembered, or its second import would succeed. */
  get isUsable(): boolean {
    return this.sink.total > 0 || this.intake.counts.known > 0;
  }

  private get isBatchDue(): boolean {
    const { sink, ledger } = this;
    if (!this.isUsable) return false;
    if (sink.isFull(ledger.pendingLines) || ledger.isFull) return true;
    return ledger.pendingLines >= sink.fewestLines && this.isWriterWaiting();
  }

  private readHeader(read: () => void, number: number, text: string): void {
    try {
      this.intake.readAtOnce(read);
    } catch (error) {
      this.reject(error, `line ${number}`, text);
    }
  }

  private reject(error: unknown, position: string, text: string): void {
    if (error instanceof UnreadableFile) throw error;
    this.rejected++;
    if (this.rejections.length >= REJECTIONS_KEPT) return;
    const reason =
      error instanceof Rejection ? error.message : `unexpected content (${errorMessage(error)})`;
    this.rejections.push({
      position,
      reason: reason.slice(0, EXCERPT_LENGTH * 2),
      excerpt: text.slice(0, EXCERPT_LENGTH),
    });
  }
}
