import { HOUR_MS } from '#contract/time.ts';
import {
  endedWith,
  findLiveSource,
  lacksKey,
  type LiveSource,
  liveSourcesOf,
  type SourceChange,
  type SourceId,
} from '#server/modules/live/catalogue.ts';
import { loadMarks, saveMarks } from '#server/modules/live/marks.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import { contactOf, whyNoContact } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { hasFolderChanged, readFolder } from './read-folder.ts';
import { runFeed } from './run-feed.ts';

/** It changes only a row that exists, since the source may have been removed meanwhile. */
async function changeRow(db: WorkspaceDb, id: SourceId, change: SourceChange): Promise<void> {
  const { tenantId, name } = id;
  await db
    .updateTable('liveSources')
    .set(change)
    .where((where) => where.and({ tenantId, name }))
    .execute();
}

/** Why a feed or a folder cannot be updated, or null if it can. */
export async function whyNoUpdate(services: Services, source: LiveSource): Promise<string | null> {
  if (source.kind !== 'feed' && source.kind !== 'folder') return 'Only feeds and folders update.';
  if (!source.enabled) return 'It is switched off.';
  if (source.kind === 'folder') return null;
  if (lacksKey(services, source)) return 'It needs a key.';
  return whyNoContact(await contactOf(services, source.tenantId), 'feed');
}

async function update(services: Services, id: SourceId): Promise<void> {
  const { workspace } = services;
  const source = await findLiveSource(services, id);
  let change: SourceChange = {};
  if (source && !(await whyNoUpdate(services, source))) {
    const marks = await loadMarks(workspace, id);
    if (source.kind === 'feed') change = await runFeed(services, source, marks);
    if (source.kind === 'folder') change = await readFolder(services, source, marks);
    // What was read from the old address says nothing of a new one.
    const isSame = (await findLiveSource(services, id))?.address === source.address;
    if (isSame) await saveMarks(workspace, id, marks);
    else change = {};
    await requestCatchUp(workspace);
  }
  await changeRow(workspace, id, { ...change, running: 0 });
}

function updateJob(name: string, lane: string): JobDefinition<SourceId> {
  return {
    name,
    lane,
    deadlineMs: 12 * HOUR_MS,
    run: update,
    onGivingUp: ({ workspace }, id, reason) =>
      changeRow(workspace, id, {
        ...endedWith(reason),
        running: 0,
        nextRunAt: Date.now() + HOUR_MS,
      }),
  };
}

/** Downloads have their own lane, so that a slow publisher holds up no import. */
export const updateJobs = {
  feed: updateJob('update-feed', 'feeds'),
  folder: updateJob('read-folder', 'data'),
};

export async function queueUpdate({ workspace }: Services, source: LiveSource): Promise<void> {
  const { tenantId, name, kind } = source;
  await workspace.transaction().execute(async (trx) => {
    await changeRow(trx, source, { running: 1 });
    await queueJob(trx, updateJobs[kind === 'folder' ? kind : 'feed'], { tenantId, name });
  });
}

async function isDue(services: Services, source: LiveSource): Promise<boolean> {
  if (source.stored.running || (await whyNoUpdate(services, source))) return false;
  if (source.kind !== 'folder') return (source.stored.nextRunAt ?? 0) <= Date.now();
  return hasFolderChanged(source, await loadMarks(services.workspace, source));
}

/** Queues the feeds whose time has come and the folders that have changed. */
export async function queueDueUpdates(services: Services): Promise<void> {
  const tenants = await services.workspace
    .selectFrom('liveSources')
    .select('tenantId')
    .distinct()
    .where('enabled', '=', 1)
    .execute();
  for (const { tenantId } of tenants) {
    for (const source of await liveSourcesOf(services, tenantId)) {
      if (await isDue(services, source)) await queueUpdate(services, source);
    }
  }
}
