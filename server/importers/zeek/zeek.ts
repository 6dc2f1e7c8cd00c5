import type { FileHead, LineImporter } from '#server/importers/importer.ts';
import { parseLogLine, sampleObjects } from '#server/importers/json-log.ts';
import type { JsonObject } from '#server/lib/json.ts';
import type { Sink } from '#server/records/sink.ts';
import { JsonRow } from './json.ts';
import type { ZeekLog, ZeekRow } from './log.ts';
import { zeekLogs } from './logs.ts';
import { isTsvHeader, TsvRow } from './tsv.ts';

type RowReader = (row: ZeekRow) => void;

function findLog(path: string | null, row: JsonRow | TsvRow): ZeekLog | undefined {
  const has = (field: string): boolean => row.has(field);
  return zeekLogs.find((log) => log.path === path) ?? zeekLogs.find((log) => log.recognises(has));
}

/** Opens each type of log once, however the rows of a file are mixed. */
function readerFinder(sink: Sink): (path: string | null, row: JsonRow | TsvRow) => RowReader {
  const readers = new Map(zeekLogs.map((log) => [log, log.open(sink)]));
  return (path, row) => {
    const log = findLog(path, row);
    const kind = path === null ? 'Zeek logs of this type' : `Zeek ${path.slice(0, 40)} logs`;
    return (log && readers.get(log)) ?? (() => sink.skip(`${kind} are not read`));
  };
}

function objectReader(findReader: ReturnType<typeof readerFinder>): (object: JsonObject) => void {
  return (object) => {
    const row = new JsonRow(object);
    findReader(row.text('_path'), row)(row);
  };
}

function isZeekObject(object: JsonObject): boolean {
  const row = new JsonRow(object);
  return row.has('ts') && (row.has('_path') || row.has('id.orig_h') || !!findLog(null, row));
}

function hasTsvHeader({ lines }: FileHead): boolean {
  return lines.some((line) => /^#separator |^#fields\t|^ts\t.*\b(?:uid|query)\b/.test(line));
}

export const zeek: LineImporter = {
  name: 'zeek',
  label: 'Zeek log',
  howTo: "Take the logs from Zeek's log folder as they are: TSV or JSON, plain or gzipped.",
  source: { name: 'zeek', kind: 'sensor' },
  reads: 'lines',
  detect: (head) => hasTsvHeader(head) || sampleObjects(head).some(isZeekObject),
  isHeader: isTsvHeader,
  hasColumns: true,
  openObjects: (sink) => objectReader(readerFinder(sink)),

  open(sink, head) {
    const findReader = readerFinder(sink);
    const readObject = objectReader(findReader);
    const isJson = sampleObjects(head).length > 0;
    const row = new TsvRow();
    let readTsvRow: RowReader | null = null;

    return (line) => {
      if (isTsvHeader(line)) {
        row.readHeader(line);
        readTsvRow = findReader(row.path, row);
      } else if (line.startsWith('{') || (isJson && !readTsvRow)) {
        readObject(parseLogLine(line));
      } else {
        row.readRow(line);
        readTsvRow?.(row);
      }
    };
  },
};
