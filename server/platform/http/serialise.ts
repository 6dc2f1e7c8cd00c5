import type { z } from 'zod';
import { asObject } from '#server/lib/json.ts';
import { isStreamed } from '#server/platform/batches.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Replacer } from './v2-dates.ts';

/** A longer list is written a batch at a time, even if it is already in memory. */
const MOST_ITEMS_AT_ONCE = 2000;

type LongList = unknown[] | AsyncIterable<unknown[]>;

function isLongList(value: unknown): value is LongList {
  return Array.isArray(value) ? value.length > MOST_ITEMS_AT_ONCE : isStreamed(value);
}

async function* jsonPieces(
  schema: z.ZodType,
  result: Record<string, unknown>,
  replacer: Replacer | undefined,
): AsyncIterable<string> {
  const emptied = Object.fromEntries(
    Object.entries(result).map(([field, value]) => [field, isLongList(value) ? [] : value]),
  );
  let separator = '';
  yield '{';
  for (const [field, value] of Object.entries(asObject(schema.parse(emptied)))) {
    if (value === undefined) continue;
    const list = result[field];
    if (isLongList(list)) {
      yield `${separator}${JSON.stringify(field)}:[`;
      const checked = (batch: unknown[]) => schema.parse({ ...emptied, [field]: batch });
      yield* itemPieces(list, (batch) => JSON.stringify(asObject(checked(batch))[field], replacer));
      yield ']';
    } else {
      yield separator + JSON.stringify({ [field]: value }, replacer).slice(1, -1);
    }
    separator = ',';
  }
  yield '}';
}

async function* itemPieces(list: LongList, toJsonArray: (batch: unknown[]) => string) {
  let separator = '';
  for await (const batch of Array.isArray(list) ? chunksOf(list) : list) {
    if (batch.length === 0) continue;
    yield separator + toJsonArray(batch).slice(1, -1);
    separator = ',';
  }
}

/**
 * A handler's result as JSON: whole, or in pieces if one of its fields is a long list. Parsing
 * drops every field that the contract does not list, so no secret leaves by accident.
 */
export function serialise(
  schema: z.ZodType,
  result: unknown,
  replacer?: Replacer,
): string | AsyncIterable<string> {
  const fields = asObject(result);
  return Object.values(fields).some(isLongList)
    ? jsonPieces(schema, fields, replacer)
    : JSON.stringify(schema.parse(result), replacer);
}
