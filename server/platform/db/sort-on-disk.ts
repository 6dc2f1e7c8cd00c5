import Sqlite from 'better-sqlite3';
import { throwIfCancelled } from '#server/platform/pool/cancellation.ts';

const BATCH_ITEMS = 500;
/** SQLite also sorts in runs of this size. */
const CACHE_KIB = 4096;

/** Items are ordered by the first part, then by the second. */
export type SortKey = [first: string | number, second: string | number];

/** Sorts any number of items in a few megabytes, through a temporary database. Yields their JSON. */
export async function* sortOnDisk<Item>(
  batches: AsyncIterable<Item[]>,
  keyOf: (item: Item) => SortKey,
  order: 'asc' | 'desc' = 'asc',
): AsyncIterable<string[]> {
  const db = new Sqlite('');
  try {
    db.exec(`
      pragma cache_size = -${CACHE_KIB};
      create table items (first, second, json text);
      begin`);
    const insert = db.prepare('insert into items values (?, ?, ?)');
    for await (const batch of batches) {
      for (const item of batch) insert.run(...keyOf(item), JSON.stringify(item));
    }

    const sorted = db.prepare<[], string>(
      `select json from items order by first ${order}, second ${order}`,
    );
    let batch: string[] = [];
    for (const json of sorted.pluck().iterate()) {
      if (batch.push(json) < BATCH_ITEMS) continue;
      throwIfCancelled();
      yield batch;
      batch = [];
    }
    yield batch;
  } finally {
    db.close();
  }
}
