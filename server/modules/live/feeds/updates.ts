import { type LiveSource, sourcesOfTenantsWith } from '#server/modules/live/catalogue.ts';
import { loadMarks } from '#server/modules/live/marks.ts';
import { queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { readFolderJob, updateFeedsJob } from './jobs.ts';
import { hasFolderChanged } from './read-folder.ts';
import { changeRow, whyNoUpdate } from './update.ts';

export async function queueUpdate({ workspace }: Services, source: LiveSource): Promise<void> {
  const { tenantId, name, kind } = source;
  await workspace.transaction().execute(async (trx) => {
    await changeRow(trx, source, { running: 1, progress: null });
    if (kind === 'folder') await queueJob(trx, readFolderJob, { tenantId, name });
    else await queueJob(trx, updateFeedsJob, null);
  });
}

async function isDue(services: Services, source: LiveSource): Promise<boolean> {
  if (source.stored.running || (await whyNoUpdate(services, source))) return false;
  if (source.kind !== 'folder') return (source.stored.nextRunAt ?? 0) <= Date.now();
  return hasFolderChanged(source, await loadMarks(services.workspace, source));
}

/** Queues the feeds whose time has come and the folders that have changed. */
export async function queueDueUpdates(services: Services): Promise<void> {
  for (const source of await sourcesOfTenantsWith(services, 'enabled')) {
    if (await isDue(services, source)) await queueUpdate(services, source);
  }
}
