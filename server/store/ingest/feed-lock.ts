// A new version of an article replaces the old one in its first batch, and is whole only after its last.
import { takeLock, tryLock } from '#server/platform/db/lock.ts';

const LOCK = 'storing-feed';

/** Holds the lock while these batches are being stored. A single one is stored whole, and needs none. */
export async function* underFeedLock<Batch extends { isLast?: boolean }>(
  dataDir: string,
  batches: AsyncIterable<Batch>,
): AsyncIterable<Batch> {
  let release: (() => void) | undefined;
  try {
    for await (const batch of batches) {
      if (!batch.isLast) release ??= await takeLock(dataDir, LOCK);
      yield batch;
    }
  } finally {
    release?.();
  }
}

/** While this holds, a value that is missing from intelligence may be about to return. */
export function isStoringFeed(dataDir: string): boolean {
  const release = tryLock(dataDir, LOCK);
  release?.();
  return release === null;
}
