import { chmodSync, constants, copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { DATABASES, type DatabaseName } from '#server/platform/db/open.ts';
import { LOCATION_FILE, readRemoteStore } from '#server/platform/db/sightings-location.ts';
import { KEY_FILE } from '#server/platform/outbound/secrets.ts';

export const SMALL_FILES = [KEY_FILE, LOCATION_FILE];

/** All that makes up a data folder's state. The rest of it is work in progress, or backups. */
export const STATE_FILES = [
  ...DATABASES.flatMap((name) => [`${name}.db`, `${name}.db-wal`, `${name}.db-shm`]),
  ...SMALL_FILES,
];

export const SIGHTINGS_NOT_COVERED =
  'The sightings are kept in PostgreSQL or CockroachDB, and this backup does not cover them.';

export const backupsFolder = (dataDir: string): string => join(dataDir, 'backups');

export const holdsSightings = (dataDir: string): boolean => !readRemoteStore(dataDir)?.inUse;

/** Sightings come before reference data, as a batch's ledger must never be ahead of its records. */
export function databasesOf(dataDir: string): DatabaseName[] {
  return DATABASES.filter((name) => name !== 'sightings' || holdsSightings(dataDir));
}

/** Sorts by time, and is a valid file name on any system. */
export const timeStamp = (): string => new Date().toISOString().replace(/[-:.]/g, '');

/** Copies those of the files that exist. */
export function copyPrivately(from: string, to: string, names: readonly string[]): void {
  for (const name of names.filter((each) => existsSync(join(from, each)))) {
    copyFileSync(join(from, name), join(to, name), constants.COPYFILE_FICLONE);
    chmodSync(join(to, name), 0o600);
  }
}
