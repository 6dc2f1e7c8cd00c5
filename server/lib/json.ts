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
