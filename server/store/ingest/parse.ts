import { createHash } from 'node:crypto';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import {
  type EntryImporter,
  type LineImporter,
  UnreadableFile,
} from '#server/importers/importer.ts';
import { splitLines } from '#server/importers/lines.ts';
import { errorMessage } from '#server/platform/errors.ts';
import { Rejection } from '#server/records/sink.ts';
import type { Segment } from '#server/store/sightings/batch.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';
import { BatchBuilder, type Records } from './batch-builder.ts';
import { type InputFile, type OpenFile, openFile } from './content.ts';
import { chooseImporter } from './detect.ts';
import { Ledger } from './ledger.ts';

const REJECTIONS_KEPT = 100;
const EXCERPT_LENGTH = 200;
/** A waiting writer gets a batch of this many lines. While it is busy, the batch grows and merges. */
const FEWEST_LINES_IN_BATCH = 100_000;

export interface ParseTask {
  input: InputFile;
  format: string;
  source: number;
  contacts: boolean;
  now: number;
  batchRows: number;
  ignoresLedger?: boolean;
}

type Counts = Pick<ImportRecord, 'read' | 'rejected' | 'skipped' | 'known' | 'rejections'>;

/** A batch, and the account of the whole file so far. */
export interface ParsedBatch
  extends Counts, Pick<ImportRecord, 'warnings' | 'example' | 'article'> {
  records: Records;
  segment: Segment | null;
  bytesRead: number;
  /** Why reading stopped here. What came before it is sound. */
  failure: string | null;
}

/** Reads one file into batches, and accounts for each of its lines or entries. */
class FileParser {
  private readonly counts: Counts = { read: 0, rejected: 0, skipped: 0, known: 0, rejections: [] };

  constructor(
    private readonly file: OpenFile,
    private readonly sink: BatchBuilder,
    private readonly ledger: Ledger,
    private readonly isWriterWaiting: () => boolean,
  ) {}

  async *lines(importer: LineImporter): AsyncIterable<ParsedBatch> {
    const readLine = importer.open(this.sink, this.file.head);
    let number = 0;
    for await (const lines of splitLines(this.file.chunks())) {
      for (const line of lines) {
        number++;
        if (line.trim() === '') continue;
        // Headers stay out of the ledger, since rotation adds a closing one.
        const isHeader = importer.isHeader?.(line) ?? false;
        if (!isHeader && this.ledger.mayBeKnown && (await this.isKnown(line))) continue;
        const before = this.sink.total;
        try {
          readLine(line);
          if (!isHeader && this.sink.total === before) this.counts.skipped++;
        } catch (error) {
          this.reject(error, `line ${number}`, line);
        }
        if (!isHeader) this.countNew(line);
      }
      if (this.isBatchDue) yield this.takeBatch();
    }
  }

  async *entries(importer: EntryImporter): AsyncIterable<ParsedBatch> {
    const hash = createHash('sha256');
    for await (const chunk of this.file.byteChunks()) hash.update(chunk);
    // Any change makes this another file, so each entry is known by the whole content.
    const content = hash.digest('base64url');

    for await (const entry of importer.entries(this.file, this.sink)) {
      if (this.ledger.mayBeKnown && (await this.isKnown(content))) continue;
      const before = this.sink.total;
      try {
        entry.read();
        if (this.sink.total === before) this.counts.skipped++;
      } catch (error) {
        this.reject(error, entry.position, '');
      }
      this.countNew(content);
      if (this.isBatchDue) yield this.takeBatch();
    }
  }

  takeBatch(failure: string | null = null): ParsedBatch {
    const skips = [...this.sink.skips].map(
      ([reason, count]) => `Not stored (${count.toLocaleString('en')}): ${reason}`,
    );
    return {
      ...this.counts,
      records: this.sink.take(),
      segment: this.ledger.takeSegment(),
      warnings: [...this.sink.warnings, ...skips],
      example: this.sink.example,
      article: this.sink.article,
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
    return this.ledger.newLines >= FEWEST_LINES_IN_BATCH && this.isUsable && this.isWriterWaiting();
  }

  private async isKnown(line: string): Promise<boolean> {
    if (!(await this.ledger.passIfKnown(line))) return false;
    this.counts.read++;
    this.counts.known++;
    return true;
  }

  private countNew(line: string): void {
    this.counts.read++;
    this.ledger.addNew(line);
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

/** The batches of a file. There is always a last one, which holds the final account. */
export async function* parseFile(
  task: ParseTask,
  store: Pick<SightingsStore, 'segmentChecks'>,
  isWriterWaiting = (): boolean => true,
): AsyncGenerator<ParsedBatch, void> {
  const file = await openFile(task.input);
  const importer = chooseImporter(file.head, task.format);
  const sink = new BatchBuilder(task);
  const parser = new FileParser(
    file,
    sink,
    new Ledger(async (key) => (task.ignoresLedger ? null : store.segmentChecks(task.source, key))),
    isWriterWaiting,
  );

  let failure: string | null = null;
  try {
    yield* importer.reads === 'lines' ? parser.lines(importer) : parser.entries(importer);
  } catch (error) {
    if (!(error instanceof UnreadableFile || error instanceof Rejection)) throw error;
    failure = error.message;
  }
  if (file.endsEarly()) {
    sink.warn('The compressed file ends early; what came before the cut was read.');
  }

  const last = parser.takeBatch(failure);
  if (parser.isUsable) yield last;
  else {
    yield {
      ...last,
      segment: null,
      failure: failure ?? explainNothingUsable(last, importer.label),
    };
  }
}

function explainNothingUsable({ rejections, warnings }: ParsedBatch, format: string): string {
  const [first] = rejections;
  const cause = first ? `At ${first.position}: ${first.reason}` : warnings[0];
  return `The file was read as ${format}, but holds nothing that can be stored. ${cause ?? ''}`.trim();
}
