import { DAY_MS } from '#contract/time.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import type { Deletion } from '#server/store/sightings/model.ts';
import type { RetentionRule } from '#server/store/sources/retention.ts';
import { allSources, findSource, type Source } from '#server/store/sources/sources.ts';
import { followDeletions } from './deletions.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** A limit that a setting of the module puts on how long a source keeps its data. */
    retentionRule?(services: Services, source: Source): Promise<RetentionRule | null>;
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

export async function expireData(services: Services, source: Source): Promise<Deletion[]> {
  const deletions: Deletion[] = [];
  for (const { days, kinds } of await rulesOf(services, source)) {
    const before = Date.now() - days * DAY_MS;
    const deletion = await services.sightings.remove({ source: source.id, kinds, before });
    if (deletion) deletions.push(deletion);
  }
  return deletions;
}

/** The only job that deletes by age. Queue it after a retention setting has changed. */
export const retentionJob: JobDefinition<null> = {
  name: 'source-retention',
  lane: 'deletions',
  everyMs: DAY_MS,
  async run(services) {
    const deletions: Deletion[] = [];
    for (const { id } of await allSources(services.workspace)) {
      // Read anew: a setting may have been taken back meanwhile.
      const source = await findSource(services.workspace, id);
      if (source) deletions.push(...(await expireData(services, source)));
    }
    await followDeletions(services, deletions);
  },
};
