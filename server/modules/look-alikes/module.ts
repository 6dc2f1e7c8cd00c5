import type { lookAlikeRoutes } from '#contract/routes/attack-surface/look-alikes.ts';
import type { Handlers, Module } from '#server/platform/module.ts';
import { lookAlikesDemo } from './demo.ts';
import { lookAlikesFollower } from './follower.ts';
import { countsBy, listLookAlikes } from './list.ts';
import { abuseReport } from './report.ts';
import { storeCertificatesJob } from './searches/certificates.ts';
import { ownQuestions } from './searches/plan.ts';
import { startSearching } from './searches/searcher.ts';
import { describeSearches } from './searches/status.ts';
import { markLookAlikes } from './states.ts';
import { lookAlikesMigration } from './tables.ts';
import { listWatches, unwatch, watch, watchedNames } from './watched.ts';

const handlers: Handlers<typeof lookAlikeRoutes> = {
  'GET /api/v1/look-alikes': ({ services, caller, input }) =>
    listLookAlikes(services, caller.tenantId, input),

  async 'POST /api/v1/look-alikes/marks'({ services, caller, input }) {
    const names = input.names.map(({ text }) => text);
    return { marked: await markLookAlikes(services, caller, names, input.state) };
  },

  'GET /api/v1/look-alikes/report': ({ services, caller, input }) =>
    abuseReport(services, caller.tenantId, input.name.text),

  async 'GET /api/v1/look-alikes/watched'({ services, caller: { tenantId } }) {
    const watches = await listWatches(services.workspace, tenantId);
    const counts = await countsBy(services.workspace, tenantId, 'resembles');
    return {
      total: watches.length,
      results: watches.map((each) => ({ ...each, lookAlikes: counts.get(each.domain) ?? 0 })),
      searches: await describeSearches(services, tenantId),
    };
  },

  async 'POST /api/v1/look-alikes/watched'({ services, caller, input }) {
    const watched = await watch(services.workspace, caller, input.domain);
    const counts = await countsBy(services.workspace, caller.tenantId, 'resembles');
    return { ...watched, lookAlikes: counts.get(watched.domain) ?? 0 };
  },

  async 'DELETE /api/v1/look-alikes/watched'({ services, caller, input }) {
    await unwatch(services.workspace, caller, input.domain);
    return { success: true };
  },
};

export const lookAlikesModule: Module = {
  movable: true,
  heavy: [
    {
      routes: ['GET /api/v1/look-alikes', 'GET /api/v1/look-alikes/watched'],
      workspace: ['lookAlikes'],
    },
  ],
  migrations: [lookAlikesMigration],
  handlers,
  jobs: [storeCertificatesJob],
  followers: [lookAlikesFollower],
  watchedNames,
  ownQuestions,
  onServe: startSearching,
  demo: lookAlikesDemo,
};
