import { requestDiscovery } from '#server/modules/inventory/inventories.ts';
import { requestCatchUp } from '#server/store/followers.ts';

const without = (row, ...fields) =>
  Object.fromEntries(Object.entries(row).filter(([field]) => !fields.includes(field)));
const sorted = (rows) => rows.sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));

/** All that is worked out for a user's tenant, less ids and the record of when it was noticed. */
export async function derivedData({ services }, user) {
  const db = services.workspace;
  const { tenantId } = user.caller;
  async function rowsOf(table, ...history) {
    const rows = await db.selectFrom(table).selectAll().where('tenantId', '=', tenantId).execute();
    return rows.map((row) => without(row, ...history));
  }

  const assets = await rowsOf('assets', 'uuid', 'runId', 'createdAt', 'updatedAt', 'revision');
  const nameOf = new Map(assets.map(({ id, type, name }) => [id, `${type} ${name}`]));
  const ofAssets = async (table, ...history) =>
    sorted(
      (await rowsOf(table, ...history)).map(({ assetId, ...row }) => ({
        asset: nameOf.get(assetId),
        ...row,
      })),
    );
  const matches = await user.call('GET /api/v1/matches', { sort: 'indicator', size: 100 });
  const machines = await user.call('GET /api/v1/machines', { sort: 'address', size: 100 });
  const newDomains = await user.call('GET /api/v1/new-domains', { sort: 'domain', size: 100 });
  const summary = await user.call('GET /api/v1/attack-surface/summary');

  return {
    matches: matches.results.map((match) => without(match, 'id', 'foundAt')),
    machines: machines.results,
    newDomains: newDomains.results,
    assets: sorted(assets.map((asset) => without(asset, 'id'))),
    evaluated: sorted(await rowsOf('surfaceAssets', 'id', 'uuid', 'digest', 'countedSince')),
    findings: await ofAssets(
      'findings',
      'id',
      'raisedAt',
      'closedAt',
      'formerDates',
      'openedAt',
      'fixedAt',
      'pastFixes',
    ),
    groups: await ofAssets('findingGroups', 'dueAt'),
    software: await ofAssets('surfaceSoftware'),
    counts: {
      matches: without(matches, 'results'),
      historyDays: newDomains.historyDays,
      observations: summary.observations,
      insights: summary.insights,
      totals: sorted(await rowsOf('surfaceTotals')),
    },
  };
}

/** Deletes what was worked out, keeps what people decided, and has it all worked out again. */
export async function rebuild({ services, settled }, user) {
  const { workspace, sightings } = services;
  const { tenantId } = user.caller;
  for (const { id } of (await user.call('GET /api/v1/sources')).results) {
    await sightings.announceRevision(id);
  }
  await workspace.transaction().execute(async (db) => {
    const ofTenant = (table) => db.deleteFrom(table).where('tenantId', '=', tenantId);
    for (const table of ['matches', 'surfaceAssets', 'surfaceTotals', 'cursors']) {
      await ofTenant(table).execute();
    }
    await ofTenant('assets').where('decided', '=', 0).where('edited', '=', 0).execute();

    const inventories = db.selectFrom('inventories').select(['tenantId', 'vendorId']);
    for (const inventory of await inventories.where('tenantId', '=', tenantId).execute()) {
      await requestDiscovery(db, inventory);
    }
    await requestCatchUp(db);
  });
  await settled();
}
