import { chmodSync, closeSync, mkdirSync, openSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Kysely, SqliteDialect } from 'kysely';
import { BUSY_TIMEOUT_MS, TurnTakingDriver } from './driver.ts';
import { allowCaching } from './until-write.ts';

export const DATABASES = ['workspace', 'sightings', 'reference'] as const;
export type DatabaseName = (typeof DATABASES)[number];
export type Connection = Sqlite.Database;

const WAL_LIMIT_BYTES = 64 * 1024 * 1024;
/** An evaluation writes the same index pages in every step, and a checkpoint copies each once. */
const WORKSPACE_CHECKPOINT_PAGES = 6000;
/** Each thread has a cache for each database, and the system's own cache lies behind them all. */
const CACHE_KIB = 4096;

/** Those of this thread. */
let connections: Connection[] = [];

/** Empties the page cache of each open connection. */
export function releaseCaches(): void {
  for (const connection of connections) if (connection.open) connection.pragma('shrink_memory');
}

export function openConnection(dataDir: string, name: DatabaseName): Connection {
  const path = join(dataDir, `${name}.db`);
  const connection = new Sqlite(path, { timeout: BUSY_TIMEOUT_MS });
  if (name === 'sightings' && statSync(path).size === 0) {
    // A batch touches most pages of a large store, and larger ones halve the cost of that.
    connection.pragma('page_size = 16384');
    connection.pragma('auto_vacuum = incremental');
  }
  connection.pragma('journal_mode = WAL');
  // Whatever is acknowledged must survive a power cut, so each commit waits for the disk.
  connection.pragma('synchronous = FULL');
  connection.pragma('foreign_keys = ON');
  connection.pragma(`cache_size = -${CACHE_KIB}`);
  connection.pragma(`journal_size_limit = ${WAL_LIMIT_BYTES}`);
  if (name === 'workspace') connection.pragma(`wal_autocheckpoint = ${WORKSPACE_CHECKPOINT_PAGES}`);
  connections = [...connections.filter(({ open }) => open), connection];
  return connection;
}

/** One that holds other things already, or that is someone else's, keeps its mode. */
export function createDataFolder(dataDir: string): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const isOurs = statSync(dataDir).uid === process.getuid?.();
  if (isOurs && readdirSync(dataDir).length === 0) chmodSync(dataDir, 0o700);
}

/** Creates a database's file, if it is missing, readable by its owner alone. */
export function createPrivately(dataDir: string, name: DatabaseName): void {
  try {
    // Only ever a new file: closing any handle on an open database would drop its locks.
    closeSync(openSync(join(dataDir, `${name}.db`), 'wx', 0o600));
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && error.code === 'EEXIST')) throw error;
  }
}

/** A transaction holds the one connection: inside it, use only the transaction, or wait forever. */
export function queryBuilder<Tables>(connection: Connection, patienceMs?: number): Kysely<Tables> {
  const dialect = new SqliteDialect({ database: connection });
  dialect.createDriver = () => new TurnTakingDriver(connection, patienceMs);
  const db = new Kysely<Tables>({ dialect });
  allowCaching(db, connection);
  return db;
}
