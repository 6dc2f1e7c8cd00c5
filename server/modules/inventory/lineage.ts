import { sql } from 'kysely';
import type { AssetType, SeedType } from '#contract/terms/inventory.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { keyType, parentKeys } from '#server/records/keys.ts';
import { type Identity, idOf } from './identity.ts';
import { storedAssets } from './stored-assets.ts';
import type { Asset, Seed } from './tables.ts';

type Link = Pick<Asset, 'type' | 'key' | 'parentType' | 'parentKey'>;

/** Where an asset's parent may be listed. A name that a wildcard stands for is not, so its zone is next. */
function parentsOf({ parentType: type, parentKey: key }: Link): Identity<SeedType>[] {
  if (!type || !key) return [];
  const names = keyType(key) === 'domain' ? [key, ...parentKeys(key)] : [];
  return [
    { type, key },
    ...names.flatMap((name): Identity[] => [
      { type: 'DOMAIN', key: name },
      { type: 'HOST', key: name },
    ]),
  ];
}

/** The assets from the seed down to this one. */
export async function chainTo(db: WorkspaceDb, asset: Asset): Promise<Asset[]> {
  const chain = [asset];
  for (let link = asset; ;) {
    const parents = parentsOf(link);
    const stored = await storedAssets(db, asset, parents);
    const parent = parents
      .flatMap((each) => stored.get(idOf(each)) ?? [])
      .find(({ id }) => !chain.some((known) => known.id === id));
    if (!parent) return chain;
    chain.unshift(parent);
    link = parent;
  }
}

/** What is listed because of a seed: what would go with it, by type, and how many would stay. */
export async function broughtInBy(
  db: WorkspaceDb,
  seed: Seed,
): Promise<{ removed: { type: AssetType; count: number }[]; kept: number }> {
  const { tenantId, vendorId } = seed;
  // A person's decision keeps an asset, and so all that follows from it.
  const { rows } = await sql<{ type: AssetType; edited: number; count: number }>`
    with recursive brought (type, key, edited, decided) as (
      select ${seed.type}, ${seed.key}, coalesce(max(edited), 0), coalesce(max(decided), 0) from assets
      where tenantId = ${tenantId} and key = ${seed.key} and vendorId = ${vendorId} and type = ${seed.type}
      union
      select child.type, child.key, child.edited, child.decided from brought
      join assets as child indexed by assetsByParent
        on child.parentKey = brought.key and child.tenantId = ${tenantId} and child.vendorId = ${vendorId}
      where brought.decided = 0
    )
    select type, edited, count(*) as count from brought where type != 'ORGANIZATION' group by type, edited
  `.execute(db);
  return {
    removed: rows.filter(({ edited }) => !edited),
    kept: rows.reduce((sum, { edited, count }) => sum + (edited ? count : 0), 0),
  };
}
