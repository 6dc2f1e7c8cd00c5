import type { Database } from 'better-sqlite3';

const MOST_ENTRIES = 1000;

let round: object | null = null;

/**
 * Looks for the commits of others only once until this thread next waits, since that takes a file
 * lock. For requests that have all arrived by now. A job may run for long without waiting.
 */
export function checkOnceThisTurn(): void {
  round = {};
  process.nextTick(() => (round = null));
}

/** Remembered reads of one connection. */
class ReadCache {
  private entries = new Map<string, unknown>();
  private committed: unknown;
  private changes: unknown;
  private checkedInRound: object | null = null;
  // The first moves when another connection commits, and the second when this one writes.
  private readonly readCommitted;
  private readonly readChanges;

  constructor(connection: Database) {
    this.readCommitted = connection.prepare('pragma data_version').pluck();
    this.readChanges = connection.prepare('select total_changes()').pluck();
  }

  current(): Map<string, unknown> {
    const isChecked = round !== null && this.checkedInRound === round;
    const committed = isChecked ? this.committed : this.readCommitted.get();
    this.checkedInRound = round;
    const changes = this.readChanges.get();
    const isStale = committed !== this.committed || changes !== this.changes;
    if (isStale || this.entries.size >= MOST_ENTRIES) this.entries = new Map();
    this.committed = committed;
    this.changes = changes;
    return this.entries;
  }
}

const caches = new WeakMap<object, ReadCache>();

export function allowCaching(db: object, connection: Database): void {
  caches.set(db, new ReadCache(connection));
}

/**
 * What `load` reads from a database, remembered until anything in any process writes to it. For
 * the few reads that every request repeats. Callers must not change the result.
 */
export async function untilWrite<Result>(
  db: object,
  key: string,
  load: () => Promise<Result>,
): Promise<Result> {
  const entries = caches.get(db)?.current();
  if (!entries) return load();
  if (!entries.has(key)) entries.set(key, await load());
  return entries.get(key) as Result;
}
