import type { JsonObject } from '#server/lib/json.ts';
import { Rejection } from '#server/records/sink.ts';
import type { FileHead, Importer, LineImporter } from './importer.ts';
import { headEntries, jsonEntries } from './json-entries.ts';
import { parseObject } from './json.ts';

type OpenObjects = NonNullable<LineImporter['openObjects']>;
type JsonLogReading = Pick<LineImporter, 'reads' | 'open' | 'openObjects'>;

const SAMPLE_SIZE = 100;
/** An array, or objects that `jq` has spread over several lines. */
const LAID_OUT = /^\s*(?:\[\s*\{|\{[ \t]*\n)/;

/** The object on a line of a log. Syslog and container runtimes put a prefix before it. */
export function parseLogLine(line: string): JsonObject {
  return parseObject(line.startsWith('{') ? line : line.slice(Math.max(line.indexOf('{'), 0)));
}

/** The first objects of a JSON log, however it is laid out, for detecting its format. */
export function sampleObjects(head: FileHead): JsonObject[] {
  const texts = LAID_OUT.test(head.text) ? headEntries(head) : head.lines;
  return texts.slice(0, SAMPLE_SIZE).flatMap((text) => {
    try {
      return text.includes('{') ? [parseLogLine(text)] : [];
    } catch (error) {
      if (error instanceof Rejection) return [];
      throw error;
    }
  });
}

/** A JSON log that was saved as an array, or indented, is read by entry instead of by line. */
export function fitToLayout(chosen: Importer, head: FileHead): Importer {
  const importer = chosen.fit?.(head) ?? chosen;
  if (importer.reads !== 'lines' || !LAID_OUT.test(head.text)) return importer;
  const { openObjects } = importer;
  if (!openObjects) return importer;
  return {
    ...importer,
    reads: 'entries',
    entries: (file, sink, reading) => jsonEntries(file, sink, openObjects(sink, head, reading)),
  };
}

/** The members of a line importer whose lines are each a JSON object. */
export function readsJsonLog(openObjects: OpenObjects): JsonLogReading {
  return {
    reads: 'lines',
    openObjects,
    open(sink, head, reading) {
      const read = openObjects(sink, head, reading);
      return (line) => read(parseLogLine(line));
    },
  };
}
