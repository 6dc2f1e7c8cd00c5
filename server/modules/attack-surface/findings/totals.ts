import { sql } from 'kysely';
import type { Priority } from '#contract/terms/findings.ts';
import { dayNumber } from '#contract/time.ts';
import { PRIORITY_URGENCY } from '#server/modules/attack-surface/evaluation/assess.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

const countOf = (priority: Priority) => sql<number>`(
  select count(*) from findingGroups as g
  where g.tenantId = s.tenantId and g.kind = 'insight' and g.vendorId = s.vendorId
    and g.urgency between ${PRIORITY_URGENCY[priority]} and ${PRIORITY_URGENCY[priority] + 100})`;

/** Records today's observations of every surface that has assets. The day's last count stands. */
export async function recordTotals(db: WorkspaceDb, tenantId: number, now: number): Promise<void> {
  const day = dayNumber(now);
  const surfaces = db
    .selectFrom('surfaceAssets')
    .select(['tenantId', 'vendorId'])
    .distinct()
    .where('tenantId', '=', tenantId)
    .where('vendorId', '>=', 0);
  const totals = db
    .selectFrom(surfaces.as('s'))
    .select(['tenantId', 'vendorId', sql.val(day).as('day')])
    .select([countOf('high').as('high'), countOf('medium').as('medium'), countOf('low').as('low')]);

  await db
    .deleteFrom('surfaceTotals')
    .where('tenantId', '=', tenantId)
    .where('day', '=', day)
    .execute();
  await db
    .insertInto('surfaceTotals')
    .columns(['tenantId', 'vendorId', 'day', 'high', 'medium', 'low'])
    .expression(totals)
    .execute();
}
