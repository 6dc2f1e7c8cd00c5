import type { Output } from '#contract/routes.ts';
import type { inventoryRoutes } from '#contract/routes/attack-surface/inventory.ts';
import { readValue } from '#contract/values/values.ts';
import { openScope } from '#server/modules/inventory/inventories.ts';
import { briefRecords, detailedRecords } from '#server/modules/inventory/model/records.ts';
import { toPage } from '#server/modules/inventory/model/wire.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { contains } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import type { Call, Handlers, Parsed } from '#server/platform/module.ts';
import { valueKey } from '#server/records/keys.ts';
import { countFacets } from './facets.ts';
import { listedBy, readQuery } from './filters.ts';
import { searchAssets } from './search.ts';

type SearchInput = Parsed<'POST /v1/globalinventory/search'>;
type SavedSearch = Output<'POST /api/v1/inventory/saved-searches'>;

const MOST_FOUND = 8;

function toSavedSearch({
  id,
  name,
  filters,
}: {
  id: number;
  name: string;
  filters: string;
}): SavedSearch {
  return {
    savedSearchID: id,
    savedSearchName: name,
    globalSearch: false,
    workspaceSearch: true,
    filters: JSON.parse(filters),
  };
}

async function filtersOf(
  db: WorkspaceDb,
  tenantId: number,
  input: SearchInput,
): Promise<unknown[]> {
  const { query, savedSearchID: id, savedSearchName: name } = input;
  const byText =
    typeof query === 'string' ? { name: 'name', operator: 'CONTAINS', value: query } : query;
  const filters = [input.filters ?? [], byText ?? []];
  if (id === undefined && name === undefined) return filters;
  const saved = await db
    .selectFrom('savedAssetSearches')
    .select('filters')
    .where((where) => where.and(id === undefined ? { tenantId, name } : { tenantId, id }))
    .executeTakeFirst();
  if (!saved) throw notFound(`The saved search ${id ?? name}`);
  return [...filters, JSON.parse(saved.filters)];
}

async function search({
  services,
  caller,
  input,
}: Call<SearchInput>): Promise<Output<'POST /v1/globalinventory/search'>> {
  const db = services.workspace;
  const scope = await openScope(db, caller, input.vendor);
  const query = readQuery(scope, await filtersOf(db, scope.tenantId, input));
  const { assets, more } = await searchAssets(db, listedBy(query), input);
  const { total, facets } = await countFacets(db, scope.tenantId, query);

  let content: Output<'POST /v1/globalinventory/search'>['content'];
  if (input.idsOnly) content = assets.map(({ id, uuid, name, type }) => ({ id, uuid, name, type }));
  else if (input.brief) content = await briefRecords(db, assets);
  else content = await detailedRecords(services, caller.tenantId, assets, input.recent);

  const page = { ...toPage(content, total, input), last: !more, facets, mark: null };
  if (input.mark === undefined) return page;
  return { ...page, first: input.mark === '*', mark: String(assets.at(-1)?.id ?? input.mark) };
}

export const searchHandlers = {
  'POST /v1/globalinventory/search': search,
  'GET /v1/globalinventory/search': search,

  async 'GET /v1/globalinventory/savedsearches'({ services, caller }) {
    const saved = services.workspace
      .selectFrom('savedAssetSearches')
      .selectAll()
      .where('tenantId', '=', caller.tenantId);
    return (await saved.orderBy('name').execute()).map(toSavedSearch);
  },

  'POST /api/v1/inventory/saved-searches': ({ services, caller, input }) =>
    services.workspace.transaction().execute(async (db) => {
      // Refuses filters that could not be run.
      readQuery(await openScope(db, caller), input.filters);
      const search = { name: input.name, filters: JSON.stringify(input.filters ?? []) };
      const saved = await db
        .insertInto('savedAssetSearches')
        .values({ ...search, tenantId: caller.tenantId, createdBy: caller.username })
        .onConflict((existing) => existing.doUpdateSet(search))
        .returningAll()
        .executeTakeFirstOrThrow();
      await audit(db, caller, { action: 'saved-search.save', target: input.name });
      return toSavedSearch(saved);
    }),

  'DELETE /api/v1/inventory/saved-searches/:id': ({ services, caller, input: { id } }) =>
    services.workspace.transaction().execute(async (db) => {
      const deleted = await db
        .deleteFrom('savedAssetSearches')
        .where((where) => where.and({ id, tenantId: caller.tenantId }))
        .returning('name')
        .executeTakeFirst();
      if (!deleted) throw notFound(`The saved search ${id}`);
      await audit(db, caller, { action: 'saved-search.remove', target: deleted.name });
      return { success: true as const };
    }),

  async 'GET /api/v1/inventory/find'({ services: { workspace: db }, caller: { tenantId }, input }) {
    const value = readValue(input.query);
    if (input.exact && !value) return [];
    const listed = db.selectFrom('assets').select('id').where('tenantId', '=', tenantId);
    const matching =
      input.exact && value
        ? listed.where('key', '=', valueKey(value))
        : listed
            .where(contains('name', value?.text ?? input.query))
            .where('removedState', 'is', null);
    const ids = matching.orderBy(({ fn }) => fn('length', ['name'])).limit(MOST_FOUND);
    const assets = await db.selectFrom('assets').selectAll().where('id', 'in', ids).execute();
    assets.sort(
      (a, b) =>
        a.name.length - b.name.length || a.vendorId - b.vendorId || a.type.localeCompare(b.type),
    );
    const vendors = await db
      .selectFrom('vendors')
      .select(['id', 'name'])
      .where('tenantId', '=', tenantId)
      .execute();
    return (await briefRecords(db, assets)).map((record) => ({
      ...record,
      vendorName: vendors.find(({ id }) => id === record.vendor)?.name ?? null,
    }));
  },
} satisfies Partial<Handlers<typeof inventoryRoutes>>;
