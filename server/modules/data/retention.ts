import { DAY_MS } from '#contract/time.ts';
import { withLock } from '#server/platform/db/lock.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { catchUp } from '#server/store/followers.ts';
import type { Expiry, RetentionRule } from '#server/store/sources/retention.ts';
import { allSources, findSource, type Source } from '#server/store/sources/sources.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** A limit that a setting of the module puts on how long a source keeps its data. */
    retentionRule?(services: Services, source: Source): Promise<RetentionRule | null>;
    /** Deletes the module's copies of data that retention has deleted. It must be repeatable. */
    dropExpired?(services: Services, source: Source, expiry: Expiry): Promise<void>;
  }
}

/** The source's own setting, and those of the modules. */
async function rulesOf(services: Services, source: Source): Promise<RetentionRule[]> {
  const rules: RetentionRule[] = source.retentionDays ? [{ days: source.retentionDays }] : [];
  for (const module of services.modules) {
    const rule = await module.retentionRule?.(services, source);
    if (rule) rules.push(rule);
  }
  return rules;
}

/** Deletes what is past a source's retention, in the store and every module. Hold the import lock. */
export async function expireData(services: Services, source: Source): Promise<void> {
  for (const { days, kinds } of await rulesOf(services, source)) {
    const expiry = { kinds, before: Date.now() - days * DAY_MS };
    await services.sightings.remove({ source: source.id, ...expiry });
    for (const module of services.modules) await module.dropExpired?.(services, source, expiry);
  }
}

export function applyRetention(services: Services, id: number): Promise<void> {
  return withLock(services.config.dataDir, 'import', async () => {
    // Read under the lock: a setting may have been taken back during a long import.
    const source = await findSource(services.workspace, id);
    if (source) await expireData(services, source);
  });
}

/** The only job that deletes by age. Queue it after a module's retention setting has changed. */
export const retentionJob: JobDefinition<null> = {
  name: 'source-retention',
  lane: 'data',
  everyMs: DAY_MS,
  async run(services) {
    for (const { id } of await allSources(services.workspace)) await applyRetention(services, id);
    await catchUp(services);
  },
};
