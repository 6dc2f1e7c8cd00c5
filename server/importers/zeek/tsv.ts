import { requireTime } from '#server/importers/json.ts';
import { Rejection } from '#server/records/sink.ts';
import type { ZeekRow } from './log.ts';

/** `zeek-cut -m` writes the field names alone, with no `#fields`. */
const BARE_FIELDS = /^ts\t[a-z_]/;

export function isTsvHeader(line: string): boolean {
  return line.startsWith('#') || BARE_FIELDS.test(line);
}

/** A run of `\xNN` is the bytes of UTF-8 text. */
function unescape(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/\\\\|(?:\\x[0-9a-f]{2})+/gi, (escape) =>
    escape === '\\\\' ? '\\' : Buffer.from(escape.replace(/\\x/gi, ''), 'hex').toString(),
  );
}

/** Follows the headers of a TSV log, of which joined files have several, and holds its latest row. */
export class TsvRow implements ZeekRow {
  path: string | null = null;
  private nextPath: string | null = null;
  private separator = '\t';
  private setSeparator = ',';
  private emptyField = '(empty)';
  private unsetField = '-';
  private fields: string[] = [];
  /** Filled as fields are asked for; -1 where the log has none of that name. */
  private readonly columns = new Map<string, number>();
  private line = '';
  /** Where each cell of the line starts, and where one more would. Most cells are never read. */
  private readonly starts: number[] = [0];
  private hasEscapes = false;

  readHeader(line: string): void {
    const separator = /^#separator\s(.+)$/.exec(line)?.[1];
    if (separator) this.separator = unescape(separator.trim() || separator);

    const [name, ...values] = line.split(this.separator);
    const value = unescape(values.join(this.separator).trim());
    if (name === '#set_separator') this.setSeparator = value || this.setSeparator;
    else if (name === '#empty_field') this.emptyField = value;
    else if (name === '#unset_field') this.unsetField = value;
    else if (name === '#path') this.nextPath = value;
    else if (name === '#fields') this.startTable(values);
    else if (name === 'ts') this.startTable([name, ...values]);
  }

  readRow(line: string): void {
    if (this.fields.length === 0) throw new Rejection('no #fields header comes before this row');
    // Copying a log from a terminal pads its lines with spaces.
    this.line = line.endsWith(' ') ? line.trimEnd() : line;
    this.hasEscapes = line.includes('\\');

    const cells = this.findCells();
    if (cells === this.fields.length) return;
    throw new Rejection(`${cells} fields, where the header has ${this.fields.length}`);
  }

  has(field: string): boolean {
    return this.column(field) >= 0;
  }

  text(field: string): string | null {
    const cell = this.cell(field);
    return cell !== null && this.hasEscapes ? unescape(cell) : cell;
  }

  list(field: string): string[] {
    const cell = this.cell(field);
    if (cell === null) return [];
    const items = cell.includes(this.setSeparator) ? cell.split(this.setSeparator) : [cell];
    return items.filter((item) => this.isSet(item)).map(unescape);
  }

  time(): number {
    return requireTime(this.cell('ts'), 'ts');
  }

  /** Returns how many there are. */
  private findCells(): number {
    const { line, separator, starts } = this;
    let cells = 1;
    for (let at = line.indexOf(separator); at >= 0; at = line.indexOf(separator, at)) {
      starts[cells++] = at += separator.length;
    }
    starts[cells] = line.length + separator.length;
    return cells;
  }

  private startTable(fields: string[]): void {
    this.fields = fields.map((field) => field.trim().replaceAll('.', '_'));
    this.columns.clear();
    this.path = this.nextPath;
    this.nextPath = null;
  }

  private column(field: string): number {
    let column = this.columns.get(field);
    if (column === undefined) {
      column = this.fields.indexOf(field.replaceAll('.', '_'));
      this.columns.set(field, column);
    }
    return column;
  }

  private isSet(cell: string): boolean {
    return cell !== '' && cell !== this.unsetField && cell !== this.emptyField;
  }

  private cell(field: string): string | null {
    const column = this.column(field);
    if (column < 0) return null;
    const end = (this.starts[column + 1] ?? 0) - this.separator.length;
    const cell = this.line.slice(this.starts[column], end);
    return this.isSet(cell) ? cell : null;
  }
}
