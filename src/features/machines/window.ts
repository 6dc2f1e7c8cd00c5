import { DAY_MS, readTime, toDay, toIsoTime } from '#contract/time.ts';
import { type TimeRange, useTimeRange } from '#src/entity/lookup/time-range.ts';

const SECOND_MS = 1000;

/** The page's time range in milliseconds. Its end covers the whole day or second that it names. */
export function useWindow(): { start?: number; end?: number } {
  const [range] = useTimeRange();
  const [start, end] = [readTime(range.start), readTime(range.end)];
  const length = range.end?.includes(':') ? SECOND_MS : DAY_MS;
  return { start: start ?? undefined, end: end === null ? undefined : end + length - 1 };
}

/** From `start` up to, but without, `before`. Whole days are written as days. */
export function rangeBetween(start: number, before: number): TimeRange {
  if (start % DAY_MS === 0 && before % DAY_MS === 0) {
    return { start: toDay(start), end: toDay(before - 1) };
  }
  const toSecond = (time: number): string => toIsoTime(time - (time % SECOND_MS));
  return { start: toSecond(start), end: toSecond(before - 1) };
}

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** `minute` or `15 seconds`, to follow "every". */
export function describeLength(seconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => seconds >= each * 0.95) ?? ['second', 1];
  const count = Number((seconds / size).toPrecision(seconds / size < 10 ? 2 : 3));
  const rounded = count >= 10 ? Math.round(count) : count;
  return rounded === 1 ? unit : `${rounded} ${unit}s`;
}
