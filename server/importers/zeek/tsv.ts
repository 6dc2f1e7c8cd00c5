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
  private cells: string[] = [];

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
    this.cells = (line.endsWith(' ') ? line.trimEnd() : line).split(this.separator);
    if (this.cells.length === this.fields.length) return;
    throw new Rejection(`${this.cells.length} fields, where the header has ${this.fields.length}`);
  }

  has(field: string): boolean {
    return this.column(field) >= 0;
  }

  text(field: string): string | null {
    const cell = this.cell(field);
    return cell === null ? null : unescape(cell);
  }

  list(field: string): string[] {
    const items = this.cell(field)?.split(this.setSeparator) ?? [];
    return items.filter((item) => this.isSet(item)).map(unescape);
  }

  time(): number {
    return requireTime(this.cell('ts'), 'ts');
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
    const cell = column < 0 ? undefined : this.cells[column];
    return cell !== undefined && this.isSet(cell) ? cell : null;
  }
}
