import { z } from 'zod';
import { MAX_BULK_ITEMS } from '#contract/limits.ts';
import { asWord } from '#server/lib/json.ts';
import { invalid } from '#server/platform/errors.ts';

const TRUE_WORDS = new Set(['true', '1', 'yes', 'on']);
const FALSE_WORDS = new Set(['false', '0', 'no', 'off']);
/** A schema checks every item before it counts them, and millions of faults exhaust the memory. */
const MAX_CHECKED_ITEMS = 10 * MAX_BULK_ITEMS;

type Schema = z.core.$ZodType;

/** The schema that meets the raw input, beneath any defaults and transforms. */
function innermost(schema: Schema): Schema {
  if (schema instanceof z.ZodPipe) return innermost(schema.in);
  const wraps =
    schema instanceof z.ZodOptional ||
    schema instanceof z.ZodDefault ||
    schema instanceof z.ZodNullable;
  return wraps ? innermost(schema.unwrap()) : schema;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function toList(value: unknown, inQuery: boolean): unknown[] {
  if (Array.isArray(value)) return value;
  if (typeof value !== 'string' || !inQuery) return [value];
  const parsed = value.startsWith('[') ? parseJson(value) : undefined;
  return Array.isArray(parsed) ? parsed : value.split(',').filter((item) => item.trim() !== '');
}

function toBoolean(value: unknown): unknown {
  const word = asWord(value).toLowerCase();
  if (TRUE_WORDS.has(word)) return true;
  return FALSE_WORDS.has(word) ? false : value;
}

function toFields(schema: z.ZodObject, value: object, inQuery: boolean): Record<string, unknown> {
  const entries = Object.entries(value).flatMap(([name, given]): [string, unknown][] => {
    const field: Schema | undefined = Object.hasOwn(schema.shape, name)
      ? schema.shape[name]
      : undefined;
    if (!field) return [[name, given]];
    const isBlank = inQuery && given === '' && z.safeParse(field, undefined).success;
    const isUnset = given === null && !z.safeParse(field, null).success;
    return isBlank || isUnset ? [] : [[name, loosen(field, given, inQuery)]];
  });
  return Object.fromEntries(entries);
}

/**
 * Bends what real clients send towards a schema: `True` for a boolean, digits for a number, a
 * comma-joined or lone value for a list, null for "not given". What will not bend is left for the
 * schema to refuse.
 */
export function loosen(outer: Schema, value: unknown, inQuery: boolean): unknown {
  const schema = innermost(outer);
  if (value === null || value === undefined) return value;
  if (schema instanceof z.ZodArray) {
    const list = toList(value, inQuery);
    if (list.length > MAX_CHECKED_ITEMS) {
      throw invalid(`A list holds ${list.length.toLocaleString('en')} items; split the call.`);
    }
    return list.map((item) => loosen(schema.element, item, inQuery));
  }
  if (schema instanceof z.ZodBoolean) return toBoolean(value);
  if (schema instanceof z.ZodNumber && typeof value === 'string') {
    return value.trim() !== '' && Number.isFinite(Number(value)) ? Number(value) : value;
  }
  if (schema instanceof z.ZodObject) {
    const object = inQuery && typeof value === 'string' ? parseJson(value) : value;
    const isObject = typeof object === 'object' && object !== null && !Array.isArray(object);
    return isObject ? toFields(schema, object, inQuery) : value;
  }
  return value;
}
