// What other modules ask of the inventory.
import { sql, type SqlBool } from 'kysely';
import { OWN } from '#contract/terms/inventory.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Key } from '#server/records/keys.ts';

const ASSETS_A_PAGE = 2000;

/** Such an address is confirmed only by a scan of it, which is what a provider may have. */
const IS_ADDRESS_OF_CONFIRMED_HOST = sql<SqlBool>`(assets.type = 'IP_ADDRESS' and exists (
  select 1 from assets as host
  where host.tenantId = assets.tenantId and host.key = assets.parentKey
    and host.vendorId = assets.vendorId and host.state = 'CONFIRMED' and host.removedState is null
))`;

export async function assetIdsByUuid(
  db: WorkspaceDb,
  uuids: readonly string[],
): Promise<Map<string, number>> {
  const assets = await db
    .selectFrom('assets')
    .select(['id', 'uuid'])
    .where(oneOf('uuid', uuids))
    .execute();
  return new Map(assets.map(({ id, uuid }) => [uuid, id]));
}

/** It rises whenever any asset changes. */
export async function latestRevision(db: WorkspaceDb): Promise<number> {
  return (await db.selectFrom('assetRevision').select('latest').executeTakeFirstOrThrow()).latest;
}

function assetsAt(db: WorkspaceDb, tenantId: number, keys: readonly Key[]) {
  return db
    .selectFrom('assets')
    .select('key')
    .where('tenantId', '=', tenantId)
    .where(oneOf('key', keys));
}

/** Those of the keys that are confirmed assets of the tenant itself, or of one of these vendors. */
export async function confirmedKeys(
  db: WorkspaceDb,
  tenantId: number,
  keys: readonly Key[],
  vendorIds: readonly number[],
): Promise<Key[]> {
  const rows = await assetsAt(db, tenantId, keys)
    .where('state', '=', 'CONFIRMED')
    .where('removedState', 'is', null)
    .where(oneOf('vendorId', [0, ...vendorIds]))
    .execute();
  return rows.map(({ key }) => key);
}

/** Those of the keys that are internal assets. */
export async function internalKeys(
  db: WorkspaceDb,
  tenantId: number,
  keys: readonly Key[],
): Promise<Key[]> {
  const rows = await assetsAt(db, tenantId, keys).where('internal', '=', 1).execute();
  return rows.map(({ key }) => key);
}

/** Pages of the confirmed names and networks that face the internet, and changed after a revision. */
export async function* publicAssetsSince(
  db: WorkspaceDb,
  tenantId: number,
  revision: number,
): AsyncIterable<{ name: string; vendorId: number }[]> {
  for (let after = 0; ;) {
    const assets = await db
      .selectFrom('assets')
      .select(['id', 'name', 'vendorId'])
      .where((where) => where.and({ tenantId, internal: 0 }))
      .where((where) => where('state', '=', 'CONFIRMED').or(IS_ADDRESS_OF_CONFIRMED_HOST))
      .where('removedState', 'is', null)
      .where('type', 'in', ['DOMAIN', 'HOST', 'IP_ADDRESS', 'IP_BLOCK', 'AS'])
      .where('name', 'not like', '*%')
      .where('revision', '>', revision)
      .where('id', '>', after)
      .orderBy('id')
      .limit(ASSETS_A_PAGE)
      .execute();
    yield assets;

    if (assets.length < ASSETS_A_PAGE) return;
    after = assets.at(-1)?.id ?? after;
  }
}

/** The domains that a tenant has given as seeds of its own inventory. */
export async function seedDomains(db: WorkspaceDb, tenantId: number): Promise<string[]> {
  const seeds = await db
    .selectFrom('seeds')
    .select('name')
    .where((where) => where.and({ tenantId, vendorId: OWN, type: 'DOMAIN', excluded: 0 }))
    .execute();
  return seeds.map(({ name }) => name);
}

/** The names in a tenant's own inventory, in any state, that changed after a revision. */
export async function ownNamesSince(
  db: WorkspaceDb,
  tenantId: number,
  revision: number,
): Promise<string[]> {
  if (revision === (await latestRevision(db))) return [];
  const assets = await db
    .selectFrom('assets')
    .select('name')
    .where((where) => where.and({ tenantId, vendorId: OWN }))
    .where('type', 'in', ['DOMAIN', 'HOST'])
    .where('revision', '>', revision)
    .execute();
  return assets.map(({ name }) => name);
}
