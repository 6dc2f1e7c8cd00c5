import { sql } from 'kysely';
import type { Coverage } from '#contract/terms/coverage.ts';
import { STALE_AFTER_DAYS } from '#contract/terms/findings.ts';
import { DAY_MS } from '#contract/time.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

/** The share of each surface's assets that was checked. Every all-clear takes it from here. */
export async function readCoverage(
  db: WorkspaceDb,
  tenantId: number,
  vendorIds: readonly number[],
): Promise<(vendorId: number) => Coverage> {
  const staleBefore = Date.now() - STALE_AFTER_DAYS * DAY_MS;
  const rows = await db
    .selectFrom('surfaceAssets')
    .select(({ fn }) => [
      'vendorId',
      fn.count<number>('checkedAt').as('checked'),
      sql<number>`count(*) filter (where checkedAt < ${staleBefore})`.as('stale'),
      fn.countAll<number>().as('total'),
    ])
    .where('tenantId', '=', tenantId)
    .where(oneOf('vendorId', vendorIds))
    .groupBy('vendorId')
    .execute();
  const byVendor = new Map(rows.map(({ vendorId, ...coverage }) => [vendorId, coverage]));
  return (vendorId) => byVendor.get(vendorId) ?? { checked: 0, stale: 0, total: 0 };
}
