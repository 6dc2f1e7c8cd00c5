import type { FileHead } from '#server/importers/importer.ts';
import { splitTime } from '#server/importers/written-times.ts';
import { Rejection } from '#server/records/sink.ts';

export interface CsvHeader {
  /** The header's line, after any titles. None if the file starts with a row. */
  lines: string[];
  separator: string;
  headings: string[];
}

const SEPARATORS = [',', ';', '\t', '|'];
const FEWEST_COLUMNS = 3;
const MOST_TITLES = 20;
const LONGEST_HEADER = 50_000;
/** A SIEM puts the raw event, with its line breaks, into one cell. */
const MOST_LINES_IN_ROW = 200;

/** A row's cells, or null while a quote is open. csv-parse cannot be fed a line at a time. */
function splitCells(text: string, separator: string): string[] | null {
  const cells: string[] = [];
  for (let at = 0; at <= text.length;) {
    while (text[at] === ' ') at++;
    let quoted = '';
    while (text[at] === '"') {
      const close = text.indexOf('"', at + 1);
      if (close < 0) return null;
      quoted += text.slice(at + 1, text[close + 1] === '"' ? close + 1 : close);
      at = close + 1;
    }
    const found = text.indexOf(separator, at);
    const end = found < 0 ? text.length : found;
    cells.push((quoted + text.slice(at, end)).trim());
    at = end + 1;
  }
  return cells;
}

/** A file with no header starts with a row that has a time. Its columns go by number. */
function numberColumns(first = ''): CsvHeader | null {
  for (const separator of first.length > LONGEST_HEADER ? [] : SEPARATORS) {
    const cells = splitCells(first, separator) ?? [];
    if (cells.length < FEWEST_COLUMNS || !cells.some(splitTime)) continue;
    return { lines: [], separator, headings: cells.map((_, index) => String(index + 1)) };
  }
  return null;
}

/** The first row with the most distinct headings. A cell that starts with a digit is data. */
export function findCsvHeader({ lines }: FileHead): CsvHeader | null {
  let best: CsvHeader | null = null;
  let most = FEWEST_COLUMNS - 1;
  for (const [index, line] of lines.slice(0, MOST_TITLES).entries()) {
    if (line.length > LONGEST_HEADER) break;
    for (const separator of SEPARATORS) {
      const headings = splitCells(line.replace(/^# ?/, ''), separator) ?? [];
      const count = new Set(headings.filter(Boolean)).size;
      if (count <= most || headings.some((heading) => /^\d[\d.:/-]{2}/.test(heading))) continue;
      [best, most] = [{ lines: lines.slice(0, index + 1), separator, headings }, count];
    }
    if (best && /\d[.:]\d/.test(lines[index + 1] ?? '')) break;
  }
  return best ?? numberColumns(lines[0]);
}

/** Returns a reader of lines that hands on each row once it is whole. */
export function readCsvLines(
  { lines, separator, headings }: CsvHeader,
  read: (row: Map<string, string>, start: string) => void,
): (line: string, next?: string) => void {
  const width = headings.findLastIndex(Boolean) + 1;
  let open: string[] = [];

  return (line, next) => {
    if (lines.includes(line)) return;
    open.push(line);
    const cells = splitCells(open.join('\n'), separator);
    if (!cells && next !== undefined && open.length < MOST_LINES_IN_ROW) return;

    const { length } = open;
    const start = open.slice(0, -1).join('\n');
    open = [];
    if (!cells) {
      throw new Rejection(`a quote is not closed, so the last ${length} lines are not read`);
    }
    if (cells.every((cell) => cell === '') || line.startsWith('#')) return;
    if (cells.length < width) {
      throw new Rejection(`the row has ${cells.length} cells, and the header has ${width}`);
    }
    read(new Map(headings.map((heading, index) => [heading, cells[index] ?? ''])), start);
  };
}
