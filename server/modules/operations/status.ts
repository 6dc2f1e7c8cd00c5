import type { Status } from '#contract/routes/workspace/operations.ts';
import { toIsoTime } from '#contract/time.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import { holdsSightings } from '#server/platform/backup/files.ts';
import { errorMessage } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { jobStatuses } from '#server/platform/jobs/status.ts';
import { version } from '#server/platform/paths.ts';
import type { Services } from '#server/platform/services.ts';
import { allSources } from '#server/store/sources/sources.ts';
import { archiveFolder, listArchives } from './backups.ts';
import { diskUse } from './disk.ts';

/** The rest of the status matters most when the store is away, so that is reported, not thrown. */
async function freshness(services: Services): Promise<Pick<Status, 'sources' | 'storeProblem'>> {
  const tenants = new Map((await allTenants(services.workspace)).map(({ id, name }) => [id, name]));
  const rows = (await allSources(services.workspace))
    .filter(({ removing }) => !removing)
    .map(({ id, name, tenantId }) => ({ id, name, organization: tenants.get(tenantId) ?? '' }));
  try {
    const allTotals = await services.sightings.sourceTotals();
    const sources = rows.map((row) => {
      const totals = allTotals.find(({ source }) => source === row.id);
      return {
        ...row,
        records: totals?.records ?? 0,
        lastSeen: isoOrNull(totals?.lastSeen),
        updatedAt: isoOrNull(totals?.updatedAt),
      };
    });
    return { sources, storeProblem: null };
  } catch (error) {
    return { sources: [], storeProblem: errorMessage(error) };
  }
}

export async function readStatus(services: Services): Promise<Status> {
  const { config } = services;
  const archives = await listArchives(config);
  return {
    version,
    startedAt: toIsoTime(Math.floor(performance.timeOrigin)),
    memoryBytes: process.memoryUsage.rss(),
    disk: await diskUse(config.dataDir),
    jobs: await jobStatuses(services),
    ...(await freshness(services)),
    backups: {
      ...config.backups,
      folder: archiveFolder(config),
      coversSightings: holdsSightings(config.dataDir),
      archives: archives.map((each) => ({ ...each, createdAt: toIsoTime(each.createdAt) })),
    },
  };
}
