// Lists and entries as the API gives them.
import { sql } from 'kysely';
import type { ListRule } from '#contract/routes/intel/list-rule.ts';
import type { ListEntry, ListOrigin, ListRecord } from '#contract/routes/intel/lists.ts';
import { toIsoTime } from '#contract/time.ts';
import { namedArticles, namedProfiles } from '#server/modules/intel/indicators/origins.ts';
import { type IntelView, intelViewOf } from '#server/modules/intel/intel-view.ts';
import { sharedProjects } from '#server/modules/projects/shared-values.ts';
import { type Caller, hasRole } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { openSecret } from '#server/platform/outbound/secrets.ts';
import type { Services } from '#server/platform/services.ts';
import type { List } from './lists.ts';
import { OVERDUE_AT, readersOf } from './readers.ts';
import type { Entry } from './tables.ts';

export const isoOrNull = (time: number | null): string | null => (time ? toIsoTime(time) : null);

export async function originsOf(intel: IntelView, rule: ListRule): Promise<ListOrigin[]> {
  const known = {
    sources: intel.sources.all,
    articles: await namedArticles(intel, rule.articles),
    profiles: await namedProfiles(intel, rule.profiles),
    projects: await sharedProjects(intel.services.workspace, intel.tenantId)
      .select(['guid as id', 'name'])
      .where(oneOf('guid', rule.projects))
      .execute(),
  };
  return (['sources', 'articles', 'profiles', 'projects'] as const).flatMap((kind) =>
    rule[kind].map((id) => {
      const name = known[kind].find((each) => each.id === id)?.name ?? null;
      return { kind, id: String(id), name };
    }),
  );
}

export async function toListRecord(
  services: Services,
  caller: Caller,
  list: List,
): Promise<ListRecord> {
  const { config, workspace } = services;
  const { guid, name, rule, summary, error, createdBy } = list;
  const progress = list.isBuilt ? 'ready' : 'building';
  const basicUrl = `${config.baseUrl}/blocklists/${guid}`;
  const secret = hasRole(caller, 'admin') ? openSecret(config.dataDir, list.sealedSecret) : null;
  const readers = await readersOf(workspace, list.id)
    .select(sql<number>`count(*)`.as('readers'))
    .select(sql<number>`total(${OVERDUE_AT} < ${Date.now()})`.as('stoppedReaders'))
    .executeTakeFirstOrThrow();

  return {
    id: guid,
    name,
    url: secret && `${basicUrl}/${secret}`,
    basicUrl,
    ...rule,
    origins: await originsOf(await intelViewOf(services, caller), rule),
    state: error ? 'failed' : progress,
    error,
    listed: summary.listed,
    held: summary.held,
    leftOut: summary.leftOut,
    listedByType: summary.types,
    tlp: summary.tlp,
    ...readers,
    changedAt: isoOrNull(list.changedAt),
    createdBy,
    createdAt: toIsoTime(list.createdAt),
  };
}

export function toEntryRecord(entry: Entry): ListEntry {
  const unlisted = entry.isOver ? 'over' : 'held';
  return {
    ...entry,
    state: entry.isListed ? 'listed' : unlisted,
    reportedAt: isoOrNull(entry.reportedAt),
    until: isoOrNull(entry.freshUntil),
  };
}
