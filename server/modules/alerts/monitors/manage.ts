import { sql } from 'kysely';
import type { MonitorRecord } from '#contract/routes/casework/alerts.ts';
import type { ProviderAnswer } from '#contract/routes/data/live.ts';
import { DAY_MS, readTime } from '#contract/time.ts';
import { refang } from '#contract/values/defang.ts';
import { readValue } from '#contract/values/values.ts';
import { readList } from '#server/modules/alerts/tables.ts';
import { answersAbout } from '#server/modules/live/answers.ts';
import { noteActivity } from '#server/modules/projects/activity.ts';
import { findProject, visibleTo } from '#server/modules/projects/projects.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { contains, countRows } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { monitoredArtifacts, type Watched, WATCHED_COLUMNS } from './monitor.ts';

function visibleMonitors(db: WorkspaceDb, caller: Caller) {
  return monitoredArtifacts(db)
    .where('projects.tenantId', '=', caller.tenantId)
    .where(visibleTo(caller));
}

export function openMonitor(
  db: WorkspaceDb,
  caller: Caller,
  guid: string,
): Promise<Watched & { projectGuid: string }> {
  return visibleMonitors(db, caller)
    .select([...WATCHED_COLUMNS, 'projects.guid as projectGuid'])
    .where('artifacts.guid', '=', guid)
    .executeTakeFirstOrThrow(() => notFound('The monitor'));
}

/** Call it in a transaction. */
export async function setTouching(
  db: WorkspaceDb,
  caller: Caller,
  { artifact, touch }: Parsed<'POST /api/v1/monitors/:artifact'>,
): Promise<void> {
  const { artifactId, query, projectGuid } = await openMonitor(db, caller, artifact);
  await db.deleteFrom('touchingMonitors').where('artifactId', '=', artifactId).execute();
  if (touch) {
    await db.insertInto('touchingMonitors').values({ artifactId }).execute();
    await db
      .updateTable('monitors')
      .set({ askedAt: 0 })
      .where('artifactId', '=', artifactId)
      .execute();
    await requestCatchUp(db);
  }
  const summary = `${touch ? 'Allowed' : 'Forbade'} the monitor of ${query} to touch it`;
  const project = await findProject(db, caller, projectGuid);
  await noteActivity(db, caller, project, 'monitor.touch', summary);
}

/** The providers that are asked about a monitored value, or were. */
async function providersOf(services: Services, monitor: Watched): Promise<ProviderAnswer[]> {
  const value = ['domain', 'ip'].includes(monitor.type) ? readValue(monitor.query) : null;
  const answers = value ? await answersAbout(services, monitor.tenantId, value) : [];
  return answers.filter(({ state }) => state !== 'not-asked');
}

/** Providers are asked daily, so one missed day may be chance. */
const LATE_MS = 2 * DAY_MS;

function healthOf(
  providers: readonly ProviderAnswer[],
  startedAt: number | null,
): Pick<MonitorRecord, 'lastSuccessAt' | 'late'> {
  const successes = providers.map(({ succeededAt }) => readTime(succeededAt) ?? 0);
  const dueSince = (success: number): number => Math.max(success, startedAt ?? Infinity);
  return {
    lastSuccessAt: isoOrNull(Math.max(0, ...successes) || null),
    late: successes.some((success) => Date.now() - dueSince(success) > LATE_MS),
  };
}

const OWN_ALERTS = sql`from alerts where alerts.artifactId = artifacts.id`;

export async function listMonitors(
  services: Services,
  caller: Caller,
  { project, filter, sort, order, page, size }: Parsed<'GET /api/v1/monitors'>,
): Promise<{ total: number; results: MonitorRecord[] }> {
  let query = visibleMonitors(services.workspace, caller);
  if (project) query = query.where('projects.guid', '=', project);
  if (filter) query = query.where(contains('artifacts.query', refang(filter)));

  const total = await countRows(query);
  const rows = await query
    .leftJoin('touchingMonitors as touching', 'touching.artifactId', 'artifacts.id')
    .select(WATCHED_COLUMNS)
    .select(['artifacts.guid as artifact', 'projects.guid', 'projects.name'])
    .select(['monitors.startedAt', 'monitors.heard', 'touching.artifactId as touching'])
    .select(sql<number>`(select count(*) ${OWN_ALERTS})`.as('alerts'))
    .select(sql<number | null>`(select max(alerts.createdAt) ${OWN_ALERTS})`.as('lastAlertAt'))
    .orderBy(sort, order)
    .orderBy('artifacts.id')
    .limit(size)
    .offset(page * size)
    .execute();

  const results: MonitorRecord[] = [];
  for (const row of rows) {
    const providers = await providersOf(services, row);
    results.push({
      ...row,
      ...healthOf(providers, row.startedAt),
      project: { guid: row.guid, name: row.name },
      startedAt: isoOrNull(row.startedAt),
      lastAlertAt: isoOrNull(row.lastAlertAt),
      touch: row.touching !== null,
      sources: readList(row.heard ?? '[]').sort(),
      providers,
    });
  }
  return { total, results };
}
