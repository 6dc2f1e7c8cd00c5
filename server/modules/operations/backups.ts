import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { HOUR_MS } from '#contract/time.ts';
import { ARCHIVE_NAME, archiveName, writeBackup } from '#server/platform/backup/backup.ts';
import { backupsFolder, holdsSightings } from '#server/platform/backup/files.ts';
import type { Config } from '#server/platform/config.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import { logError, logInfo } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';

const CHECK_MS = 10 * 60_000;

export interface Archive {
  name: string;
  bytes: number;
  createdAt: number;
}

export function archiveFolder({ backups, dataDir }: Config): string {
  return backups.folder ?? backupsFolder(dataDir);
}

/** The newest first. Files under other names are not ours to list or to delete. */
export async function listArchives(config: Config): Promise<Archive[]> {
  const folder = archiveFolder(config);
  const names = (await readdir(folder).catch(() => [])).filter((name) => ARCHIVE_NAME.test(name));
  const archives: Archive[] = [];
  for (const name of names.sort().reverse()) {
    const stats = await stat(join(folder, name)).catch(() => null);
    if (stats) archives.push({ name, bytes: stats.size, createdAt: Math.floor(stats.mtimeMs) });
  }
  return archives;
}

async function isDue(config: Config): Promise<boolean> {
  const { everyHours } = config.backups;
  if (everyHours === null) return false;
  const [newest] = await listArchives(config);
  return !newest || Date.now() - newest.createdAt >= everyHours * HOUR_MS;
}

export const backupJob: JobDefinition<{ scheduled: boolean }> = {
  name: 'backup',
  lane: 'backup',
  async run({ config }, { scheduled }) {
    // It may have been queued again while a long backup was being written.
    if (scheduled && !(await isDue(config))) return;
    const folder = archiveFolder(config);
    const archive = join(folder, archiveName());
    await writeBackup(config.dataDir, archive);
    logInfo('Backed up', { archive, coversSightings: holdsSightings(config.dataDir) });
    const expired = (await listArchives(config)).slice(config.backups.keep);
    for (const { name } of expired) await rm(join(folder, name));
  },
};

/** The archives themselves say when one is due, so a restart neither skips nor repeats one. */
export async function scheduleBackups({
  config,
  workspace,
}: Services): Promise<() => Promise<void>> {
  async function queueIfDue(): Promise<void> {
    try {
      if (await isDue(config)) await queueJob(workspace, backupJob, { scheduled: true });
    } catch (error) {
      logError('A backup could not be scheduled', error);
    }
  }
  await queueIfDue();
  const timer = setInterval(queueIfDue, CHECK_MS);
  return async () => clearInterval(timer);
}
