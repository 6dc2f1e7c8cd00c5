import { type Expression, type RawBuilder, sql, type SqlBool } from 'kysely';
import { ASSET_PRIORITIES, type AssetPriority } from '#contract/terms/inventory.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Key } from '#server/records/keys.ts';

export interface Counting {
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

/** A query of a tenant's approved domains, hosts and addresses, its vendors' included. */
export function approvedAssets(db: WorkspaceDb, counting: Counting, ids?: number[]) {
  const approved = db.selectFrom('assets').where(isCounted(counting));
  if (!ids) return approved.where('assets.tenantId', '=', counting.tenantId);
  // The plus keeps SQLite from walking all the tenant's assets to find a few.
  return approved.where(sql`+assets.tenantId`, '=', counting.tenantId).where(oneOf('id', ids));
}

/** A query of the ids of a tenant's assets, in any state. */
export function assetIds(db: WorkspaceDb, tenantId: number) {
  return db.selectFrom('assets').select('id').where('tenantId', '=', tenantId);
}

/** A query of when evidence first showed each asset. */
export function assetDates(db: WorkspaceDb) {
  return db.selectFrom('assets').select('assets.firstSeen');
}

/** A query of the approved names, addresses and blocks, internal ones and vendors' included. */
export function approvedPlaces(db: WorkspaceDb, tenantId: number) {
  return db
    .selectFrom('assets')
    .where('tenantId', '=', tenantId)
    .where(isConfirmed('assets', true))
    .where('type', 'in', ['DOMAIN', 'HOST', 'IP_ADDRESS', 'IP_BLOCK']);
}

/** The assets with the key of a row of `table`. A domain and its host are one asset to others. */
function assetsWithKeyOf(table: string): RawBuilder<unknown> {
  const row = sql.table(table);
  return sql`assets.tenantId = ${row}.tenantId and assets.key = ${row}.key
    and assets.vendorId = ${row}.vendorId`;
}

/** The highest priority that people gave the asset. */
export function criticalityOf(table: string): RawBuilder<AssetPriority> {
  return sql`coalesce((
    select priority from assets indexed by assetsByKey where ${assetsWithKeyOf(table)}
    order by instr(${ASSET_PRIORITIES.join()}, priority) limit 1), 'NONE')`;
}

/** A subquery of the keys of the assets that have a priority, or one of these labels. */
export function markedKeys(tenantId: number, labelIds: Expression<unknown>): RawBuilder<Key> {
  return sql`(select key from assets indexed by assetsByFacets
      where tenantId = ${tenantId} and priority != 'NONE'
    union all
    select key from assetLabels cross join assets on assets.id = assetId
      where labelId in ${labelIds})`;
}

/** A subquery of the ids of the asset's labels. */
export function labelIdsOf(table: string): RawBuilder<number> {
  return sql`(select labelId from assets indexed by assetsByKey
    cross join assetLabels on assetId = assets.id where ${assetsWithKeyOf(table)})`;
}
