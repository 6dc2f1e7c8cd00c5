import { MAX_BULK_ITEMS } from '#contract/limits.ts';
import type { Input, Output, RouteName } from '#contract/routes.ts';
import { api } from './client.ts';

/** Makes as many calls, one after another, as the limit on a bulk call demands. */
export async function inBulk<Item, Result>(
  items: readonly Item[],
  call: (part: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += MAX_BULK_ITEMS) {
    results.push(...(await call(items.slice(start, start + MAX_BULK_ITEMS))));
  }
  return results;
}

/** The edits that a table's selection can feed, each with the field that lists the selected. */
const SELECTION_FIELDS: { [Name in RouteName]?: keyof Input<Name> & string } = {
  'POST /api/v1/alerts/state': 'ids',
  'POST /api/v1/alerts/tags': 'ids',
  'PUT /api/v1/articles/:guid/roles': 'values',
  'POST /api/v1/attack-surface/triage': 'targets',
  'POST /api/v1/look-alikes/marks': 'names',
  'POST /api/v1/matches/state': 'ids',
  'POST /api/v1/tags': 'queries',
  'POST /pt/v2/actions/bulk/classification': 'queries',
  'POST /pt/v2/artifact/bulk': 'artifacts',
  'DELETE /pt/v2/artifact/bulk': 'artifacts',
  'POST /pt/v2/artifact/tag': 'artifact',
  'DELETE /pt/v2/artifact/tag': 'artifact',
  'PUT /v0/workspace/tag': 'tags',
  'DELETE /v0/workspace/tag': 'tags',
  'DELETE /v0/workspace/brand': 'brands',
  'DELETE /v0/workspace/organization': 'organizations',
};

/** Counts add up, lists join, and records do so field by field. */
function mergeReplies(first: unknown, second: unknown): unknown {
  if (typeof first === 'number' && typeof second === 'number') return first + second;
  if (Array.isArray(first) && Array.isArray(second)) return [...new Set([...first, ...second])];
  if (!first || !second || typeof first !== 'object' || typeof second !== 'object') return second;
  const merged = new Map(Object.entries(first));
  for (const [name, value] of Object.entries(second)) {
    merged.set(name, mergeReplies(merged.get(name), value));
  }
  return Object.fromEntries(merged);
}

/** As `api`, but a selection that is too large for one call is sent in several. */
export async function apiInBulk<Name extends RouteName>(
  route: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  const field = SELECTION_FIELDS[route];
  const items: unknown = field && input[field];
  if (!field || !Array.isArray(items) || items.length <= MAX_BULK_ITEMS) return api(route, input);
  const replies = await inBulk<unknown, unknown>(items, async (part) => [
    await api(route, { ...input, [field]: part }),
  ]);
  return replies.reduce(mergeReplies) as Output<Name>;
}
