import { sql } from 'kysely';
import type { AgeingSettings, standingRoutes } from '#contract/routes/intel/standing.ts';
import { DEFAULT_PERIODS } from '#contract/terms/intel.ts';
import { type IntelView, intelViewOf, sourcesSearched } from '#server/modules/intel/intel-view.ts';
import { deleteInSteps } from '#server/platform/db/delete-in-steps.ts';
import { notFound } from '#server/platform/errors.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import type { Handlers, Module } from '#server/platform/module.ts';
import { choosePeriods, chosenPeriods } from './ageing.ts';
import { awaitingReview } from './review-list.ts';
import { standingMigrations } from './tables.ts';

async function ageingSettings(intel: IntelView): Promise<AgeingSettings> {
  const chosen = await chosenPeriods(intel);
  const publishing = await sourcesSearched(intel);
  const sources = intel.sources.all
    .filter(({ id, name }) => publishing.includes(name) || chosen.has(id))
    .map(({ id, name }) => ({ id, name, periods: chosen.get(id) ?? {} }));
  return { periods: { ...DEFAULT_PERIODS, ...chosen.get(null) }, sources };
}

const handlers: Handlers<typeof standingRoutes> = {
  'GET /api/v1/intel/ageing': async ({ services, caller }) =>
    ageingSettings(await intelViewOf(services, caller)),

  async 'PUT /api/v1/intel/ageing'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const source = intel.sources.all.find(({ id }) => id === input.source) ?? null;
    if (input.source !== undefined && !source) throw notFound(`Source ${input.source}`);
    await choosePeriods(services.workspace, caller, source, input.periods);
    return ageingSettings(intel);
  },

  async 'GET /api/v1/intel/review'({ services, caller, input }) {
    const rows = await awaitingReview(await intelViewOf(services, caller), input);
    return pageInMemory(rows, input, ({ value, note, articles }) => [
      value,
      note,
      ...articles.map(({ title }) => title),
    ]);
  },
};

export const standingModule: Module = {
  movable: true,
  heavy: [{ routes: ['GET /api/v1/intel/review'], reference: ['indicators'] }],
  migrations: standingMigrations,
  handlers,

  async dropSource({ reference }, { id }) {
    await deleteInSteps(reference, 'feedListings', sql`source = ${id}`);
  },
};
