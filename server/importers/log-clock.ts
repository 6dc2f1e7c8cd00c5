import type { DateOrder } from '#contract/terms/log-reading.ts';
import { DAY_MS, latestCredibleTime, MINUTE_MS, readTime } from '#contract/time.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import type { FileContent, FileHead, Reading } from './importer.ts';
import { findDate } from './intel/describe/written-dates.ts';
import { wallClockOf } from './time-zones.ts';
import { splitTime, type WrittenTime } from './written-times.ts';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
/** A file may be named for the first day of the month that it covers. */
const COVERED_AFTER_NAME_MS = 32 * DAY_MS;
/** Threads write their lines slightly out of order. */
const DISORDER_MS = 2 * MINUTE_MS;
const YEARS_TO_A_LEAP_DAY = 8;
const SLASHED_DATE = /(?<![\d/-])(\d\d?)[/-](\d\d?)[/-](?:\d{4}|\d\d)[ ,;:"\t]+\d\d?[:.]\d\d/g;

const pad = (number: number | string): string => String(number).padStart(2, '0');

/** The order that a file's dates prove, by a day past the 12th. */
export async function findDateOrder(file: FileContent): Promise<DateOrder | undefined> {
  if (file.head.text.search(SLASHED_DATE) < 0) return undefined;
  for await (const chunk of file.chunks()) {
    // A piece may begin inside a date.
    for (const [, first, second] of chunk.slice(chunk.indexOf('\n') + 1).matchAll(SLASHED_DATE)) {
      if (Number(first) > 12) return 'day-first';
      if (Number(second) > 12) return 'month-first';
    }
  }
  return undefined;
}

/** What the clock showed, read as UTC. Null if there is no such day or hour. */
function shownTime(written: WrittenTime, year: number, month = '', day = ''): number | null {
  const { hour = '', minute, seconds = '00', half } = written;
  const monthNumber = Number(month) || MONTHS.indexOf(month.toLowerCase()) + 1;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  return readTime(`${year}-${pad(monthNumber)}-${pad(day)} ${hours}:${minute}:${seconds}`);
}

function offsetOf(zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  return (Number(hours) * 60 + Number(minutes)) * MINUTE_MS * (sign === '-' ? -1 : 1);
}

/** Reads the times of one log, and warns of all that it has to assume. */
export class LogClock {
  private readonly inZone: (shown: number) => number[];
  /** No line of the file can be later. */
  private readonly latest: number;
  private previous = 0;

  constructor(
    private readonly sink: Pick<Sink, 'warn'>,
    head: Pick<FileHead, 'name'>,
    private readonly reading: Reading,
  ) {
    this.inZone = wallClockOf(reading.timeZone ?? 'UTC');
    const named = findDate(head.name.split(/[\\/]/).at(-1) ?? '');
    this.latest = Math.min(
      latestCredibleTime(Math.min(reading.now, reading.modified ?? Infinity)),
      named ? named.time + COVERED_AFTER_NAME_MS : Infinity,
    );
  }

  /** The time that a line starts with. Some servers can be told to log none. */
  ofLine(line: string): number {
    const found = splitTime(line);
    if (found) return this.resolve(found.written, line);
    if (/\d\d:\d\d:\d\d /.test(line.slice(0, 40))) throw notATime(line);
    this.sink.warn('Lines with no time are dated by their import.');
    return this.reading.now;
  }

  /** A text that is a time and nothing else. An abbreviation such as CST names several zones. */
  ofValue(text: string): number {
    const found = splitTime(text);
    if (!found || !/^\]?(?: \(?[A-Z]{2,5}\)?)?$/.test(found.rest)) throw notATime(text);
    return this.resolve(found.written, text);
  }

  private resolve(written: WrittenTime, text: string): number {
    const shown = written.epoch ? readTime(written.epoch) : this.withDate(written);
    if (!shown) throw notATime(text);
    if (written.epoch) return shown;
    if (written.zone) return shown - offsetOf(written.zone);

    const { timeZone } = this.reading;
    this.sink.warn(
      timeZone
        ? `The log names no time zone. Its times were read as ${timeZone}, the source’s zone.`
        : 'The log names no time zone, so UTC was assumed. If that is wrong, set the source’s time zone.',
    );
    const times = this.inZone(shown);
    this.previous = times.find((time) => time >= this.previous - DISORDER_MS) ?? times[0] ?? shown;
    return this.previous;
  }

  private withDate(written: WrittenTime): number | null {
    const digits = written.year ?? written.lateYear;
    if (!digits) return this.withLatestYear(written);
    const year = Number(digits.padStart(4, '20'));
    if (written.first) return this.withDateOrder(written, year);
    return shownTime(written, year, written.month, written.day);
  }

  private withLatestYear(written: WrittenTime): number | null {
    const lastYear = new Date(this.latest).getUTCFullYear();
    for (let year = lastYear; year >= lastYear - YEARS_TO_A_LEAP_DAY; year--) {
      const shown = shownTime(written, year, written.month, written.day);
      if (shown === null || shown > this.latest) continue;
      this.sink.warn(
        `The log names no year, so ${year} was assumed. For an older log, put its date in the file’s name.`,
      );
      return shown;
    }
    return null;
  }

  private withDateOrder(written: WrittenTime, year: number): number | null {
    const { first, second, half } = written;
    const dayFirst = shownTime(written, year, second, first);
    const monthFirst = shownTime(written, year, first, second);
    if (dayFirst === null || monthFirst === null || dayFirst === monthFirst) {
      return dayFirst ?? monthFirst;
    }

    let order = this.reading.dateOrder;
    if (!order) {
      const [isDayPast, isMonthPast] = [dayFirst <= this.latest, monthFirst <= this.latest];
      // A twelve-hour clock mostly comes with American dates.
      const isMonthFirst = isDayPast === isMonthPast ? half !== undefined : isMonthPast;
      order = isMonthFirst ? 'month-first' : 'day-first';
      this.sink.warn(
        `The dates do not show whether the day or the month comes first, so ${order} was assumed. If that is wrong, set the source’s date order.`,
      );
    }
    return order === 'day-first' ? dayFirst : monthFirst;
  }
}

function notATime(text: string): Rejection {
  return new Rejection(`the time cannot be read: "${text.slice(0, 40)}"`);
}
