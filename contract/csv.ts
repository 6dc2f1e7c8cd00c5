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

/** RFC 4180 CSV in which no cell opens as a formula. The mark makes Excel read it as UTF-8. */
export function toCsv(header: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const lines = [header, ...rows].map((row) => `${row.map(writeCell).join(',')}\r\n`);
  return BYTE_ORDER_MARK + lines.join('');
}
