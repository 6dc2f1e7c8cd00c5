import { asObject } from '#server/lib/json.ts';
import { AppError } from '#server/platform/errors.ts';

function isEmpty(result: unknown): boolean {
  const { results, subdomains } = asObject(result);
  const rows = results ?? subdomains;
  return Array.isArray(rows) && rows.length === 0;
}

/**
 * Answers a lookup for which some live sources gave no whole answer. The spec's replies cannot say
 * so, and an empty one would look clean, so that becomes an error.
 */
export async function unlessEmpty(answering: Promise<unknown>, lacking: string): Promise<unknown> {
  try {
    const result = await answering;
    if (!isEmpty(result)) return result;
  } catch (error) {
    if (!(error instanceof AppError) || error.code !== 'not_found') throw error;
  }
  throw new AppError(
    'unavailable',
    `Nothing is stored, and not every source answered (${lacking}). Try again, or send timeout=0 for stored data only.`,
  );
}
