import type { Fact } from '#server/records/fact.ts';
import { startOfMonth } from '#server/store/sightings/calendar.ts';
import { SPAN } from '#server/store/sightings/model.ts';
import { FIELD, NUMBERS_PER_ROW, type PackedRows } from '#server/store/sightings/packed-rows.ts';
import { DayParts } from './day-parts.ts';
import { orderRows } from './row-order.ts';

const FIRST_CAPACITY = 256;
/** Pages that are never written cost nothing, while each outgrown buffer lingers until collected. */
const GROWTH = 16;
const BYTES_PER_ROW = 80;
const MOST_BYTES_PER_CHARACTER = 3;
const FNV_PRIME = 0x01000193;

/**
 * Merges equal sightings before they are written: a hash table over packed rows. A `Map` of
 * strings does the same in fewer lines, but collecting its garbage took a fifth of an import.
 */
export class RowTable {
  size = 0;

  private bytesUsed = 0;
  private readonly parts = new DayParts();
  private text = Buffer.alloc(FIRST_CAPACITY * BYTES_PER_ROW);
  private numbers = new Float64Array(FIRST_CAPACITY * NUMBERS_PER_ROW);
  /** Pairs of a hash and its row's number plus one. At most half of them are in use. */
  private slots = new Int32Array(FIRST_CAPACITY * 4);
  /** Of the fact being added, whose text stands after the last row's until it proves new. */
  private hash = 0;
  private end = 0;

  /** The memory that `take` would give away. */
  get bytes(): number {
    const ofNumbers = this.size * NUMBERS_PER_ROW * Float64Array.BYTES_PER_ELEMENT;
    return this.bytesUsed + ofNumbers + this.parts.bytes;
  }

  /** Counts add up, except in a span, where the largest wins. */
  add(fact: Fact, month: number, first: number, last: number, count: number, days: number): void {
    const at = this.findOrAppend(fact, month) * NUMBERS_PER_ROW;
    const { numbers } = this;
    const held = numbers[at + FIELD.count] ?? 0;
    const heldDays = numbers[at + FIELD.days] ?? 0;
    if (heldDays !== 0 && heldDays !== days) this.addPart(at, month, first, count);
    numbers[at + FIELD.firstSeen] = Math.min(numbers[at + FIELD.firstSeen] ?? first, first);
    numbers[at + FIELD.lastSeen] = Math.max(numbers[at + FIELD.lastSeen] ?? last, last);
    numbers[at + FIELD.count] = month === SPAN ? Math.max(held, count) : held + count;
    numbers[at + FIELD.days] = heldDays | days;
  }

  /** Empties the table. The rows come with their order, so that the writer walks its index once. */
  take(): PackedRows {
    const { text, numbers } = this;
    const starts = new Uint32Array(this.size + 1).map((_, row) => this.startOf(row));
    this.text = Buffer.alloc(FIRST_CAPACITY * BYTES_PER_ROW);
    this.numbers = new Float64Array(FIRST_CAPACITY * NUMBERS_PER_ROW);
    this.size = this.bytesUsed = 0;
    this.slots.fill(0);
    return { text, numbers, order: orderRows(text, starts), parts: this.parts.take() };
  }

  /** On a row's second day, what it holds so far becomes its first part. */
  private addPart(at: number, month: number, time: number, count: number): void {
    const { numbers, parts } = this;
    const start = startOfMonth(month);
    const last =
      numbers[at + FIELD.lastPart] ||
      parts.add(
        0,
        (numbers[at + FIELD.firstSeen] ?? 0) - start,
        (numbers[at + FIELD.lastSeen] ?? 0) - start,
        numbers[at + FIELD.count] ?? 0,
      );
    numbers[at + FIELD.lastPart] = parts.add(last, time - start, time - start, count);
  }

  private startOf(row: number): number {
    return row === 0 ? 0 : (this.numbers[(row - 1) * NUMBERS_PER_ROW + FIELD.textEnd] ?? 0);
  }

  private findOrAppend({ subject, kind, attribute, value }: Fact, month: number): number {
    this.makeRoom(subject.length + kind.length + attribute.length + value.length);
    this.hash = month;
    this.end = this.bytesUsed;
    this.appendText(subject);
    this.appendText(kind);
    this.appendText(attribute);
    this.appendText(value);

    const { slots, hash } = this;
    let slot = firstSlot(slots, hash);
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & (slots.length - 1)) {
      const row = (slots[slot + 1] ?? 0) - 1;
      if (slots[slot] === hash && this.isBeingAdded(row, month)) return row;
    }
    const at = this.size * NUMBERS_PER_ROW;
    this.numbers[at + FIELD.textEnd] = this.end;
    this.numbers[at + FIELD.month] = month;
    this.numbers[at + FIELD.firstSeen] = Infinity;
    this.bytesUsed = this.end;
    slots[slot] = hash;
    slots[slot + 1] = ++this.size;
    return this.size - 1;
  }

  private appendText(part: string): void {
    const { text } = this;
    let { hash, end } = this;
    let seen = 0;
    for (let index = 0; index < part.length; index++) {
      const code = part.charCodeAt(index);
      text[end++] = code;
      hash = Math.imul(hash ^ code, FNV_PRIME);
      seen |= code;
    }
    const isAscii = seen < 0x80;
    if (!isAscii) end = this.end + text.write(part, this.end);
    text[end] = 0;
    this.end = end + 1;
    this.hash = hash;
  }

  private isBeingAdded(row: number, month: number): boolean {
    if (this.numbers[row * NUMBERS_PER_ROW + FIELD.month] !== month) return false;
    const { text, end } = this;
    for (let held = this.startOf(row), added = this.bytesUsed; added < end; held++, added++) {
      if (text[held] !== text[added]) return false;
    }
    return true;
  }

  private makeRoom(characters: number): void {
    const needed = this.bytesUsed + characters * MOST_BYTES_PER_CHARACTER + BYTES_PER_ROW;
    if (needed > this.text.length) {
      const text = Buffer.alloc(Math.max(needed, this.text.length * GROWTH));
      this.text.copy(text, 0, 0, this.bytesUsed);
      this.text = text;
    }
    if (this.size * NUMBERS_PER_ROW === this.numbers.length) {
      const numbers = new Float64Array(this.numbers.length * GROWTH);
      numbers.set(this.numbers);
      this.numbers = numbers;
    }
    if (this.size * 4 === this.slots.length) this.slots = doubled(this.slots);
  }
}

function firstSlot(slots: Int32Array, hash: number): number {
  return ((hash ^ (hash >>> 15)) << 1) & (slots.length - 1);
}

function doubled(slots: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(slots.length * 2);
  for (let from = 0; from < slots.length; from += 2) {
    if (slots[from + 1] === 0) continue;
    let slot = firstSlot(larger, slots[from] ?? 0);
    while (larger[slot + 1] !== 0) slot = (slot + 2) % larger.length;
    larger[slot] = slots[from] ?? 0;
    larger[slot + 1] = slots[from + 1] ?? 0;
  }
  return larger;
}
