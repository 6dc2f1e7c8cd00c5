import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { Sharing } from '#contract/routes/pivots.ts';
import type { Module } from '#server/module.ts';
import { visibleSources } from '#server/modules/data/sources.ts';
import { enrichAll } from '#server/modules/lookup/enrichment.ts';
import { lookUpAll } from './bulk-lookup.ts';
import { countSharers } from './counts.ts';
import { summarise } from './summary.ts';

/** The lookups that draw on every kind of data. */
export const pivotsModule: Module = {
  handlers: {
    async 'POST /api/v1/pivots/counts'({ services: { workspace, sightings }, caller, input }) {
      const { ids: sources } = await visibleSources(workspace, caller.tenantId);
      const results: Sharing[] = [];
      for (const { except, ...pivot } of input.pivots) {
        results.push(await countSharers({ sightings, sources }, pivot, except));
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

    'POST /api/v1/lookups': async ({ services, caller, input }) => ({
      results: await lookUpAll(services, caller.tenantId, input.values),
    }),
  },
};
