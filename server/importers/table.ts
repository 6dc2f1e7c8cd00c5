import { pipeline, Readable } from 'node:stream';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseWhole } from 'csv-parse/sync';
import { findValues } from '#contract/values/find-values.ts';
import type { Sink } from '#server/records/sink.ts';
import { type FileContent, type FileHead, UnreadableFile } from './importer.ts';
import { LIMITS } from './limits.ts';
import { mendQuotes } from './stray-quotes.ts';
import { isWorkbook, readWorkbook } from './workbook.ts';

export interface TableLayout<Column extends string> {
  /** The headings of each column, best first. Case, spaces and punctuation do not matter. */
  columns: Record<Column, readonly string[]>;
  /** The header is the first row that names all of these. */
  required: readonly NoInfer<Column>[];
  /** People type such tables, so a quote that is out of place is taken as text. */
  isTyped?: boolean;
  /** Any number of rows may stand above the header. They are yielded too, with no header. */
  hasPreamble?: boolean;
}

export interface TableRow<Column extends string> {
  /** Such as `row 12`, or `Domains, row 12` in a workbook. */
  position: string;
  cells: string[];
  /** The header as written; null where the table has none. */
  header: string[] | null;
  /** The cell in a column; empty if the table lacks that column. */
  get(column: Column): string;
}

interface Header<Column extends string> {
  row: number;
  cells: string[];
  indexes: Map<Column, number>;
}

