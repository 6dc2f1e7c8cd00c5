import { readTime } from '#contract/time.ts';
import { isObject, type JsonObject } from '#server/lib/json.ts';
import { Rejection } from '#server/records/sink.ts';
import type { FileHead } from './importer.ts';
import { LIMITS } from './limits.ts';

/** The time in a field, or a rejection that names the field. */
export function requireTime(value: unknown, field: string): number {
  const time = readTime(value);
  if (time) return time;
  if (time === 0) throw new Rejection(`${field} is 0, which is no time`);
  if (value === undefined || value === null) throw new Rejection(`${field} is missing`);
  throw new Rejection(`${field} is not a time: ${JSON.stringify(value).slice(0, 60)}`);
}

/** A first and a last time, of which a service may give one as 0 when it does not know it. */
export function requirePeriod(
  first: unknown,
  last: unknown,
  fields: [first: string, last: string],
): { firstSeen: number; lastSeen: number } {
  const from = readTime(first) === 0 ? requireTime(last, fields[1]) : requireTime(first, fields[0]);
  const to = readTime(last) === 0 ? from : requireTime(last, fields[1]);
  return { firstSeen: Math.min(from, to), lastSeen: Math.max(from, to) };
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
