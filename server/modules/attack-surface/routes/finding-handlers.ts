import type { findingRoutes } from '#contract/routes/attack-surface/findings.ts';
import { triage } from '#server/modules/attack-surface/findings/triage.ts';
import { findSurface } from '#server/modules/attack-surface/inventory.ts';
import { countByPriority, listFindings } from '#server/modules/attack-surface/views/findings.ts';
import { listGroups } from '#server/modules/attack-surface/views/groups.ts';
import type { Handlers } from '#server/platform/module.ts';

export const findingHandlers: Handlers<typeof findingRoutes> = {
  async 'GET /api/v1/attack-surface/observations'({ input, caller, services: { workspace: db } }) {
    const surface = await findSurface(db, caller, input.vendor);
    const filters = { ...input, kind: 'insight', key: input.insight?.toString() } as const;
    const { total, results } = await listGroups(db, surface, filters);
    return { total, results: results.map((row) => ({ ...row, insight: Number(row.key) })) };
  },

  async 'GET /api/v1/attack-surface/fixes'({ input, caller, services: { workspace: db } }) {
    const surface = await findSurface(db, caller, input.vendor);
    const userId = input.mine ? caller.userId : undefined;
    const { total, results } = await listGroups(db, surface, { ...input, userId, kind: 'fix' });
    return { total, results: results.map((row) => ({ ...row, fix: row.key })) };
  },

  async 'GET /api/v1/attack-surface/findings'({ input, caller, services: { workspace: db } }) {
    return listFindings(db, await findSurface(db, caller, input.vendor), input);
  },

  async 'GET /api/v1/attack-surface/changes'({ input, caller, services: { workspace: db } }) {
    const surface = await findSurface(db, caller, input.vendor);
    return {
      new: await countByPriority(db, surface, { ...input, change: 'new' }),
      fixed: await countByPriority(db, surface, { ...input, change: 'fixed' }),
    };
  },

  async 'POST /api/v1/attack-surface/triage'({ input, caller, services }) {
    return { success: true, findings: await triage(services.workspace, caller, input) };
  },
};
