/** A list that is either in memory or, if it is long, read a batch at a time. */
export type Batched<Item> = Item[] | AsyncIterable<Item[]>;

export function isStreamed(value: unknown): value is AsyncIterable<unknown[]> {
  return typeof value === 'object' && value !== null && Symbol.asyncIterator in value;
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
