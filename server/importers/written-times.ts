/** A time as a log writes it. Which parts it has depends on its form. */
export type WrittenTime = Partial<
  Record<
    | 'epoch'
    | 'year'
    | 'month'
    | 'day'
    // Day and month, in an order that the text does not give.
    | 'first'
    | 'second'
    | 'hour'
    | 'minute'
    | 'seconds'
    | 'half'
    | 'zone'
    | 'lateYear',
    string
  >
>;

const MONTH = '(?<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';
const DAY = String.raw`(?<day>\d\d?)`;
const YEAR = String.raw`(?<year>\d{4})`;
const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const CLOCK =
  String.raw`(?<hour>\d\d?)[:.](?<minute>\d\d)(?:[:.](?<seconds>\d\d(?:[.,]\d+)?))?` +
  String.raw`(?:\s?(?<half>[ap])\.?\s?m\b\.?)?` +
  String.raw`(?: ?(?<zone>(?:utc|gmt)?[+-]\d\d(?::?\d\d)?|z|utc|gmt)(?![\w.-]))?`;
/** Syslog's priority and version, or a bracket. */
const OPENING = String.raw`^(?:<\d+>(?:1 )?)?\[?`;

const FORMS = [
  String.raw`${WEEKDAY}${MONTH} +${DAY},? (?:${YEAR},? (?:@ )?)?${CLOCK}(?: (?<lateYear>20\d\d)(?= |$))?`,
  String.raw`(?<epoch>\d{9,19}(?:\.\d+)?)(?![\w.])`,
  String.raw`${YEAR}[-/.]?(?<month>\d\d?)[-/.]?${DAY}(?:t|,? +)${CLOCK}`,
  String.raw`${WEEKDAY}${DAY}[-/ ]${MONTH}[-/ ]${YEAR}(?::|,? )${CLOCK}`,
  String.raw`${DAY}\. ?(?<month>\d\d?)\. ?(?<year>\d{4}|\d\d),? +${CLOCK}`,
  String.raw`(?<first>\d\d?)[-/](?<second>\d\d?)[-/](?<year>\d{4}|\d\d)(?::|,? +)${CLOCK}`,
].map((form) => new RegExp(OPENING + form, 'i'));

/** The time that a text starts with, and what follows it. */
export function splitTime(text: string): { written: WrittenTime; rest: string } | null {
  for (const form of FORMS) {
    const match = form.exec(text);
    if (match?.groups) return { written: match.groups, rest: text.slice(match[0].length) };
  }
  return null;
}
