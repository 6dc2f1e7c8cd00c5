import type { Key } from './keys.ts';
import type { Kind, Row } from './model.ts';

/**
 * Rows outside the JavaScript heap, at a fifth of the memory and with nothing to collect. `text`
 * holds each row's subject, kind, attribute and value in UTF-8, each ended by a NUL. `numbers`
 * holds the fields below for each row in turn.
 */
export interface PackedRows {
  text: Uint8Array<ArrayBuffer>;
  numbers: Float64Array<ArrayBuffer>;
}

export const FIELD = {
  textEnd: 0,
  month: 1,
  firstSeen: 2,
  lastSeen: 3,
  count: 4,
  days: 5,
} as const;
export const NUMBERS_PER_ROW = 6;

const TEXTS_PER_ROW = 4;

/** The rows in lots, so that few are on the heap at once. */
export function* unpackRows(
  { text, numbers }: PackedRows,
  source: number,
  lotSize: number,
): Iterable<Row[]> {
  const bytes = Buffer.from(text.buffer, text.byteOffset, text.length);
  const field = (row: number, offset: number): number =>
    numbers[row * NUMBERS_PER_ROW + offset] ?? 0;
  const rowCount = numbers.length / NUMBERS_PER_ROW;

  for (let first = 0; first < rowCount; first += lotSize) {
    const end = Math.min(first + lotSize, rowCount);
    const start = first === 0 ? 0 : field(first - 1, FIELD.textEnd);
    const texts = bytes.toString('utf8', start, field(end - 1, FIELD.textEnd)).split('\0');
    const lot: Row[] = [];
    for (let row = first, at = 0; row < end; row++, at += TEXTS_PER_ROW) {
      lot.push({
        subject: texts[at] as Key,
        kind: texts[at + 1] as Kind,
        attribute: texts[at + 2] ?? '',
        value: texts[at + 3] as Key,
        source,
        month: field(row, FIELD.month),
        firstSeen: field(row, FIELD.firstSeen),
        lastSeen: field(row, FIELD.lastSeen),
        count: field(row, FIELD.count),
        days: field(row, FIELD.days),
      });
    }
    yield lot;
  }
}
