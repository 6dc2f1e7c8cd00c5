export type Cell = string | number | boolean | null | undefined | readonly string[];

// Spreadsheets can trim a cell first, and some take the full-width signs too.
const OPENS_AS_FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const BYTE_ORDER_MARK = '\ufeff';

function writeCell(cell: Cell): string {
  if (cell === null || cell === undefined) return '';
  if (typeof cell === 'number' || typeof cell === 'boolean') return String(cell);
  const text = typeof cell === 'string' ? cell : cell.join('; ');
  const inert = OPENS_AS_FORMULA.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

/** A cell's text without the apostrophe that kept it from opening as a formula. */
export function readCell(cell: string): string {
  return cell.startsWith("'") && OPENS_AS_FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;
}

const writeRow = (row: readonly Cell[]): string => `${row.map(writeCell).join(',')}\r\n`;

/** RFC 4180 CSV in which no cell opens as a formula. The mark makes Excel read it as UTF-8. */
export function* csvPieces(
  header: readonly string[],
  rows: Iterable<readonly Cell[]>,
): Iterable<string> {
  yield BYTE_ORDER_MARK + writeRow(header);
  for (const row of rows) yield writeRow(row);
}

export function toCsv(header: readonly string[], rows: readonly (readonly Cell[])[]): string {
  return [...csvPieces(header, rows)].join('');
}
