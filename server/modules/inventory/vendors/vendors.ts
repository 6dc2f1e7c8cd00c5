import type { SeedType, VendorTier } from '#contract/terms/inventory.ts';
import type { Identity } from '#server/modules/inventory/identity.ts';
import { addSeeds } from '#server/modules/inventory/seeds.ts';
import type { Vendor } from '#server/modules/inventory/tables.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, notFound } from '#server/platform/errors.ts';
import { requestCatchUp } from '#server/store/followers.ts';

// Each edit here runs inside its caller's transaction.

interface VendorFields {
  name: string;
  tier?: VendorTier;
  owner?: string;
}

export interface NewVendor extends VendorFields {
  seeds: Identity<SeedType>[];
}

export function listVendors(db: WorkspaceDb, tenantId: number): Promise<Vendor[]> {
  const vendors = db.selectFrom('vendors').selectAll().where('tenantId', '=', tenantId);
  return vendors.orderBy('name').execute();
}

export function vendorNamed(
  db: WorkspaceDb,
  tenantId: number,
  name: string,
): Promise<Vendor | undefined> {
  return db
    .selectFrom('vendors')
    .selectAll()
    .where((where) => where.and({ tenantId, name }))
    .executeTakeFirst();
}

export async function findVendor(
  db: WorkspaceDb,
  { tenantId }: Actor,
  id: number,
): Promise<Vendor> {
  const vendor = await db
    .selectFrom('vendors')
    .selectAll()
    .where((where) => where.and({ tenantId, id }))
    .executeTakeFirst();
  if (!vendor) throw notFound(`Vendor ${id}`);
  return vendor;
}

async function requireFreeName(
  db: WorkspaceDb,
  tenantId: number,
  name: string,
  id?: number,
): Promise<void> {
  const holder = await vendorNamed(db, tenantId, name);
  if (holder && holder.id !== id) {
    throw conflict(`There is already a vendor named ${holder.name}.`, 'name');
  }
}

export async function createVendor(
  db: WorkspaceDb,
  actor: Actor,
  vendor: NewVendor,
): Promise<number> {
  const { tenantId, username } = actor;
  const { name, tier = 'standard', owner = '' } = vendor;
  await requireFreeName(db, tenantId, name);
  const { id } = await db
    .insertInto('vendors')
    .values({ tenantId, name, tier, owner, createdBy: username, createdAt: Date.now() })
    .returning('id')
    .executeTakeFirstOrThrow();
  await audit(db, actor, { action: 'vendor.add', target: name });
  await addSeeds(db, actor, { tenantId, vendorId: id }, vendor.seeds);
  return id;
}

export async function updateVendor(
  db: WorkspaceDb,
  actor: Actor,
  id: number,
  change: Partial<VendorFields>,
): Promise<void> {
  const vendor = await findVendor(db, actor, id);
  const { name = vendor.name, tier = vendor.tier, owner = vendor.owner } = change;
  await requireFreeName(db, actor.tenantId, name, id);
  await db.updateTable('vendors').set({ name, tier, owner }).where('id', '=', id).execute();
  await audit(db, actor, { action: 'vendor.update', target: name });
}

export async function deleteVendor(db: WorkspaceDb, actor: Actor, id: number): Promise<void> {
  const { tenantId, name } = await findVendor(db, actor, id);
  for (const table of ['assets', 'assetEvents', 'seeds', 'discoveryRuns', 'inventories'] as const) {
    await db
      .deleteFrom(table)
      .where((where) => where.and({ tenantId, vendorId: id }))
      .execute();
  }
  await db.deleteFrom('vendors').where('id', '=', id).execute();
  await audit(db, actor, { action: 'vendor.remove', target: name });
  // An evaluation that is under way may yet store findings of these assets.
  await requestCatchUp(db);
}
