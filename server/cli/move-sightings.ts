import { resolve } from 'node:path';
import { Command } from 'commander';
import { modules } from '#server/modules/registry.ts';
import { tryLock, withLock } from '#server/platform/db/lock.ts';
import { conflict } from '#server/platform/errors.ts';
import { prepareDataFolder } from '#server/store/data-folder.ts';
import { moveSightings } from '#server/store/sightings/move.ts';
import { dataOption, sightingsUrlOption } from './options.ts';
import { formatCount } from './terminal.ts';

async function move({ data, sightingsUrl }: { data: string; sightingsUrl: string }): Promise<void> {
  const dataDir = resolve(data);
  prepareDataFolder(dataDir, modules);
  const release = tryLock(dataDir, 'server');
  if (!release) throw conflict('Stop the server first: nothing may be written during the move.');

  console.log('Moving the sightings. If this is cut off, run it again and it goes on.');
  const report = (table: string, rows: number): void =>
    console.log(`  ${table}: ${formatCount(rows)} rows copied and verified`);
  await withLock(dataDir, 'import', () => moveSightings(dataDir, sightingsUrl, report)).finally(
    release,
  );
  console.log('Done. This data folder now uses that store, and its sightings.db can be deleted.');
}

export const moveSightingsCommand = new Command('move-sightings')
  .description('move the sightings into PostgreSQL or CockroachDB')
  .addOption(sightingsUrlOption().makeOptionMandatory())
  .addOption(dataOption())
  .action(move);
