import { groupBy } from '#server/lib/group-by.ts';
import { readList } from '#server/modules/alerts/tables.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { LastAlert } from './changes.ts';

/** Of each of these monitors, the latest alert about each kind of change since it was started. */
export async function loadLastAlerts(
  db: WorkspaceDb,
  artifactIds: readonly number[],
): Promise<(artifactId: number) => Map<string, LastAlert>> {
  const latest = db
    .selectFrom('monitors')
    .innerJoin('alerts', 'alerts.artifactId', 'monitors.artifactId')
    .select(({ fn }) => fn.max('alerts.id').as('id'))
    .where(oneOf('monitors.artifactId', artifactIds))
    .whereRef('alerts.createdAt', '>=', 'monitors.startedAt')
    .groupBy(['monitors.artifactId', 'change']);
  const rows = await db
    .selectFrom('alerts')
    .select(['artifactId', 'change', 'after', 'seenAt'])
    .where('id', 'in', latest)
    .execute();

  const byMonitor = groupBy(rows, ({ artifactId }) => artifactId);
  return (artifactId) =>
    new Map(
      byMonitor
        .get(artifactId)
        ?.map(({ change, after, seenAt }) => [change, { after: readList(after), seenAt }]),
    );
}
