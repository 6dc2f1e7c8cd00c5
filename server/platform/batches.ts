import { chunksOf } from '#server/platform/db/sql.ts';
import { throwIfCancelled } from '#server/platform/pool/cancellation.ts';

const BATCH_SIZE = 1000;

/** A list that is either in memory or, if it is long, read a batch at a time. */
export type Batched<Item> = Item[] | AsyncIterable<Item[]>;

export function isStreamed(value: unknown): value is AsyncIterable<unknown[]> {
  return typeof value === 'object' && value !== null && Symbol.asyncIterator in value;
}

/** Loads the items of a few keys at once, and those of many whenever a batch of them is read. */
export async function loadInBatches<Key, Item>(
  keys: readonly Key[],
  load: (keys: readonly Key[]) => Promise<Item[]>,
): Promise<Batched<Item>> {
  if (keys.length <= BATCH_SIZE) return load(keys);
  return {
    async *[Symbol.asyncIterator]() {
      for (const batch of chunksOf(keys, BATCH_SIZE)) {
        throwIfCancelled();
        yield await load(batch);
      }
    },
  };
}

export async function collect<Item>(items: Batched<Item>): Promise<Item[]> {
  if (Array.isArray(items)) return items;
  const all: Item[] = [];
  for await (const batch of items) all.push(...batch);
  return all;
}

/** Converts a list in memory at once, and a streamed one whenever a batch of it is read. */
export async function mapBatches<Item, Result>(
  items: Batched<Item>,
  convert: (batch: Item[]) => Result[] | Promise<Result[]>,
): Promise<Batched<Result>> {
  if (Array.isArray(items)) return convert(items);
  return {
    async *[Symbol.asyncIterator]() {
      for await (const batch of items) yield await convert(batch);
    },
  };
}
