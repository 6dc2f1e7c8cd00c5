import type { CheckedAsset } from '#contract/routes/attack-surface/surfaces.ts';
import type { Surface } from '#server/modules/attack-surface/tables.ts';
import { contains, countRows } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { PageRequest } from '#server/platform/http/paging.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Paged } from './rows.ts';

/** The assets that were evaluated: all, or those that had the data for one insight. */
export async function listAssets(
  db: WorkspaceDb,
  { tenantId, vendorId }: Surface,
  {
    page,
    size,
    sort,
    order,
    filter,
    insight,
  }: PageRequest<'asset' | 'scannedAt'> & { insight?: number },
): Promise<Paged<CheckedAsset>> {
  let query = db.selectFrom('surfaceAssets').where((where) => where.and({ tenantId, vendorId }));
  if (insight) query = query.where(contains('checks', String(insight)));
  if (filter) query = query.where(contains('name', filter));
  const rows = await query
    .selectAll()
    .orderBy(sort === 'asset' ? 'name' : sort, order)
    .orderBy('id')
    .limit(size)
    .offset(page * size)
    .execute();
  const results = rows.map(({ checks, evidenceAt, scannedAt, ...asset }) => ({
    asset,
    checks: checks.split(',').filter(Boolean).length,
    evidenceAt: isoOrNull(evidenceAt),
    scannedAt: isoOrNull(scannedAt),
  }));
  return { total: await countRows(query), results };
}
