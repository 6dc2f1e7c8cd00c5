import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { OWN_SURFACE } from '#contract/terms/findings.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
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
  const vendors = await db
    .selectFrom('vendors')
    .select(['tenantId', 'id as vendorId', 'name', 'tier', 'owner'])
    .where('tenantId', '=', tenantId)
    .orderBy('name')
    .execute();
  return vendors.map((vendor) => ({ ...vendor, owner: vendor.owner || null }));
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

interface Counting {
  tenantId: number;
  includeInternal: boolean;
}

function isConfirmed(table: string, includeInternal: boolean): RawBuilder<SqlBool> {
  const asset = sql.table(table);
  return sql`${asset}.state = 'CONFIRMED' and ${asset}.removedState is null
    and ${asset}.internal <= ${Number(includeInternal)}`;
}

/** A registered domain is often a host too. The two are evaluated as one, under the domain. */
function isCounted({ includeInternal }: Counting): RawBuilder<SqlBool> {
  return sql`${isConfirmed('assets', includeInternal)}
    and assets.type in ('DOMAIN', 'HOST', 'IP_ADDRESS')
    and (assets.type != 'HOST' or not exists (
      select 1 from assets as twin
      where twin.tenantId = assets.tenantId and twin.key = assets.key
        and twin.vendorId = assets.vendorId and twin.type = 'DOMAIN'
        and ${isConfirmed('twin', includeInternal)}))`;
}

/** The ids of evaluated assets that no longer count. */
export async function strayAssets(db: WorkspaceDb, counting: Counting): Promise<number[]> {
  const counted = sql<SqlBool>`exists (
    select 1 from assets where assets.id = surfaceAssets.id and ${isCounted(counting)})`;
  const strays = db
    .selectFrom('surfaceAssets')
    .select('id')
    .where('tenantId', '=', counting.tenantId);
  return (await strays.where(({ not }) => not(counted)).execute()).map(({ id }) => id);
}

/** The assets that count: all of them, or those touched and those that were never evaluated. */
export function countedAssets(
  db: WorkspaceDb,
  counting: Counting,
  family: 'names' | 'addresses',
  touched: 'all' | { ids: number[]; keys: Key[] },
): Promise<SurfaceAsset[]> {
  let query = db
    .selectFrom('assets')
    .select(['id', 'tenantId', 'vendorId', 'uuid', 'type', 'name', 'key'])
    .where('tenantId', '=', counting.tenantId)
    // The keys of addresses sort before those of names.
    .where('key', family === 'names' ? '>=' : '<', 'n' as Key);
  if (touched !== 'all') {
    const isNew = sql<SqlBool>`assets.id not in (select id from surfaceAssets)`;
    query = query.where(({ or }) =>
      or([isNew, oneOf('id', touched.ids), oneOf('key', touched.keys)]),
    );
  }
  return query.where(isCounted(counting)).orderBy('key').execute();
}
