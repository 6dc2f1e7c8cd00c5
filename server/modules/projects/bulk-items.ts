import type { z } from 'zod';
import type { FailedItem } from '#contract/routes/casework/artifacts.ts';
import { asObject } from '#server/lib/json.ts';
import { AppError } from '#server/platform/errors.ts';
import { loosen } from '#server/platform/http/lenient.ts';
import { parseInput } from '#server/platform/http/read-input.ts';
import { attemptEach, type Outcome } from './outcomes.ts';

/** Reads each item of a bulk call by itself. */
export function readItems<Schema extends z.ZodType>(
  schema: Schema,
  items: readonly unknown[],
): Outcome<z.output<Schema>>[] {
  return attemptEach(items, (item) => parseInput(schema, loosen(schema, item, false)));
}

/** What an item is called in an answer: by this field of its own, or else by its place. */
export function nameOfItem(items: readonly unknown[], index: number, field: string): string {
  const name = asObject(items[index])[field];
  return typeof name === 'string' ? name : `item ${index}`;
}

/** The answer of a bulk call: records by their guid, and failures under the key given for each. */
export function keyByGuid<Record extends { guid: string }>(
  outcomes: readonly Outcome<Record>[],
  keyOfFailure: (index: number) => string,
): { [key: string]: Record | FailedItem } {
  const answer = new Map<string, Record | FailedItem>();
  for (const outcome of outcomes) {
    if (!(outcome instanceof AppError)) answer.set(outcome.guid, outcome);
  }
  for (const [index, outcome] of outcomes.entries()) {
    if (!(outcome instanceof AppError)) continue;
    const key = keyOfFailure(index);
    answer.set(answer.has(key) ? `${key} ${index}` : key, {
      success: false,
      error: outcome.message,
    });
  }
  return Object.fromEntries(answer);
}
