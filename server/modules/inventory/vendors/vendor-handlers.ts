import type { vendorRoutes } from '#contract/routes/attack-surface/vendors.ts';
import { VENDOR_TIERS } from '#contract/terms/inventory.ts';
import { addSeeds, readSeeds } from '#server/modules/inventory/seeds.ts';
import { MAX_TABLE_BYTES, readTable } from '#server/modules/inventory/uploaded-table.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { AppError } from '#server/platform/errors.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import { readBody } from '#server/platform/http/read-input.ts';
import type { Handlers } from '#server/platform/module.ts';
import { readVendorRows, VENDOR_LAYOUT } from './vendor-file.ts';
import { requireOwnSites, requireUnclaimed } from './vendor-seeds.ts';
import { createVendor, deleteVendor, updateVendor, vendorNamed } from './vendors.ts';

const VENDORS_PER_TRANSACTION = 20;
/** The id of no inventory, for a vendor that does not exist yet. */
const NEW_VENDOR = -1;

export const vendorHandlers: Handlers<typeof vendorRoutes> = {
  async 'GET /api/v1/vendors'({ services: { workspace: db }, caller: { tenantId }, input }) {
    const vendors = await db
      .selectFrom('vendors')
      .selectAll()
      .where('tenantId', '=', tenantId)
      .orderBy('name')
      .execute();
    const seeds = await db
      .selectFrom('seeds')
      .select(['vendorId', 'name'])
      .where((where) => where.and({ tenantId, excluded: 0 }))
      .orderBy('id')
      .execute();
    const counts = await db
      .selectFrom('assets')
      .select(({ fn }) => ['vendorId', 'state', fn.countAll<number>().as('count')])
      .where('tenantId', '=', tenantId)
      .where('vendorId', '>', 0)
      .where('removedState', 'is', null)
      .groupBy(['vendorId', 'state'])
      .execute();
    const countOf = new Map(
      counts.map(({ vendorId, state, count }) => [`${vendorId} ${state}`, count]),
    );

    const rows = vendors
      .filter(({ tier }) => !input.tier || input.tier === tier)
      .map((vendor) => ({
        ...vendor,
        rank: VENDOR_TIERS.indexOf(vendor.tier),
        seeds: seeds.filter(({ vendorId }) => vendorId === vendor.id).map(({ name }) => name),
        assets: countOf.get(`${vendor.id} CONFIRMED`) ?? 0,
        candidates:
          (countOf.get(`${vendor.id} CANDIDATE`) ?? 0) +
          (countOf.get(`${vendor.id} CANDIDATE_INVESTIGATE`) ?? 0),
      }));
    const sort = input.sort === 'tier' ? 'rank' : input.sort;
    return pageInMemory(rows, { ...input, sort }, (row) => [row.name, row.owner, ...row.seeds]);
  },

  async 'POST /api/v1/vendors'({ services, caller, input }) {
    const vendor = { ...input, seeds: readSeeds(input.seeds, 'seeds') };
    await requireOwnSites(input.name, input.seeds);
    await requireUnclaimed(
      services.workspace,
      { tenantId: caller.tenantId, vendorId: NEW_VENDOR },
      vendor.seeds,
    );
    return {
      id: await services.workspace.transaction().execute((db) => createVendor(db, caller, vendor)),
    };
  },

  async 'PUT /api/v1/vendors/:id'({ services, caller, input }) {
    await services.workspace
      .transaction()
      .execute((db) => updateVendor(db, caller, input.id, input));
    return { success: true };
  },

  async 'DELETE /api/v1/vendors/:id'({ services, caller, input }) {
    await services.workspace.transaction().execute((db) => deleteVendor(db, caller, input.id));
    return { success: true };
  },

  async 'POST /api/v1/vendors/import'({ services, caller, input, exchange }) {
    const file = { name: input.file, bytes: await readBody(exchange.body, MAX_TABLE_BYTES) };
    const { accepted, rejected } = readVendorRows(await readTable(file, VENDOR_LAYOUT));
    const added = new Set<number>();
    const updated = new Set<number>();
    for (const vendors of chunksOf(accepted, VENDORS_PER_TRANSACTION)) {
      await services.workspace.transaction().execute(async (db) => {
        for (const vendor of vendors) {
          const known = await vendorNamed(db, caller.tenantId, vendor.name);
          const scope = { tenantId: caller.tenantId, vendorId: known?.id ?? NEW_VENDOR };
          try {
            await requireOwnSites(vendor.name, vendor.websites);
            await requireUnclaimed(db, scope, vendor.seeds);
          } catch (error) {
            if (!(error instanceof AppError)) throw error;
            rejected.push({ position: vendor.position, message: error.message });
            continue;
          }
          if (!known) {
            added.add(await createVendor(db, caller, vendor));
            continue;
          }
          if (!added.has(known.id)) updated.add(known.id);
          await updateVendor(db, caller, known.id, { tier: vendor.tier, owner: vendor.owner });
          await addSeeds(db, caller, scope, vendor.seeds);
        }
      });
    }
    return { added: added.size, updated: updated.size, rejected };
  },
};
