import { DAY_MS, dayNumber, toDay } from '#contract/time.ts';

/** Both ends are UTC days, as `YYYY-MM-DD`, and both are included. */
export interface DaySpan {
  from: string;
  to: string;
}

export const dayIndex = (day: string): number => dayNumber(Date.parse(day));
export const dayName = (index: number): string => toDay(index * DAY_MS);

/** Monday is 0. Day 0, the first of January 1970, was a Thursday. */
export const weekday = (index: number): number => (((index + 3) % 7) + 7) % 7;

/** The Monday of each of `count` weeks, the last of which holds `lastDay`. */
export function weeksUpTo(lastDay: number, count: number): number[] {
  const lastMonday = lastDay - weekday(lastDay);
  return Array.from({ length: count }, (_, week) => lastMonday - (count - 1 - week) * 7);
}

const monthName = new Intl.DateTimeFormat('en', { month: 'short', timeZone: 'UTC' });

/** The name of the month whose first Monday this is, if it is one. */
export function monthLabel(monday: number): string | null {
  const date = new Date(monday * DAY_MS);
  return date.getUTCDate() <= 7 ? monthName.format(date) : null;
}

/** From 1 to 4. Logarithmic, so that one busy day does not wash the others out. */
export function intensity(count: number, highest: number): number {
  return Math.max(1, Math.ceil((4 * Math.log1p(count)) / Math.log1p(highest)));
}
