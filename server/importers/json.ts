import { readTime } from '#contract/time.ts';
import { type FileHead, Rejection } from './importer.ts';
import { LIMITS } from './limits.ts';

// Accessors and not schemas: they run millions of times a file, and real files bend every field.

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The object, or an empty one, so that its fields can be read either way. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** Text that is not empty; a number counts as its digits. */
export function asText(value: unknown): string | null {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value !== '' ? value : null;
}

/** A value as a word to compare. `String` would throw on an object with a `toString` key. */
export function asWord(value: unknown): string {
  return typeof value === 'object' ? '' : String(value);
}

export function asNumber(value: unknown): number | null {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : null;
}

/** A list; a lone value counts as a list of one. */
export function asList(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

export function asTexts(value: unknown): string[] {
  return asList(value).flatMap((item) => asText(item) ?? []);
}

export function asObjects(value: unknown): JsonObject[] {
  return asList(value).filter(isObject);
}

/** The time in a field, or a rejection that names the field. */
export function requireTime(value: unknown, field: string): number {
  const time = readTime(value);
  if (time !== null) return time;
  if (value === undefined || value === null) throw new Rejection(`${field} is missing`);
  throw new Rejection(`${field} is not a time: ${JSON.stringify(value).slice(0, 60)}`);
}

const OPENING_RUN = new RegExp(`(?:\\[\\s*|\\{\\s*"[^"]{0,32}"\\s*:\\s*){${LIMITS.nesting}}`);
const LONG_ENOUGH_TO_HARM = 16_384;

/** One JSON object, or a rejection. A comma after it, as in an array laid out by line, is allowed. */
export function parseObject(text: string): JsonObject {
  if (text.length > LONG_ENOUGH_TO_HARM && OPENING_RUN.test(text)) {
    throw new Rejection(`nested more than ${LIMITS.nesting} levels deep`);
  }
  let value: unknown;
  try {
    value = JSON.parse(text.endsWith(',') ? text.slice(0, -1) : text);
  } catch (error) {
    throw new Rejection(`not valid JSON (${error instanceof Error ? error.message : 'unknown'})`);
  }
  if (!isObject(value)) throw new Rejection('not a JSON object');
  return value;
}

/** The first lines of a file that are JSON objects, for detecting logs. */
export function headObjects(head: FileHead): JsonObject[] {
  return head.lines.flatMap((line) => {
    if (!line.trimStart().startsWith('{')) return [];
    try {
      return [parseObject(line.trim())];
    } catch {
      return [];
    }
  });
}

/** A tool's banner may stand above its lines of JSON. */
export function isJson(head: FileHead): boolean {
  return /^\s*[[{]/.test(head.text) || headObjects(head).length > head.lines.length / 2;
}

/** Whether a file is JSON and has all these keys near its start, however it is laid out. */
export function headHasKeys(head: FileHead, ...keys: string[]): boolean {
  const hasKey = (key: string): boolean => new RegExp(`"${key}"\\s*:`).test(head.text);
  return keys.every(hasKey) && isJson(head);
}
