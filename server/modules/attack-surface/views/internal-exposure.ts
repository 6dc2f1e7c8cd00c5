import type { Exposure } from '#contract/routes/attack-surface/cves.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { internalSurface } from '#server/modules/attack-surface/inventory.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

type InternalAsset = Exposure['internal']['results'][number] & { lastSeen: number };

/** The uncounted internal assets that have a CVE, then those that run `products` at an unknown version. */
export async function readInternalExposure(
  db: WorkspaceDb,
  tenantId: number,
  cve: string,
  products: readonly string[],
): Promise<(vendorId: number) => InternalAsset[]> {
  const affected = await db
    .selectFrom('internalCves')
    .crossJoin('surfaceAssets as asset')
    .whereRef('asset.id', '=', 'assetId')
    .select(['vendorId', 'uuid', 'name', 'certainty', 'lastSeen'])
    .where((where) => where.and({ tenantId, cve }))
    .orderBy('certainty')
    .orderBy('name')
    .execute();
  const unversioned = await db
    .selectFrom('surfaceSoftware as software')
    .innerJoin('surfaceAssets as asset', 'asset.id', 'assetId')
    .select(['asset.vendorId', 'uuid', 'name', 'lastSeen'])
    .where('software.tenantId', '=', tenantId)
    .where(oneOf('product', products))
    .where('software.vendorId', '<', 0)
    .where('versioned', '=', 0)
    .orderBy('name')
    .execute();

  const all = [
    ...affected.map((row) => ({
      ...row,
      answer: row.certainty === 'confirmed' ? ('yes' as const) : ('possibly' as const),
    })),
    ...unversioned.map((row) => ({ ...row, answer: 'verify-version' as const })),
  ];
  const distinct = [...groupBy(all, ({ uuid }) => uuid).values()].map(([worst]) => worst);
  const bySurface = groupBy(distinct, ({ vendorId }) => vendorId);
  return (vendorId) => bySurface.get(internalSurface(vendorId)) ?? [];
}
