import type { matchRoutes } from '#contract/routes/intel/matches.ts';
import { accusedCounts } from '#server/modules/intel/indicators/roles.ts';
import { type IntelView, intelViewOf, visibleArticles } from '#server/modules/intel/intel-view.ts';
import type { Handlers, Module } from '#server/platform/module.ts';
import { OWN_KINDS } from '#server/records/fact.ts';
import { contactRetention, listContacts, setContactRetention } from './contacts.ts';
import { decideMatches } from './decisions.ts';
import { matchesDemo } from './demo.ts';
import { matchFollower } from './follower.ts';
import { effectsOf } from './import-effects.ts';
import { IS_MATCHABLE } from './match-keys.ts';
import { listMatches } from './matches.ts';
import { isMatchingBehind } from './progress.ts';
import { describeSensors } from './sensors.ts';
import { readStory } from './story/story.ts';
import { matchMigrations } from './tables.ts';

async function countCheckable(intel: IntelView): Promise<number> {
  const { count } = await intel.db
    .selectFrom(accusedCounts(intel))
    .select((row) => row.fn.sum<number | null>('count').as('count'))
    .where('article', 'in', visibleArticles(intel).select('id'))
    .where(IS_MATCHABLE)
    .executeTakeFirstOrThrow();
  return count ?? 0;
}

const handlers: Handlers<typeof matchRoutes> = {
  async 'GET /api/v1/matches'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    return {
      ...(await listMatches(intel, input)),
      sensors: await describeSensors(intel),
      indicators: await countCheckable(intel),
      pending: await isMatchingBehind(intel),
    };
  },

  'GET /api/v1/matches/:id': async ({ services, caller, input }) =>
    readStory(await intelViewOf(services, caller), input.id),

  'POST /api/v1/matches/state': async ({ services, caller, input }) => ({
    changed: await decideMatches(services, caller, input),
  }),

  'GET /api/v1/contacts': async ({ services, caller, input }) =>
    listContacts(await intelViewOf(services, caller), input),

  'GET /api/v1/contacts/retention': async ({ services, caller }) => ({
    days: await contactRetention(services.workspace, caller.tenantId),
  }),

  async 'PUT /api/v1/contacts/retention'({ services, caller, input }) {
    await setContactRetention(services.workspace, caller, input.days);
    return input;
  },
};

export const matchesModule: Module = {
  movable: true,
  heavy: [{ routes: ['GET /api/v1/matches'], workspace: ['matches', 'matchMachines'] }],
  migrations: matchMigrations,
  handlers,
  followers: [matchFollower],
  effectsOf,
  demo: matchesDemo,

  async retentionRule({ workspace }, { kind, tenantId }) {
    const days = kind === 'sensor' ? await contactRetention(workspace, tenantId) : null;
    return days === null ? null : { days, kinds: OWN_KINDS };
  },
};
