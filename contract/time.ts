/** Inside Spoor a time is epoch milliseconds, and a day is a UTC day. */
export const DAY_MS = 86_400_000;
export const HOUR_MS = 3_600_000;
export const MINUTE_MS = 60_000;

const DATE = /([1-9]\d{3})[-/](\d\d)[-/](\d\d)/.source;
const CLOCK = /[T +](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,3})\d*)?)?/.source;
const ZONE = /Z|UTC|GMT|([+-])([01]\d):?([0-5]\d)?(?: [a-z]{3,5})?/.source;
const WRITTEN_TIME = new RegExp(`^${DATE}(?:${CLOCK})?\\s*(?:${ZONE})?$`, 'i');
// A short run of digits is more likely a year or a date, unless it has a log's six decimals.
const EPOCH = /^(?:\d{9,19}(?:\.\d+)?|\d+\.\d{6}|\d\.\d+e\+?\d\d?)$/i;
const YEAR_5138_IN_SECONDS = 1e11;

/** Seconds, milliseconds, microseconds and nanoseconds are told apart by their size. */
function readEpoch(epoch: number): number | null {
  if (!Number.isFinite(epoch) || epoch < 0) return null;
  // Rounding to microseconds first keeps binary fractions from losing a millisecond.
  if (epoch < YEAR_5138_IN_SECONDS) return Math.floor(Math.round(epoch * 1e6) / 1000);
  let time = epoch;
  while (time >= YEAR_5138_IN_SECONDS * 1000) time /= 1000;
  return Math.floor(time);
}

/**
 * Reads an epoch, or a year-first date with optional time and zone. No zone means UTC, never the
 * machine's own. Anything else, and a date that does not exist, gives null.
 */
export function readTime(input: unknown): number | null {
  if (typeof input === 'number') return readEpoch(input);
  if (typeof input !== 'string') return null;
  const text = input.trim();
  const parts = WRITTEN_TIME.exec(text);
  if (!parts) return EPOCH.test(text) ? readEpoch(Number(text)) : null;

  const [, year, month, day, hour = 0, minute = 0, second = 0, fraction = '', sign] = parts;
  const monthIndex = Number(month) - 1;
  const midnight = Date.UTC(Number(year), monthIndex, Number(day));
  const dayExists = Number(day) >= 1 && midnight < Date.UTC(Number(year), monthIndex + 1, 1);
  const clockExists = Number(hour) < 24 && Number(minute) < 60 && Number(second) <= 60;
  if (monthIndex < 0 || monthIndex > 11 || !dayExists || !clockExists) return null;

  const zone = (Number(parts[9] ?? 0) * 60 + Number(parts[10] ?? 0)) * (sign === '-' ? -1 : 1);
  const minutes = Number(hour) * 60 + Number(minute) - zone;
  return midnight + (minutes * 60 + Number(second)) * 1000 + Number(fraction.padEnd(3, '0'));
}

export function startOfMonth(time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth());
}

/** `2026-03-04T17:20:00.000Z` */
export function toIsoTime(time: number): string {
  return new Date(time).toISOString();
}

const pad = (number: number): string => (number < 10 ? `0${number}` : `${number}`);

/** `2026-03-04 17:20:00` */
export function toPlainTime(time: number): string {
  // A reply holds thousands, and `toISOString` takes five times as long.
  const date = new Date(time);
  const day = `${date.getUTCFullYear()}-${pad(date.getUTCMonth() + 1)}-${pad(date.getUTCDate())}`;
  return `${day} ${pad(date.getUTCHours())}:${pad(date.getUTCMinutes())}:${pad(date.getUTCSeconds())}`;
}

/** `2026-03-04` */
export function toDay(time: number): string {
  return toIsoTime(time).slice(0, 10);
}

/** A day allows for any time zone. A record dated later than this comes from a wrong clock. */
export function latestCredibleTime(now: number): number {
  return now + DAY_MS;
}

/** Days since 1970-01-01. */
export function dayNumber(time: number): number {
  return Math.floor(time / DAY_MS);
}

export function earliest(times: (number | null)[]): number | null {
  const known = times.filter((time) => time !== null);
  return known.length > 0 ? Math.min(...known) : null;
}

export function latest(times: (number | null)[]): number | null {
  const known = times.filter((time) => time !== null);
  return known.length > 0 ? Math.max(...known) : null;
}

const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(
    ' ',
  );

/** Such as "March 2015". */
export function toMonthName(time: number): string {
  const date = new Date(time);
  return `${MONTH_NAMES[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}
