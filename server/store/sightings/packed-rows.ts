import type { Kind } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import { startOfMonth } from './calendar.ts';
import type { ArrivingRow, Part } from './model.ts';

/**
 * Rows outside the JavaScript heap, at a fifth of the memory and with nothing to collect. `text`
 * holds each row's subject, kind, attribute and value in UTF-8, each ended by a NUL. `numbers`
 * holds the fields below for each row in turn. Both may have room to spare.
 */
export interface PackedRows {
  text: Uint8Array<ArrayBuffer>;
  numbers: Float64Array<ArrayBuffer>;
  /** The number of each row, sorted by their texts. */
  order: Uint32Array<ArrayBuffer>;
  /** The `PART` fields of each day of the rows that were seen on several. */
  parts: Uint32Array<ArrayBuffer>;
}

export const FIELD = {
  textEnd: 0,
  month: 1,
  firstSeen: 2,
  lastSeen: 3,
  count: 4,
  days: 5,
  /** Where its latest part is in `parts`, or 0 if it has none. */
  lastPart: 6,
} as const;
export const NUMBERS_PER_ROW = 7;

/** A row's parts form a chain. Their times are counted from the start of its month. */
export const PART = { previous: 0, firstSeen: 1, lastSeen: 2, count: 3 } as const;
export const NUMBERS_PER_PART = 4;

const TEXTS_PER_ROW = 4;

/** The texts of some rows. Decoding them together is several times faster than one by one. */
function textsOf({ text, numbers }: PackedRows, rows: Uint32Array): string[] {
  const endOf = (row: number): number =>
    row < 0 ? 0 : (numbers[row * NUMBERS_PER_ROW + FIELD.textEnd] ?? 0);
  const length = rows.reduce((sum, row) => sum + endOf(row) - endOf(row - 1), 0);
  const gathered = Buffer.allocUnsafe(length);
  let end = 0;
  for (const row of rows) {
    for (let at = endOf(row - 1), stop = endOf(row); at < stop; at++) {
      gathered[end++] = text[at] ?? 0;
    }
  }
  return gathered.toString().split('\0');
}

function partsOf({ parts }: PackedRows, last: number, month: number): Part[] | null {
  if (last === 0) return null;
  const start = startOfMonth(month);
  const found: Part[] = [];
  for (let at = last; at > 0; at = parts[at + PART.previous] ?? 0) {
    found.push({
      firstSeen: start + (parts[at + PART.firstSeen] ?? 0),
      lastSeen: start + (parts[at + PART.lastSeen] ?? 0),
      count: parts[at + PART.count] ?? 0,
    });
  }
  return found;
}

/** The rows in order and in lots, so that few are on the heap at once. */
export function* unpackRows(
  packed: PackedRows,
  source: number,
  lotSize: number,
): Iterable<ArrivingRow[]> {
  const { numbers, order } = packed;
  for (let first = 0; first < order.length; first += lotSize) {
    const rows = order.subarray(first, first + lotSize);
    const texts = textsOf(packed, rows);
    const lot: ArrivingRow[] = [];
    for (const row of rows) {
      const textAt = lot.length * TEXTS_PER_ROW;
      const at = row * NUMBERS_PER_ROW;
      const month = numbers[at + FIELD.month] ?? 0;
      lot.push({
        subject: texts[textAt] as Key,
        kind: texts[textAt + 1] as Kind,
        attribute: texts[textAt + 2] ?? '',
        value: texts[textAt + 3] as Key,
        source,
        month,
        firstSeen: numbers[at + FIELD.firstSeen] ?? 0,
        lastSeen: numbers[at + FIELD.lastSeen] ?? 0,
        count: numbers[at + FIELD.count] ?? 0,
        days: numbers[at + FIELD.days] ?? 0,
        parts: partsOf(packed, numbers[at + FIELD.lastPart] ?? 0, month),
        before: null,
      });
    }
    yield lot;
  }
}
