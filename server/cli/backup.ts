import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { modules } from '#server/modules/registry.ts';
import { archiveName, writeBackup } from '#server/platform/backup/backup.ts';
import {
  backupsFolder,
  holdsSightings,
  SIGHTINGS_NOT_COVERED,
} from '#server/platform/backup/files.ts';
import { restoreBackup } from '#server/platform/backup/restore.ts';
import { migrationsOf } from '#server/store/data-folder.ts';
import { dataOption } from './options.ts';

function archivePath(dataDir: string, target: string | undefined): string {
  if (!target) return join(backupsFolder(dataDir), archiveName());
  const isFolder =
    /[/\\]$/.test(target) || statSync(target, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? resolve(target, archiveName()) : resolve(target);
}

async function backUp(target: string | undefined, { data }: { data: string }): Promise<void> {
  const dataDir = resolve(data);
  const archive = archivePath(dataDir, target);
  await writeBackup(dataDir, archive);
  console.log(`Backed up to ${archive}\nIt holds the key to your stored secrets: keep it private.`);
  if (!holdsSightings(dataDir)) {
    console.log(`${SIGHTINGS_NOT_COVERED} Back that store up now, with its own tools.`);
  }
}

async function restore(backup: string, { data }: { data: string }): Promise<void> {
  const dataDir = resolve(data);
  const former = await restoreBackup(dataDir, resolve(backup), migrationsOf(modules));
  console.log(`Restored into ${dataDir}`);
  if (former) console.log(`What it held before is in ${former}, until you delete it.`);
  if (!holdsSightings(dataDir)) {
    console.log(`${SIGHTINGS_NOT_COVERED} Restore that store to the same time before you serve.`);
  }
}

export const backupCommand = new Command('backup')
  .description('write the data folder to one archive; the server may be running')
  .argument('[target]', 'a file, or a folder for it; by default, backups in the data folder')
  .addOption(dataOption())
  .action(backUp);

export const restoreCommand = new Command('restore')
  .description('replace the data with a backup; the server must be stopped')
  .argument('<backup>', 'an archive, or a copy made before an upgrade or a restore')
  .addOption(dataOption())
  .action(restore);
