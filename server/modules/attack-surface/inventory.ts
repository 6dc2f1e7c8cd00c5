import { sql, type SqlBool } from 'kysely';
import { OWN_SURFACE } from '#contract/terms/findings.ts';
import {
  approvedAssets,
  assetDates,
  assetIds,
  type Counting,
} from '#server/modules/inventory/approved-assets.ts';
import { listVendors } from '#server/modules/inventory/vendors/vendors.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import type { Key } from '#server/records/keys.ts';
import type { Surface, SurfaceAsset } from './tables.ts';

// All that this module reads of the inventory.

export interface NamedSurface extends Surface {
  name: string;
  tier: string | null;
  owner: string | null;
}

export function ownSurface({ tenantId, tenantName }: Caller): NamedSurface {
  return { tenantId, vendorId: OWN_SURFACE, name: tenantName, tier: null, owner: null };
}

export async function vendorSurfaces(db: WorkspaceDb, tenantId: number): Promise<NamedSurface[]> {
  const vendors = await listVendors(db, tenantId);
  return vendors.map(({ id, name, tier, owner }) => ({
    tenantId,
    vendorId: id,
    name,
    tier,
    owner: owner || null,
  }));
}

export async function findSurface(
  db: WorkspaceDb,
  caller: Caller,
  vendorId = OWN_SURFACE,
): Promise<NamedSurface> {
  if (vendorId === OWN_SURFACE) return ownSurface(caller);
  const vendor = (await vendorSurfaces(db, caller.tenantId)).find(
    (each) => each.vendorId === vendorId,
  );
  if (!vendor) throw notFound(`Vendor ${vendorId}`);
  return vendor;
}

/** The tenants that have assets to evaluate, or evaluated assets to forget. */
export async function tenantsWithAssets(db: WorkspaceDb): Promise<Counting[]> {
  const tenants: Counting[] = [];
  for (const { id: tenantId } of await allTenants(db)) {
    const evaluated = db.selectFrom('surfaceAssets').select('id').where('tenantId', '=', tenantId);
    if (!(await assetIds(db, tenantId).unionAll(evaluated).limit(1).executeTakeFirst())) continue;
    const states = db.selectFrom('surfaceStates').where('tenantId', '=', tenantId);
    const state = await states.select('includeInternal').executeTakeFirst();
    tenants.push({ tenantId, includeInternal: state?.includeInternal === 1 });
  }
  return tenants;
}

/**
 * Internal assets that do not count are evaluated too, so that a CVE's page can name them. They
 * are kept under a surface of their own, with a negative id, which no count or list asks for.
 */
export function internalSurface(vendorId: number): number {
  return -1 - vendorId;
}

export function isCounted({ vendorId }: Surface): boolean {
  return vendorId >= 0;
}

/** A subquery of when evidence first showed the asset in a row of `surfaceAssets`. */
export function firstSeenOf(db: WorkspaceDb) {
  return assetDates(db).where(sql<SqlBool>`assets.id = surfaceAssets.id`);
}

function uncountedAssets(db: WorkspaceDb, { tenantId, includeInternal }: Counting, ids?: number[]) {
  return approvedAssets(db, { tenantId, includeInternal: true }, ids)
    .where('assets.internal', '=', 1)
    .where(sql<SqlBool>`${Number(!includeInternal)}`);
}

/** The ids of evaluated assets that are no longer approved, or have begun or ceased to count. */
export async function strayAssets(db: WorkspaceDb, counting: Counting): Promise<number[]> {
  const isSame = sql<SqlBool>`assets.id = surfaceAssets.id`;
  const counted = approvedAssets(db, counting).select('assets.id').where(isSame);
  const uncounted = uncountedAssets(db, counting).select('assets.id').where(isSame);
  const strays = await db
    .selectFrom('surfaceAssets')
    .select('id')
    .where('tenantId', '=', counting.tenantId)
    .where(sql<SqlBool>`not iif(vendorId >= 0, exists ${counted}, exists ${uncounted})`)
    .execute();
  return strays.map(({ id }) => id);
}

export async function unevaluatedAssets(
  db: WorkspaceDb,
  { tenantId }: Counting,
): Promise<number[]> {
  const ids = assetIds(db, tenantId).except(db.selectFrom('surfaceAssets').select('id'));
  return (await ids.execute()).map(({ id }) => id);
}

type Touched = { ids: number[]; keys: Key[] };

async function idsOf(db: WorkspaceDb, tenantId: number, { ids, keys }: Touched): Promise<number[]> {
  const withKeys = await assetIds(db, tenantId).where(oneOf('key', keys)).execute();
  return [...ids, ...withKeys.map(({ id }) => id)];
}

/** The assets to evaluate: all of them, or those with one of these ids or keys. */
export async function countedAssets(
  db: WorkspaceDb,
  counting: Counting,
  family: 'names' | 'addresses',
  touched: 'all' | Touched,
): Promise<SurfaceAsset[]> {
  const ids = touched === 'all' ? undefined : await idsOf(db, counting.tenantId, touched);
  const read = (approved: ReturnType<typeof approvedAssets>): Promise<SurfaceAsset[]> =>
    approved
      .select(['id', 'tenantId', 'vendorId', 'uuid', 'type', 'name', 'key'])
      // The keys of addresses sort before those of names.
      .where('key', family === 'names' ? '>=' : '<', 'n' as Key)
      .orderBy('key')
      .execute();

  const counted = await read(approvedAssets(db, counting, ids));
  const internal = await read(uncountedAssets(db, counting, ids));
  return [
    ...counted,
    ...internal.map((asset) => ({ ...asset, vendorId: internalSurface(asset.vendorId) })),
  ];
}
