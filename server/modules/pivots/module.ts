import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { Sharing } from '#contract/routes/lookup/pivots.ts';
import { findWarnings, isSharedByStrangers } from '#server/modules/intel/indicators/warnings.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { enrichAll } from '#server/modules/lookup/enrichment.ts';
import { loadSeen } from '#server/modules/lookup/seen.ts';
import type { Module } from '#server/platform/module.ts';
import { pageOfAnnouncedRanges } from './announced-ranges.ts';
import { lookUpAll } from './bulk-lookup.ts';
import { countSharers } from './counts.ts';
import { summarise } from './summary.ts';

/** The lookups that draw on every kind of data. */
export const pivotsModule: Module = {
  movable: true,
  handlers: {
    async 'POST /api/v1/pivots/counts'({ services, caller, input }) {
      const scope = await intelViewOf(services, caller);
      const view = { sightings: services.sightings, sources: scope.sourceIds };
      const warnings = await findWarnings(
        scope,
        input.pivots.map(({ value }) => value),
      );
      const results: Sharing[] = [];
      for (const { except, ...pivot } of input.pivots) {
        const warning = warnings.get(pivot.value)?.find(isSharedByStrangers)?.name;
        results.push({ ...(await countSharers(view, pivot, except)), warning });
        await letOthersIn();
      }
      return { results };
    },

    'GET /pt/v2/cards/summary': ({ services, caller, input }) =>
      summarise(services, caller, input.query),

    async 'GET /pt/v2/enrichment/bulk'({ services, caller, input }) {
      const records = await enrichAll(services, caller.tenantId, input.query);
      return { results: Object.fromEntries(records.map((record) => [record.queryValue, record])) };
    },

    async 'GET /api/v1/seen'({ services, caller, input: { query } }) {
      const seenOf = await loadSeen(services, caller.tenantId, [query]);
      return seenOf(query);
    },

    'GET /api/v1/networks': pageOfAnnouncedRanges,

    'POST /api/v1/lookups': async ({ services, caller, input }) => ({
      results: await lookUpAll(services, caller.tenantId, input.values),
    }),
  },
};
