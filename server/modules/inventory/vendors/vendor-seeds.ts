import { OWN, type SeedType } from '#contract/terms/inventory.ts';
import { splitName } from '#contract/values/domains.ts';
import { readValue } from '#contract/values/values.ts';
import { rangeOf } from '#server/modules/inventory/discovery/territory.ts';
import type { Identity } from '#server/modules/inventory/identity.ts';
import type { InventoryRef } from '#server/modules/inventory/tables.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, invalid } from '#server/platform/errors.ts';
import { innocenceOf } from '#server/records/innocent/innocence.ts';
import { builtInTables } from '#server/records/innocent/tables.ts';
import { type Key, keyText, keyType, parentKeys } from '#server/records/keys.ts';

// A wrong seed would give a vendor somebody else's assets, and their findings.

/** The front page, perhaps in a language: `/en-us/` or `/index.html`. */
const HOME_PATH = /^\/(?:[a-z]{2}(?:[-_][a-z]{2})?\/?)?(?:(?:index|home|default)(?:\.\w+)?\/?)?$/i;

async function sharing(host: string): Promise<ReturnType<typeof innocenceOf>> {
  const { tables } = await builtInTables();
  return innocenceOf(host, (table, entry) => tables[table].has(entry));
}

/** Refuses a page on a site that many share, unless the vendor is named after that site. */
export async function requireOwnSites(vendor: string, websites: readonly string[]): Promise<void> {
  for (const text of websites) {
    const value = readValue(text.includes('://') ? text : `https://${text}`);
    if (value?.type !== 'url') continue;
    const { pathname, search } = new URL(value.text);
    if (HOME_PATH.test(pathname) && !search) continue;
    const site = await sharing(value.host);
    if (site === null || site === 'tenant' || site.kind === 'resolver') continue;

    const [brand = ''] = splitName(value.host).primaryDomain.split('.');
    const words = vendor.toLowerCase().split(/[^a-z\d]+/);
    // A vendor with no name is called by its domain.
    const isItsOwn =
      !vendor.endsWith(site.site) &&
      words.some((_, count) => words.slice(0, count + 1).join('') === brand.replaceAll('-', ''));
    if (isItsOwn) continue;
    const message = `${text.slice(0, 100)} is one page on ${site.site}, which others share. Give the vendor’s own domain.`;
    throw invalid(message, 'seeds');
  }
}

/** Only our own blocks count: a vendor's may well hold the addresses of its customers. */
async function ownBlocksAround(
  db: WorkspaceDb,
  tenantId: number,
  seed: Identity<SeedType>,
): Promise<Key[]> {
  const inner = rangeOf(seed);
  if (!inner) return [];
  const blocks = await db
    .selectFrom('assets')
    .select(['type', 'key'])
    .where((where) => where.and({ tenantId, vendorId: OWN, type: 'IP_BLOCK' }))
    .execute();
  return blocks.flatMap((block) => {
    const outer = rangeOf(block);
    return outer && outer.from <= inner.from && inner.to <= outer.to ? [block.key] : [];
  });
}

/** Refuses a seed that is approved as ours or as another vendor's, or lies under one that is. */
export async function requireUnclaimed(
  db: WorkspaceDb,
  { tenantId, vendorId }: InventoryRef,
  seeds: readonly Identity<SeedType>[],
): Promise<void> {
  for (const seed of seeds) {
    const { key } = seed;
    // A platform that is itself a vendor does not own its customers' sites.
    const hasParents = keyType(key) === 'domain' && (await sharing(keyText(key))) !== 'tenant';
    const above = hasParents ? parentKeys(key) : await ownBlocksAround(db, tenantId, seed);
    const keys = oneOf('key', [key, ...above]);
    const exclusions = db
      .selectFrom('seeds')
      .select('vendorId')
      .where((where) => where.and({ tenantId, excluded: 1 }))
      .where(keys);
    const holder = await db
      .selectFrom('assets')
      .select(['vendorId', 'name'])
      .where((where) => where.and({ tenantId, state: 'CONFIRMED' }))
      .where('removedState', 'is', null)
      .where(keys)
      .where('vendorId', '!=', vendorId)
      .where('vendorId', 'not in', exclusions)
      .executeTakeFirst();
    if (!holder) continue;

    const other = await db
      .selectFrom('vendors')
      .select('name')
      .where('id', '=', holder.vendorId)
      .executeTakeFirst();
    const whose = holder.vendorId === OWN ? 'your own inventory' : `the vendor ${other?.name}`;
    const message = `${keyText(key)} already belongs to ${whose}. If that is wrong, remove or exclude it there first.`;
    throw conflict(message, 'seeds');
  }
}
