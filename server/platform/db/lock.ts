import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { errorCode } from '#server/platform/errors.ts';

const RETRY_MS = 20;

/**
 * Takes a lock that holds across threads and processes, and returns its release; null if it is
 * taken. It is SQLite's lock on an empty file, so a killed holder never leaves it behind.
 */
export function tryLock(dataDir: string, name: string): (() => void) | null {
  mkdirSync(join(dataDir, 'locks'), { recursive: true, mode: 0o700 });
  const connection = new Sqlite(join(dataDir, 'locks', name), { timeout: 0 });
  try {
    connection.pragma('journal_mode = MEMORY');
    connection.exec('begin exclusive');
    return () => void connection.close();
  } catch (error) {
    connection.close();
    if (errorCode(error) === 'SQLITE_BUSY') return null;
    throw error;
  }
}

/** Waits for a lock, and returns its release. */
export async function takeLock(dataDir: string, name: string): Promise<() => void> {
  for (; ; await sleep(RETRY_MS)) {
    const release = tryLock(dataDir, name);
    if (release) return release;
  }
}

export async function withLock<Result>(
  dataDir: string,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const release = await takeLock(dataDir, name);
  try {
    return await work();
  } finally {
    release();
  }
}

/** Call it between two holds of a lock, so that whoever waits for the lock gets a turn. */
export function giveWay(): Promise<void> {
  return sleep(2 * RETRY_MS);
}
