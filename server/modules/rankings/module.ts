import { sql } from 'kysely';
import { splitName } from '#contract/values/domains.ts';
import { deleteInSteps } from '#server/platform/db/delete-in-steps.ts';
import type { Module } from '#server/platform/module.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import { rankingsOf, writeRankings } from './rankings.ts';
import { rankingsMigration } from './tables.ts';

export const rankingsModule: Module = {
  migrations: [rankingsMigration],
  referenceWriters: { ranking: writeRankings },

  handlers: {
    async 'GET /api/v1/popularity'({ services, caller, input: { query } }) {
      if (query.type !== 'domain') return { domain: null, rank: null };
      const domain = splitName(query.text).primaryDomain;
      const { ids } = await visibleSources(services.workspace, caller.tenantId);
      const info = (await rankingsOf(services.reference, ids, [domain])).get(domain);
      return { domain, rank: info?.current ? info.rank : null };
    },
  },

  async dropSource({ reference }, { id }) {
    await deleteInSteps(reference, 'rankingLists', sql`source = ${id}`);
    await deleteInSteps(reference, 'rankings', sql`source = ${id}`);
  },
};
