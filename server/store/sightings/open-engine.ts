import { readRemoteStore } from '#server/platform/db/sightings-location.ts';
import { openEmbedded } from './embedded/engine.ts';
import type { Engine } from './engine.ts';
import { openPostgres } from './postgres/engine.ts';

/** The engine that holds a data folder's sightings. */
export function openEngine(dataDir: string): Engine {
  const remote = readRemoteStore(dataDir);
  return remote?.inUse ? openPostgres(remote) : openEmbedded(dataDir);
}
