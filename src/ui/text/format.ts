import { DAY_MS } from '#contract/time.ts';

/** A noun, or its singular and plural where adding an s will not do. */
export type Noun = string | readonly [one: string, many: string];

export function formatNumber(number: number): string {
  return number.toLocaleString('en');
}

export function plural(noun: Noun): string {
  return typeof noun === 'string' ? `${noun}s` : noun[1];
}

/** `1 record`, `1,200 records` */
export function countOf(count: number, noun: Noun): string {
  const one = typeof noun === 'string' ? noun : noun[0];
  return `${formatNumber(count)} ${count === 1 ? one : plural(noun)}`;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return countOf(bytes, 'byte');
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), 4);
  return `${(bytes / 1000 ** power).toFixed(1)} ${'kMGT'[power - 1]}B`;
}

const AGE_UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ['year', 365 * DAY_MS],
  ['month', 30 * DAY_MS],
  ['day', DAY_MS],
  ['hour', 3_600_000],
  ['minute', 60_000],
];
const relativeTime = new Intl.RelativeTimeFormat('en');

/** `3 days ago`, `in 2 months` */
export function formatAge(time: number, now = Date.now()): string {
  const unit = AGE_UNITS.find(([, length]) => Math.abs(time - now) >= length);
  return unit ? relativeTime.format(Math.trunc((time - now) / unit[1]), unit[0]) : 'just now';
}

/** Cuts the middle out of a long text. More of the end stays, where a host has its domain. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = Math.floor(length * 0.35);
  return `${text.slice(0, start)}…${text.slice(start + 1 - length)}`;
}

/** Spells out characters that draw nothing or reorder their neighbours. */
export function revealHidden(text: string): string {
  return text.replace(/(?![\n\r\t])[\p{Cc}\p{Cf}]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    return `‹U+${code.toString(16).toUpperCase().padStart(4, '0')}›`;
  });
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : 'Something went wrong';
}
