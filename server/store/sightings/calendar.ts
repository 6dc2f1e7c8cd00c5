import { DAY_MS, dayNumber } from '#contract/time.ts';
import { type Row, SPAN } from './model.ts';

const places = new Map<number, { month: number; dayBit: number }>();

/** The month of the row that holds a time, and the bit of its day there. */
export function placeOf(time: number): { month: number; dayBit: number } {
  const day = dayNumber(time);
  let place = places.get(day);
  if (!place) {
    const date = new Date(time);
    const month = date.getUTCFullYear() * 12 + date.getUTCMonth();
    place = { month, dayBit: 1 << (date.getUTCDate() - 1) };
    places.set(day, place);
  }
  return place;
}

const starts = new Map<number, number>();

export function startOfMonth(month: number): number {
  let start = starts.get(month);
  if (start === undefined) {
    start = Date.UTC(Math.floor(month / 12), month % 12);
    starts.set(month, start);
  }
  return start;
}

/** The days on which a row was really seen, counted from 1970-01-01. */
export function observedDays({ month, days }: Pick<Row, 'month' | 'days'>): number[] {
  const first = startOfMonth(month) / DAY_MS;
  const observed: number[] = [];
  for (let offset = 0; days >>> offset !== 0; offset++) {
    if (days & (1 << offset)) observed.push(first + offset);
  }
  return observed;
}

/** Exact to the day, and to the millisecond at a row's own first and last time. */
export function seenWithin(row: Row, start = -Infinity, end = Infinity): boolean {
  if (row.lastSeen < start || row.firstSeen > end) return false;
  if (row.month === SPAN || row.firstSeen >= start || row.lastSeen <= end) return true;
  return observedDays(row).some((day) => day >= dayNumber(start) && day <= dayNumber(end));
}
