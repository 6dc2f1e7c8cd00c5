import { sql } from 'kysely';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type Identity, idOf } from './identity.ts';
import type { Asset, InventoryRef } from './tables.ts';

/** The assets that have the keys of these, by their id. It may hold others of the same key. */
export async function storedAssets(
  db: WorkspaceDb,
  { tenantId, vendorId }: InventoryRef,
  wanted: readonly Pick<Identity, 'key'>[],
): Promise<Map<string, Asset>> {
  const assets = await db
    .selectFrom('assets')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .where(
      oneOf(
        'key',
        wanted.map(({ key }) => key),
      ),
    )
    // The plus keeps the planner from walking the whole inventory instead.
    .where(sql<boolean>`+vendorId = ${vendorId}`)
    .execute();
  return new Map(assets.map((asset) => [idOf(asset), asset]));
}
