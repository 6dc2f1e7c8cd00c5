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

/** `Number` is slow on texts that were just cut from a line. */
function readDigits(digits = ''): number {
  let number = 0;
  for (let at = 0; at < digits.length; at++) number = number * 10 + digits.charCodeAt(at) - 48;
  return number;
}

/** The lines of a log share their month. */
let lastMonth = { year: 0, month: 0, start: 0, end: 0 };

function spanOfMonth(year: number, month: number): { start: number; end: number } {
  if (year !== lastMonth.year || month !== lastMonth.month) {
    lastMonth = { year, month, start: Date.UTC(year, month - 1), end: Date.UTC(year, month) };
  }
  return lastMonth;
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

  const [month, day] = [readDigits(parts[2]), readDigits(parts[3])];
  const { start, end } = spanOfMonth(readDigits(parts[1]), month);
  const midnight = start + (day - 1) * DAY_MS;
  if (month < 1 || month > 12 || day < 1 || midnight >= end) return null;

  const [hour, minute, second] = [readDigits(parts[4]), readDigits(parts[5]), readDigits(parts[6])];
  if (hour >= 24 || minute >= 60 || second > 60) return null;

  const zone = (readDigits(parts[9]) * 60 + readDigits(parts[10])) * (parts[8] === '-' ? -1 : 1);
  const milliseconds = readDigits(parts[7]?.padEnd(3, '0'));
  return midnight + ((hour * 60 + minute - zone) * 60 + second) * 1000 + milliseconds;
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
