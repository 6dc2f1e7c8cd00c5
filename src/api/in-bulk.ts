import { MAX_BULK_ITEMS } from '#contract/limits.ts';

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
