import type { surfaceRoutes } from '#contract/routes/attack-surface/surfaces.ts';
import { DAY_MS, dayNumber, toDay } from '#contract/time.ts';
import { cveScope, readDetails } from '#server/modules/attack-surface/cves/read.ts';
import { catalogue } from '#server/modules/attack-surface/insights/catalogue.ts';
import { findSurface, vendorSurfaces } from '#server/modules/attack-surface/inventory.ts';
import { namedProducts } from '#server/modules/attack-surface/matching/match.ts';
import { listAssets } from '#server/modules/attack-surface/views/assets.ts';
import { softwareNamed } from '#server/modules/attack-surface/views/exposure.ts';
import { countGroups } from '#server/modules/attack-surface/views/groups.ts';
import { countUnknown, listUnknown } from '#server/modules/attack-surface/views/software.ts';
import { summarise, summariseOne } from '#server/modules/attack-surface/views/summaries.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { bit } from '#server/platform/db/sql.ts';
import type { Handlers } from '#server/platform/module.ts';
import { requestCatchUp } from '#server/store/followers.ts';

export const surfaceHandlers: Handlers<typeof surfaceRoutes> = {
  'GET /api/v1/attack-surface/insights': async () => ({ results: [...catalogue] }),

  async 'GET /api/v1/attack-surface/summary'({ input, caller, services: { workspace: db } }) {
    const surface = await findSurface(db, caller, input.vendor);
    const { tenantId, vendorId } = surface;
    const state = await db
      .selectFrom('surfaceStates')
      .selectAll()
      .where('tenantId', '=', tenantId)
      .executeTakeFirst();
    const totals = await db
      .selectFrom('surfaceTotals')
      .selectAll()
      .where((where) => where.and({ tenantId, vendorId }))
      .where('day', '>=', dayNumber(input.start ?? 0))
      .where('day', '<=', dayNumber(input.end ?? Date.now()))
      .orderBy('day')
      .execute();
    return {
      ...(await summariseOne(db, surface)),
      includeInternal: state?.includeInternal === 1,
      fixes: await countGroups(db, surface, { kind: 'fix' }),
      overdue: await countGroups(db, surface, { kind: 'fix', overdue: true }),
      unknownVersions: await countUnknown(db, surface, 'version'),
      unknownProducts: await countUnknown(db, surface, 'product'),
      trend: totals.map((row) => ({ ...row, day: toDay(row.day * DAY_MS) })),
    };
  },

  async 'GET /api/v1/attack-surface/vendors'({ caller, services: { workspace: db } }) {
    const results = await summarise(db, await vendorSurfaces(db, caller.tenantId));
    return { total: results.length, results };
  },

  async 'GET /api/v1/attack-surface/assets'({ input, caller, services: { workspace: db } }) {
    return listAssets(db, await findSurface(db, caller, input.vendor), input);
  },

  async 'GET /api/v1/attack-surface/unknown-versions'({ input, caller, services }) {
    const db = services.workspace;
    const surface = await findSurface(db, caller, input.vendor);
    if (!input.cve) return listUnknown(db, surface, 'version', input);
    const details = await readDetails(await cveScope(services, caller.tenantId), [input.cve.text]);
    const named = [...details.values()].flatMap(namedProducts);
    return listUnknown(
      db,
      surface,
      'version',
      input,
      await softwareNamed(db, caller.tenantId, named),
    );
  },

  async 'GET /api/v1/attack-surface/unknown-products'({
    input,
    caller,
    services: { workspace: db },
  }) {
    return listUnknown(db, await findSurface(db, caller, input.vendor), 'product', input);
  },

  async 'PUT /api/v1/attack-surface/settings'({ input, caller, services }) {
    const includeInternal = bit(input.includeInternal);
    await services.workspace.transaction().execute(async (db) => {
      await db
        .insertInto('surfaceStates')
        .values({ tenantId: caller.tenantId, includeInternal })
        .onConflict((existing) => existing.doUpdateSet({ includeInternal }))
        .execute();
      const detail = includeInternal ? 'counted' : 'left out';
      await audit(db, caller, {
        action: 'attack-surface.configure',
        target: 'Internal assets',
        detail,
      });
      await requestCatchUp(db);
    });
    return { success: true };
  },
};
