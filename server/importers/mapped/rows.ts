import type { FileHead, Importer, Reading } from '#server/importers/importer.ts';
import { headEntries, jsonEntries } from '#server/importers/json-entries.ts';
import { parseLogLine, sampleObjects } from '#server/importers/json-log.ts';
import { headObjects, isJson, parseObject } from '#server/importers/json.ts';
import { isObject, type JsonObject } from '#server/lib/json.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { findCsvHeader, readCsvLines } from './csv-lines.ts';

/** A record's text by column. JSON is flattened to dotted paths, and a list joined by commas. */
export type Row = Map<string, string>;
type OpenRows = (sink: Sink, head: FileHead, reading: Reading) => (row: Row) => void;

const SAMPLE_SIZE = 100;
/** Where search APIs put their rows. Elasticsearch has `hits` inside `hits`. */
const LIST_KEYS = ['hits', 'results', 'records', 'Records', 'events', 'logs', 'data', 'value'];
const LIST_DEPTH = 2;
const HAS_LIST = new RegExp(`"(?:${LIST_KEYS.join('|')})"\\s*:\\s*\\[\\s*\\{`);

function flatten(value: unknown, path = '', row: Row = new Map()): Row {
  if (Array.isArray(value)) {
    for (const item of value) flatten(item, path, row);
  } else if (isObject(value)) {
    for (const key in value) flatten(value[key], path ? `${path}.${key}` : key, row);
  } else if (value !== null) {
    row.set(path, row.has(path) ? `${row.get(path)},${String(value)}` : String(value));
  }
  return row;
}

function isWrapped(head: FileHead): boolean {
  return /^\s*\{/.test(head.text) && HAS_LIST.test(head.text) && headObjects(head).length < 2;
}

/** The first rows of a CSV or JSON file, without those that are malformed. */
export function sampleRows(head: FileHead): Row[] {
  const rows: Row[] = [];
  const take = (row: Row): void => void rows.push(row);
  function readAll(texts: string[], read: (text: string, next: string) => void): Row[] {
    for (const text of texts.slice(0, SAMPLE_SIZE)) {
      try {
        read(text, '');
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
      }
    }
    return rows;
  }

  if (isWrapped(head)) {
    const entries = headEntries(head, LIST_KEYS, LIST_DEPTH);
    return readAll(entries, (text) => take(flatten(parseObject(text))));
  }
  if (isJson(head)) return sampleObjects(head).map((object) => flatten(object));
  const header = findCsvHeader(head);
  if (!header) return [];
  return readAll(head.lines.slice(header.lines.length), readCsvLines(header, take));
}

/** Reads by line where the layout allows, so that a file that has grown adds only its new rows. */
export function readingRows(importer: Importer, head: FileHead, openRows: OpenRows): Importer {
  const openObjects = (...opening: Parameters<OpenRows>) => {
    const read = openRows(...opening);
    return (object: JsonObject) => read(flatten(object));
  };
  if (isWrapped(head)) {
    return {
      ...importer,
      reads: 'entries',
      entries: (file, sink, reading) =>
        jsonEntries(file, sink, openObjects(sink, head, reading), LIST_KEYS, LIST_DEPTH),
    };
  }

  const header = isJson(head) ? null : findCsvHeader(head);
  if (header) {
    return {
      ...importer,
      reads: 'lines',
      hasColumns: true,
      spansLines: true,
      isHeader: (line) => header.lines.includes(line),
      open(sink, ...opening) {
        const read = openRows(sink, ...opening);
        return readCsvLines(header, (row, start) => {
          sink.continues?.(start);
          read(row);
        });
      },
    };
  }
  return {
    ...importer,
    reads: 'lines',
    openObjects,
    open(...opening) {
      const read = openObjects(...opening);
      return (line) => read(parseLogLine(line));
    },
  };
}
