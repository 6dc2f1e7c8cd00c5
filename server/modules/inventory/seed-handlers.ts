import type { seedRoutes } from '#contract/routes/attack-surface/seeds.ts';
import { OWN } from '#contract/terms/inventory.ts';
import { toIsoTime } from '#contract/time.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import type { Handlers } from '#server/platform/module.ts';
import { idOf } from './identity.ts';
import { openScope, requestDiscovery } from './inventories.ts';
import { broughtInBy } from './lineage.ts';
import { addSeeds, findSeed, readSeeds, removeSeed } from './seeds.ts';
import { storedAssets } from './stored-assets.ts';
import { requireOwnSites, requireUnclaimed } from './vendors/vendor-seeds.ts';
import { findVendor } from './vendors/vendors.ts';

export const seedHandlers: Handlers<typeof seedRoutes> = {
  async 'GET /api/v1/inventory/seeds'({ services: { workspace: db }, caller, input }) {
    const scope = await openScope(db, caller, input.vendor);
    const seeds = await db
      .selectFrom('seeds')
      .selectAll()
      .where((where) => where.and(scope))
      .where('excluded', '=', input.excluded ? 1 : 0)
      .execute();
    const { total, results } = pageInMemory(seeds, input, ({ name }) => [name]);
    const assets = await storedAssets(db, scope, results);
    return {
      total,
      results: results.map((seed) => ({
        ...seed,
        createdAt: toIsoTime(seed.createdAt),
        asset: assets.get(idOf(seed))?.uuid ?? null,
      })),
    };
  },

  async 'POST /api/v1/inventory/seeds'({ services, caller, input }) {
    const seeds = readSeeds(input.values, 'values', input.excluded);
    await services.workspace.transaction().execute(async (db) => {
      const scope = await openScope(db, caller, input.vendor);
      if (scope.vendorId !== OWN && !input.excluded) {
        await requireOwnSites((await findVendor(db, caller, scope.vendorId)).name, input.values);
        await requireUnclaimed(db, scope, seeds);
      }
      await addSeeds(db, caller, scope, seeds, input.excluded);
    });
    return { success: true };
  },

  async 'GET /api/v1/inventory/seeds/:id/assets'({ services: { workspace: db }, caller, input }) {
    const seed = await findSeed(db, caller, input.id);
    return seed.excluded ? { removed: [], kept: 0 } : broughtInBy(db, seed);
  },

  async 'DELETE /api/v1/inventory/seeds/:id'({ services, caller, input }) {
    await services.workspace.transaction().execute((db) => removeSeed(db, caller, input.id));
    return { success: true };
  },

  async 'GET /api/v1/inventory/status'({ services: { workspace: db }, caller, input }) {
    const scope = await openScope(db, caller, input.vendor);
    const inventories = await db
      .selectFrom('inventories')
      .selectAll()
      .where('tenantId', '=', scope.tenantId)
      .execute();
    const inventory = inventories.find(({ vendorId }) => vendorId === scope.vendorId);
    const states = await db
      .selectFrom('assets')
      .select(({ fn }) => ['state', fn.countAll<number>().as('count')])
      .where((where) => where.and(scope))
      .where('removedState', 'is', null)
      .groupBy('state')
      .execute();
    const countOf = (...wanted: string[]): number =>
      states.reduce((sum, { state, count }) => sum + (wanted.includes(state) ? count : 0), 0);
    return {
      approved: countOf('CONFIRMED'),
      toReview: countOf('CANDIDATE', 'CANDIDATE_INVESTIGATE'),
      discovering: inventories.some(({ requested, completed }) => requested > completed),
      discoveredAt: inventory?.refreshedAt ? toIsoTime(inventory.refreshedAt) : null,
      archiveAfterDays:
        inventories.find(({ vendorId }) => vendorId === OWN)?.archiveAfterDays ?? null,
    };
  },

  async 'PUT /api/v1/inventory/archiving'({ services, caller, input: { afterDays } }) {
    const { tenantId } = caller;
    await services.workspace.transaction().execute(async (db) => {
      const vendors = await db
        .selectFrom('vendors')
        .select('id')
        .where('tenantId', '=', tenantId)
        .execute();
      for (const vendorId of [OWN, ...vendors.map(({ id }) => id)]) {
        await requestDiscovery(db, { tenantId, vendorId });
      }
      await db
        .updateTable('inventories')
        .set({ archiveAfterDays: afterDays })
        .where((where) => where.and({ tenantId, vendorId: OWN }))
        .execute();
      const detail = afterDays ? `After ${afterDays} days unseen` : 'Never';
      await audit(db, caller, { action: 'inventory.archiving', target: 'Inventory', detail });
    });
    return { success: true };
  },
};
