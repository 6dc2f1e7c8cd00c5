import { DAY_MS, MINUTE_MS } from '#contract/time.ts';

/** Clocks change only on a quarter of an hour. */
const STEP_MS = 15 * MINUTE_MS;
const MOST_REMEMBERED = 50_000;
const OFFSET = /GMT([+-])(\d\d):(\d\d)/;

/**
 * Returns a function from what a clock in the zone shows, read as UTC, to the times at which it
 * does. There are two in the hour that repeats when summer time ends, the earlier one first.
 */
export function wallClockOf(timeZone: string): (shown: number) => number[] {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  const remembered = new Map<number, number[]>();

  function offsetAt(time: number): number {
    const [, sign, hours = 0, minutes = 0] = OFFSET.exec(format.format(time)) ?? [];
    return (Number(hours) * 60 + Number(minutes)) * MINUTE_MS * (sign === '-' ? -1 : 1);
  }

  function offsetsFor(shown: number): number[] {
    const before = offsetAt(shown - DAY_MS);
    const nearby = [...new Set([before, offsetAt(shown + DAY_MS)])];
    const fitting = nearby.filter((offset) => offsetAt(shown - offset) === offset);
    // A clock that shows the skipped hour has not been put forward yet.
    return fitting.length > 0 ? fitting : [before];
  }

  return (shown) => {
    const step = Math.floor(shown / STEP_MS);
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    const offsets = remembered.get(step) ?? offsetsFor(step * STEP_MS);
    remembered.set(step, offsets);
    return offsets.map((offset) => shown - offset);
  };
}
