import type { Database } from 'better-sqlite3';

const MOST_ENTRIES = 1000;

interface Cache {
  readVersion(): string;
  version: string;
  entries: Map<string, unknown>;
}

const caches = new WeakMap<object, Cache>();

export function allowCaching(db: object, connection: Database): void {
  // The first moves when another connection commits, and the second when this one writes.
  const committed = connection.prepare('pragma data_version').pluck();
  const written = connection.prepare('select total_changes()').pluck();
  const readVersion = (): string => `${committed.get()} ${written.get()}`;
  caches.set(db, { readVersion, version: '', entries: new Map() });
}

/**
 * What `load` reads from a database, remembered until anything in any process writes to it, so it
 * is never stale. For the few reads that every request repeats. Callers must not change the result.
 */
export async function untilWrite<Result>(
  db: object,
  key: string,
  load: () => Promise<Result>,
): Promise<Result> {
  const cache = caches.get(db);
  if (!cache) return load();
  const version = cache.readVersion();
  if (version !== cache.version || cache.entries.size >= MOST_ENTRIES) {
    Object.assign(cache, { version, entries: new Map() });
  }
  const { entries } = cache;
  if (!entries.has(key)) entries.set(key, await load());
  return entries.get(key) as Result;
}
