import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * A store outside the data folder. The folder remembers it, so that a command given without the
 * flag never reads the empty embedded store instead.
 */
export interface RemoteStore {
  url: string;
  /** Also kept in the store. Source ids mean something only beside this folder's workspace. */
  owner: string;
  /** False while the sightings are still being moved there. */
  inUse: boolean;
}

export const LOCATION_FILE = 'sightings-store.json';

export function readRemoteStore(dataDir: string): RemoteStore | null {
  const path = join(dataDir, LOCATION_FILE);
  return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as RemoteStore) : null;
}

export function saveRemoteStore(dataDir: string, store: RemoteStore): void {
  const path = join(dataDir, LOCATION_FILE);
  writeFileSync(`${path}.new`, JSON.stringify(store), { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}
