export interface Cell {
  text: string;
  /** Empty where the table has no header. */
  column: string;
}

const FENCE = /^\|={3,}$/;
const RULE = /^\|?(?: *:?-{2,}:? *\|)+(?: *:?-{2,}:? *)?$/;
const MAX_COLUMN_WORDS = 8;

function splitCells(line: string): string[] {
  const cells = line.replace(/^\|/, '').split('|');
  return cells.map((cell) => cell.trim());
}

/** Follows the tables in Markdown, AsciiDoc or a web page's text, so that each cell has its column. */
export class TextTable {
  private header: string[] = [];
  private lastRow: string[] = [];
  /** In AsciiDoc a row may run over several lines, so its cells have to be counted. */
  private isFenced = false;
  private cellsRead = 0;
  /** The last line went on with the row of the line before it. */
  continuesRow = false;

  /** Null if the line is no part of a table. A header or a rule has no cells. */
  read(line: string, hasValues: () => boolean): Cell[] | null {
    if (FENCE.test(line)) {
      this.reset(!this.isFenced);
      return [];
    }
    if (!line.includes('|')) {
      if (line !== '' && !this.isFenced && this.lastRow.length > 0) this.reset(false);
      return null;
    }
    if (line.length < 1000 && RULE.test(line)) {
      this.header = this.lastRow;
      return [];
    }

    const cells = splitCells(line);
    if (cells.at(-1) === '' && !this.fillsRow(cells)) cells.pop();
    const isFirst = this.lastRow.length === 0;
    this.lastRow = cells;
    const areNames = cells.every((cell) => cell.split(' ').length <= MAX_COLUMN_WORDS);
    if (isFirst && cells.length > 1 && areNames && !hasValues()) {
      this.header = cells;
      return [];
    }

    const width = this.header.length;
    const offset = this.isFenced && cells.length < width ? this.cellsRead % width : 0;
    this.cellsRead = offset + cells.length;
    this.continuesRow = offset > 0;
    return cells.map((text, index) => ({ text, column: this.header[offset + index] ?? '' }));
  }

  /** AsciiDoc has no closing bar, so a bar at the end of a line opens an empty cell. */
  private fillsRow(cells: string[]): boolean {
    return this.isFenced && cells.length <= this.header.length;
  }

  private reset(isFenced: boolean): void {
    this.isFenced = isFenced;
    this.header = [];
    this.lastRow = [];
    this.cellsRead = 0;
  }
}
