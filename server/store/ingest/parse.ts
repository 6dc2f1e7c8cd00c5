import {
  type FileHead,
  type Importer,
  type LineImporter,
  type Reading,
  UnreadableFile,
} from '#server/importers/importer.ts';
import { declareComplete } from '#server/importers/scanners/declare-complete.ts';
import { Rejection } from '#server/records/sink.ts';
import type { Period, SegmentReader } from '#server/store/sightings/ledger/segments.ts';
import { BatchBuilder } from './batch-builder.ts';
import { type InputFile, openFile } from './content.ts';
import { chooseImporter, importerNamed, isCleanScan } from './detect.ts';
import { FileParser, type ParsedBatch } from './file-parser.ts';
import { findStart } from './ledger/excerpt.ts';
import type { Repeats } from './ledger/intake.ts';
import { Ledger } from './ledger/ledger.ts';
import { LedgerPosition, type StoredSegments } from './ledger/position.ts';
import { TimeIndex } from './ledger/time-index.ts';
import { OWN_TRAFFIC, type OwnQueries } from './own-traffic.ts';

export const NOTHING_TO_STORE = 'holds nothing that can be stored';
export const NO_LINES_YET = 'The file holds no records yet, so nothing changed.';

const NOTHING_STORED: StoredSegments = { withKeys: async () => [], keysWithin: async () => [] };

export interface ParseTask extends Repeats {
  input: InputFile;
  format: string;
  source: number;
  contacts: boolean;
  reading?: Omit<Reading, 'now'>;
  batchRows: number;
  ownQueries?: OwnQueries;
  heldRows?: number;
  ignoresLedger?: boolean;
}

/** A log is empty for a moment after each rotation. An empty list or report is a failed download. */
export function mayBeEmpty({ reads, source }: Importer): boolean {
  return reads === 'lines' && source.kind !== 'feed';
}

const readingFor = ({ reading, now }: ParseTask): Reading => ({ ...reading, now });

/** The period of a log's first lines, which says where among the stored ones to look for them. */
function tryHead(
  importer: LineImporter,
  head: FileHead,
  task: ParseTask,
): { period: Period; rejected: Set<string> } {
  const sink = new BatchBuilder(task);
  const readLine = importer.open(sink, head, readingFor(task));
  const rejected = new Set<string>();
  for (const line of head.lines) {
    try {
      readLine(line, '');
    } catch {
      // The import itself reports the line.
      rejected.add(line);
    }
  }
  return { period: sink.period, rejected };
}

async function openLedger(
  importer: Importer,
  head: FileHead,
  task: ParseTask,
  segments: SegmentReader,
): Promise<Ledger> {
  if (task.ignoresLedger) return new Ledger(new LedgerPosition(NOTHING_STORED, false));
  const stored: StoredSegments = {
    withKeys: (keys) => segments.withKeys(task.source, keys),
    keysWithin: (period) => segments.keysWithin(task.source, period),
  };
  const isLog = importer.source.kind === 'sensor';
  const byTime = isLog ? await TimeIndex.open(segments, task.source) : undefined;
  if (importer.reads === 'entries') return new Ledger(new LedgerPosition(stored, false), byTime);

  const lines = head.lines.filter((line) => !importer.isHeader?.(line));
  const { period, rejected } = tryHead(importer, head, task);
  const opening = { lines, period, hasColumns: importer.hasColumns ?? false };
  const start = await findStart(stored, opening);

  const [first = '', ...rest] = lines;
  if (start.run === 0 && rejected.has(first)) {
    const next = await findStart(stored, { ...opening, lines: rest });
    if (next.run > 0) return new Ledger(next.position, byTime, first);
  }
  return new Ledger(start.position, byTime);
}

/** The batches of a file. There is always a last one, which holds the final account. */
export async function* parseFile(
  task: ParseTask,
  segments: SegmentReader,
  isWriterWaiting = (): boolean => true,
): AsyncGenerator<ParsedBatch, void> {
  const file = await openFile(task.input);
  const importer = isCleanScan(task.input, file.head)
    ? importerNamed(task.format)
    : chooseImporter(file.head, task.format);
  const sink = new BatchBuilder(task);
  const ledger = await openLedger(importer, file.head, task, segments);
  const parser = new FileParser(file, sink, ledger, isWriterWaiting, task);

  let failure: string | null = null;
  try {
    const reading = readingFor(task);
    yield* importer.reads === 'lines'
      ? parser.lines(importer, reading)
      : parser.entries(importer, reading);
    const { completeFor } = task.input;
    if (completeFor) await declareComplete(importer, file, completeFor, sink, reading);
  } catch (error) {
    if (!(error instanceof UnreadableFile || error instanceof Rejection)) throw error;
    failure = error.message;
  }
  if (file.endsEarly()) {
    sink.warn('The compressed file ends early; what came before the cut was read.');
  }

  const last = { ...parser.takeBatch(failure), isLast: true };
  const isOnlyHeader = last.read === 0 && !failure && !file.endsEarly() && mayBeEmpty(importer);
  // A resolver's log may hold only its start-up, or the reply to a query in the file before.
  // Any sensor's may hold only Spoor's own queries.
  const mayBeQuiet = importer.hasLocalTimes || sink.skips.has(OWN_TRAFFIC);
  const isQuiet = mayBeQuiet && !failure && last.rejected === 0 && importer.detect(file.head);
  if (parser.isUsable) yield last;
  else if (isQuiet) yield { ...last, segments: [], warnings: [NO_LINES_YET, ...last.warnings] };
  else if (isOnlyHeader) yield { ...last, warnings: [NO_LINES_YET] };
  else yield { ...last, segments: [], failure: explainNothingUsable(last, importer, task) };
}

function explainNothingUsable(batch: ParsedBatch, importer: Importer, task: ParseTask): string {
  const [first] = batch.rejections;
  const cause = first ? `At ${first.position}: ${first.reason}` : batch.warnings[0];
  const unless = importer.source.kind === 'sensor' && !task.contacts ? ' with contacts off' : '';
  const nothing = `The file was read as ${importer.label}, but ${NOTHING_TO_STORE}${unless}.`;
  return batch.failure ?? `${nothing} ${cause ?? ''}`.trim();
}
