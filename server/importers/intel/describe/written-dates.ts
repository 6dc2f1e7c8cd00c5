import type { DatePrecision } from '#contract/terms/intel.ts';

export interface WrittenDate {
  time: number;
  precision: DatePrecision;
  /** The text without the date. */
  rest: string;
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const YEAR = String.raw`(?<![\p{L}\d]|CVE-)(?<year>199\d|20\d\d)`;
const MONTH = '(?<month>0[1-9]|1[0-2])';
const DAY = String.raw`(?<day>0[1-9]|[12]\d|3[01])`;
const NAMED_DAY = String.raw`(?<!\d)(?<day>[0-3]?\d)(?:st|nd|rd|th)?`;
const NAMED_MONTH =
  String.raw`(?<!\p{L})(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|` +
  String.raw`aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`;

/** Whole dates come first. `03/04/2021` is none of them, since its order is in doubt. */
const FORMS = [
  `${YEAR}(?<mark>[-_./]?)${MONTH}\\k<mark>${DAY}`,
  `${NAMED_MONTH}[ _-]${NAMED_DAY},?[ _-]${YEAR}`,
  `${NAMED_DAY}[ _-]${NAMED_MONTH},?[ _-]${YEAR}`,
  `(?<!\\d)${DAY}\\.${MONTH}\\.${YEAR}`,
  `${YEAR}[-_./]?${MONTH}`,
  `${NAMED_MONTH},?[ _-]${YEAR}`,
  `${YEAR}[-_ /](?:\\d\\d[-_ ])?${NAMED_MONTH}(?!\\p{L})`,
].map((form) => new RegExp(`${form}(?!\\d|[a-f]\\d)`, 'iu'));

/** The date in a name, a link or a line, which may give only a year and a month. */
export function findDate(text: string): WrittenDate | null {
  const match = FORMS.map((form) => form.exec(text)).find(Boolean);
  if (!match?.groups) return null;

  const { year, month = '', day } = match.groups;
  const monthIndex = Number(month)
    ? Number(month) - 1
    : MONTHS.indexOf(month.slice(0, 3).toLowerCase());
  const time = Date.UTC(Number(year), monthIndex, Number(day ?? 1));
  if (new Date(time).getUTCMonth() !== monthIndex) return null;
  return { time, precision: day ? 'day' : 'month', rest: text.replace(match[0], ' ') };
}