const SEPARATORS = [',', ';', '\t', '|'];
const MAX_TITLE_ROWS = 50;
/** Looking for values in a cell is slow, and a list on one line has thousands of cells. */
const CELLS_TO_JUDGE = 200;
const NOT_A_TABLE = /^\s*[[{<]|\0/;

/** What is left of a heading when case, spaces and punctuation are set aside. */
export function plainHeading(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function csvOptions(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    max_record_size: LIMITS.lineLength,
  };
}

function findHeader<Column extends string>(
  rows: string[][],
  layout: TableLayout<Column>,
): Header<Column> | null {
  for (const [row, cells] of rows.slice(0, MAX_TITLE_ROWS).entries()) {
    const headings = cells.map(plainHeading);
    const indexes = new Map<Column, number>();
    for (const column of Object.keys(layout.columns) as Column[]) {
      const found = layout.columns[column].map((name) => headings.indexOf(plainHeading(name)));
      const index = found.find((place) => place >= 0);
      if (index !== undefined) indexes.set(column, index);
    }
    if (!layout.required.every((column) => indexes.has(column))) continue;
    // In `domain,example.com` the first cell only looks like a heading.
    const judged = cells.slice(0, CELLS_TO_JUDGE).filter((cell) => !cell.includes(' '));
    if (findValues(judged.join('\n'), { knownSuffixesOnly: true }).length > 0) continue;
    // A title can be a heading too, such as "Indicators" above "Type, Value".
    const isTitle = cells.filter(Boolean).length === 1;
    const below = isTitle ? findHeader(rows.slice(row + 1, MAX_TITLE_ROWS), layout) : null;
    const isWider = below !== null && below.cells.filter(Boolean).length > 1;
    return isWider ? { ...below, row: row + 1 + below.row } : { row, cells, indexes };
  }
  return null;
}

function firstRows(head: FileHead, separator: string): string[][] {
  const options = { to: MAX_TITLE_ROWS, skip_records_with_error: true };
  return parseWhole(head.text, { ...csvOptions(separator), ...options }) as string[][];
}

/** The separator that shows most of the header, or else splits the most rows. */
function chooseSeparator<Column extends string>(head: FileHead, layout: TableLayout<Column>) {
  const tried = SEPARATORS.map((separator) => {
    const rows = firstRows(head, separator);
    const header = findHeader(rows, layout);
    const splitRows = rows.filter((cells) => cells.length > 1).length;
    const score = (header?.indexes.size ?? 0) * MAX_TITLE_ROWS + splitRows;
    return { separator, header, rows, score };
  });
  return tried.reduce((best, each) => (each.score > best.score ? each : best));
}

/** The header of a text file as written, or null. A workbook's cannot be told from its head. */
export function headerOf<Column extends string>(
  head: FileHead,
  layout: TableLayout<Column>,
): string[] | null {
  if (NOT_A_TABLE.test(head.text)) return null;
  return chooseSeparator(head, layout).header?.cells ?? null;
}

/** The first rows of a text file, titles included, for detecting a table that has no header. */
export function headRows<Column extends string>(
  head: FileHead,
  layout: TableLayout<Column>,
): string[][] {
  if (NOT_A_TABLE.test(head.text)) return [];
  return chooseSeparator(head, layout).rows.map((cells) => cells.slice(0, CELLS_TO_JUDGE));
}

export function hasHeader<Column extends string>(
  head: FileHead,
  layout: TableLayout<Column>,
): boolean {
  return headerOf(head, layout) !== null;
}

async function* csvRecords(
  text: AsyncIterable<string>,
  separator: string,
  width: number,
  sink: Pick<Sink, 'warn'>,
): AsyncIterable<string[]> {
  // The parser builds an error for each row that differs in width from the first, which triples
  // its time on a file with a title. So it first gets an empty row of the usual width.
  async function* chunks(): AsyncIterable<string> {
    yield `${Array(width).fill('""').join(separator)}\n`;
    yield* text;
  }
  function onFault(error: CsvError | undefined): undefined {
    if (error?.code !== 'CSV_QUOTE_NOT_CLOSED') throw error;
    const row = parser.info.records;
    sink.warn(`Row ${row} opens a quote that is never closed, so nothing from there on is read.`);
  }
  const faults = { skip_records_with_error: true, on_skip: onFault };
  const parser = parse({ ...csvOptions(separator), ...faults, from: 2 });
  try {
    yield* pipeline(Readable.from(chunks()), parser, () => {});
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UnreadableFile(`Row ${parser.info.records} is not valid CSV: ${error.message}`);
  }
}

async function* dataRows<Column extends string>(
  records: AsyncIterable<string[]> | string[][],
  layout: TableLayout<Column>,
  known: Header<Column> | null,
  sheet = '',
): AsyncIterable<TableRow<Column>> {
  let header = layout.hasPreamble ? null : known;
  let number = 0;
  for await (const cells of records) {
    if (++number <= (header?.row ?? -1) + 1) continue;
    if (layout.hasPreamble) header ??= findHeader([cells], layout);
    const indexes = header?.indexes;
    const isComment = /^#(?:$|[\s#])|^```/.test(cells[0] ?? '');
    const repeatsHeader = header?.cells.every((heading, index) => heading === cells[index]);
    if (isComment || repeatsHeader || cells.every((cell) => cell === '')) continue;
    yield {
      position: `${sheet}row ${number}`,
      cells,
      header: header?.cells ?? null,
      get: (column) => cells[indexes?.get(column) ?? -1] ?? '',
    };
  }
}

/**
 * Streams the rows of a CSV file, or of every sheet of a workbook, as people save them: with any
 * separator, titles above the header, empty rows, `#` comments and a repeated header.
 */
export async function* tableRows<Column extends string>(
  file: FileContent,
  layout: TableLayout<Column>,
  sink: Pick<Sink, 'warn'>,
): AsyncIterable<TableRow<Column>> {
  if (!isWorkbook(file.head)) {
    const { separator, header, rows } = chooseSeparator(file.head, layout);
    const width = rows.at(-1)?.length ?? 1;
    const text = layout.isTyped ? mendQuotes(file.chunks(), separator) : file.chunks();
    yield* dataRows(csvRecords(text, separator, width, sink), layout, header);
    return;
  }
  for (const { name, rows } of await readWorkbook(await file.bytes())) {
    yield* dataRows(rows, layout, findHeader(rows, layout), `${name}, `);
  }
}
