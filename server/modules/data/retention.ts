import { DAY_MS } from '#contract/time.ts';
import { withLock } from '#server/platform/db/lock.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { catchUp } from '#server/store/followers.ts';
import { findSource } from '#server/store/sources/sources.ts';

/** Deletes the sightings and documents of a source that are past its retention, if it has one. */
export function applyRetention(services: Services, id: number): Promise<void> {
  return withLock(services.config.dataDir, 'import', async () => {
    // Read under the lock: the setting may have been taken back during a long import.
    const source = await findSource(services.workspace, id);
    if (!source?.retentionDays) return;
    const before = Date.now() - source.retentionDays * DAY_MS;
    await services.sightings.remove({ source: id, before });
  });
}

export const retentionJob: JobDefinition<null> = {
  name: 'source-retention',
  lane: 'data',
  everyMs: DAY_MS,
  async run(services) {
    const limited = services.workspace
      .selectFrom('sources')
      .select('id')
      .where('retentionDays', 'is not', null);
    for (const { id } of await limited.execute()) await applyRetention(services, id);
    await catchUp(services);
  },
};
