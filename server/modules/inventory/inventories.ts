import { sql } from 'kysely';
import { OWN } from '#contract/terms/inventory.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import type { InventoryRef } from './tables.ts';

/** The caller's own inventory, or that of a vendor of theirs. */
export async function openScope(
  db: WorkspaceDb,
  { tenantId }: Actor,
  vendorId = OWN,
): Promise<InventoryRef> {
  if (vendorId === OWN) return { tenantId, vendorId };
  const vendor = await db
    .selectFrom('vendors')
    .select('id')
    .where((where) => where.and({ tenantId, id: vendorId }))
    .executeTakeFirst();
  if (!vendor) throw notFound(`Vendor ${vendorId}`);
  return { tenantId, vendorId };
}

/** After an edit that may change what follows from the seeds. Pass the edit's transaction. */
export async function requestDiscovery(db: WorkspaceDb, scope: InventoryRef): Promise<void> {
  await db
    .insertInto('inventories')
    .values(scope)
    .onConflict((existing) => existing.doUpdateSet({ requested: sql`requested + 1` }))
    .execute();
  await requestCatchUp(db);
}

export async function nextRevision(db: WorkspaceDb): Promise<number> {
  const counter = db.updateTable('assetRevision').set({ latest: sql`latest + 1` });
  return (await counter.returning('latest').executeTakeFirstOrThrow()).latest;
}
