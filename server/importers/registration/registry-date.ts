import { HOUR_MS, readTime, toDay, toIsoTime } from '#contract/time.ts';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH = `(?<month>${MONTHS.join('|')})[a-z]*`;
const YEAR = String.raw`(?<year>\d{4})`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;

const DATE_FORMS = [
  String.raw`${YEAR}[-./] ?(?<month>\d\d?)[-./] ?${DAY}`,
  String.raw`${YEAR}-${MONTH}-${DAY}`,
  String.raw`${DAY}[- ./]${MONTH}[- ./,]+${YEAR}`,
  String.raw`${MONTH} +${DAY},? +${YEAR}`,
  // Registries that write the year last are in countries that write the day first.
  String.raw`${DAY}[-./](?<month>\d\d?)[-./]${YEAR}`,
  String.raw`${YEAR}(?<month>\d\d)(?<day>\d\d)`,
].map((form) => new RegExp(String.raw`(?<!\d)${form}(?!\d)`, 'i'));

const SLASHED = /(?<![\d/])(\d\d?)\/(\d\d?)\/(\d{4})/;

const CLOCK =
  /(?<![\d+-])(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)\s*\(?\s*([A-Z]{3,4})?\s*(?:([+-])(\d\d?):?(\d\d)?)?/;
const VAGUE = /\b(?:before|prior to)\b/i;

/** Hours ahead of UTC, for the zones that registries name. */
const ZONES: Record<string, number> = {
  BST: 1,
  CET: 1,
  CEST: 2,
  EET: 2,
  EEST: 3,
  MSK: 3,
  HKT: 8,
  SGT: 8,
  JST: 9,
  KST: 9,
  CLST: -3,
  CLT: -4,
  EDT: -4,
  EST: -5,
  PDT: -7,
  PST: -8,
};

function readDay(text: string): string | null {
  for (const form of DATE_FORMS) {
    const { year, month = '', day = '' } = form.exec(text)?.groups ?? {};
    if (!year) continue;
    const number = MONTHS.indexOf(month.toLowerCase()) + 1 || Number(month);
    return `${year}-${String(number).padStart(2, '0')}-${day.padStart(2, '0')}`;
  }
  return null;
}

/** Rewrites `12/18/2001` as `18/12/2001`. */
export function toDayFirst(text: string): string {
  return text.replace(SLASHED, '$2/$1/$3');
}

/**
 * A registry's date as ISO 8601 in UTC, or as a day where it has no time. A vague date, such as
 * "before 2001", gives null rather than an invented one.
 */
export function readRegistryDate(text: string): string | null {
  const [, clock, zone = '', sign, hours, minutes] = CLOCK.exec(text) ?? [];
  const day = readDay(clock ? text.replace(CLOCK, ' ') : text);
  // Year 1 is how some registrars say that they do not know.
  if (!day || day < '1980' || VAGUE.test(text)) return null;
  const local = readTime(clock ? `${day} ${clock}` : day);
  if (local === null) return null;
  if (!clock) return toDay(local);

  const offset = sign ? Number(sign + (Number(hours) + Number(minutes ?? 0) / 60)) : ZONES[zone];
  return toIsoTime(local - (offset ?? 0) * HOUR_MS);
}
