import { DAY_MS } from '#contract/time.ts';
import { NUMBERS_PER_PART, PART } from '#server/store/sightings/packed-rows.ts';

const FIRST_CAPACITY = 256;
const GROWTH = 16;
const MOST_COUNTED = 2 ** 32 - 1;

/** What a batch saw on each day of the rows that it saw on several, so that a day can be undone. */
export class DayParts {
  private numbers = new Uint32Array(FIRST_CAPACITY * NUMBERS_PER_PART);
  /** The first place stays empty, so that 0 can end a chain. */
  private end = NUMBERS_PER_PART;

  get bytes(): number {
    return this.end * Uint32Array.BYTES_PER_ELEMENT;
  }

  /** Adds to the chain that ends at `at`, and returns where it ends now. Times are in the month. */
  add(at: number, first: number, last: number, count: number): number {
    const { numbers } = this;
    const heldFirst = numbers[at + PART.firstSeen] ?? 0;
    const sum = (numbers[at + PART.count] ?? 0) + count;
    const isSameDay = Math.floor(heldFirst / DAY_MS) === Math.floor(first / DAY_MS);
    if (at === 0 || !isSameDay) return this.append(at, first, last, count);

    numbers[at + PART.firstSeen] = Math.min(heldFirst, first);
    numbers[at + PART.lastSeen] = Math.max(numbers[at + PART.lastSeen] ?? 0, last);
    numbers[at + PART.count] = Math.min(sum, MOST_COUNTED);
    return at;
  }

  take(): Uint32Array<ArrayBuffer> {
    const { numbers } = this;
    this.numbers = new Uint32Array(FIRST_CAPACITY * NUMBERS_PER_PART);
    this.end = NUMBERS_PER_PART;
    return numbers;
  }

  private append(previous: number, first: number, last: number, count: number): number {
    if (this.end === this.numbers.length) {
      const larger = new Uint32Array(this.end * GROWTH);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    const { numbers, end } = this;
    numbers[end + PART.previous] = previous;
    numbers[end + PART.firstSeen] = first;
    numbers[end + PART.lastSeen] = last;
    numbers[end + PART.count] = Math.min(count, MOST_COUNTED);
    this.end += NUMBERS_PER_PART;
    return end;
  }
}
