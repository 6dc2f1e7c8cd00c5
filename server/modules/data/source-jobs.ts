import { HOUR_MS, latestCredibleTime } from '#contract/time.ts';
import { withLock } from '#server/platform/db/lock.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { catchUp } from '#server/store/followers.ts';
import type { Deletion } from '#server/store/sightings/model.ts';
import {
  deleteSource,
  findSource,
  hideSource,
  type Source,
} from '#server/store/sources/sources.ts';
import { dropJournal } from '#server/store/undo/expiry.ts';
import { forgetKeptFiles } from '#server/store/undo/kept-files.ts';
import { followDeletions } from './deletions.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** Deletes what the module keeps of a source. Imports go on meanwhile, so go in steps. */
    dropSource?(services: Services, source: Source): Promise<void>;
  }
}

async function deleteData(services: Services, id: number): Promise<Deletion | null> {
  // No new import can go there now. One that is under way must end first.
  const source = await withLock(services.config.dataDir, 'import', async () => {
    await forgetKeptFiles(services.reference, id);
    return findSource(services.workspace, id);
  });
  if (!source) return null;
  for (const module of services.modules) await module.dropSource?.(services, source);
  await dropJournal(services, id);
  return services.sightings.remove({ source: id });
}

/** A source is listed until the end, so a kill only delays its removal. */
export async function dropSources(services: Services, ids: readonly number[]): Promise<void> {
  for (const id of ids) await hideSource(services.workspace, id);
  const deletions: Deletion[] = [];
  for (const id of ids) {
    const deletion = await deleteData(services, id);
    if (deletion) deletions.push(deletion);
  }
  await followDeletions(services, deletions);
  for (const id of ids) await deleteSource(services.workspace, id);
}

export const removeSourceJob: JobDefinition<{ id: number }> = {
  name: 'remove-source',
  lane: 'deletions',
  run: (services, { id }) => dropSources(services, [id]),
};

/** After a change of a source's vantage or sharing, on which derived data depends. */
export const reviseSourceJob: JobDefinition<{ id: number }> = {
  name: 'revise-source',
  lane: 'data',
  async run(services, { id }) {
    await services.sightings.announceRevision(id);
    await catchUp(services);
  },
};

export const mergeEventsJob: JobDefinition<null> = {
  name: 'merge-events',
  lane: 'data',
  everyMs: HOUR_MS,
  run: ({ config, sightings }) => withLock(config.dataDir, 'import', sightings.mergeEvents),
};

/** Runs once after an upgrade from 0.1.0, which stored times of 0 and times in the future. */
export const mendTimesJob: JobDefinition<null> = {
  name: 'mend-times',
  lane: 'data',
  async run(services) {
    const { config, sightings } = services;
    for (const { source } of await sightings.sourceTotals()) {
      const latest = latestCredibleTime(Date.now());
      await withLock(config.dataDir, 'import', () => sightings.mendTimes(source, latest));
    }
    await catchUp(services);
  },
};
