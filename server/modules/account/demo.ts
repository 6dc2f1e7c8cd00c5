import { dayNumber } from '#contract/time.ts';
import { seededRandom } from '#server/demo/random.ts';
import { campaign, company, daysAgo } from '#server/demo/story.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import { createApiKey } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { visibleSources } from '#server/store/sources/sources.ts';

/** For the throwaway demo, whose quota charts would be all but empty under the defaults. */
export const DEMO_LIMITS = {
  user: { search_web: 2000, search_api: 25_000, projects_private: 50, basic_monitors: 100 },
  organization: {
    search_web: 5000,
    search_api: 100_000,
    projects_private: 200,
    basic_monitors: 500,
  },
};

const DAYS = 60;
const WEEKEND = new Set([0, 6]);

/** Newest first: the trail from the reported lure to the rest of the campaign. */
const TRAIL = [
  'larkspur-login.example',
  ...campaign.servers.map(({ address }) => address).toReversed(),
  campaign.infected.name,
  campaign.commandServer,
  'xn--lrkspur-5wa.example',
  'tally-payroll-secure.example',
  company.domain,
];

/** Nobody is shown the key, and it goes with its source. */
async function addSensorKey(db: WorkspaceDb, tenantId: number): Promise<void> {
  const { all } = await visibleSources(db, tenantId);
  const sensor = all.find(({ demo, kind }) => demo && kind === 'sensor');
  if (sensor) await createApiKey(db, { tenantId, sourceId: sensor.id }, 'Head office');
}

export const accountDemo: DemoPart = {
  async seed({ workspace }, { tenantId, userId }, today) {
    await addSensorKey(workspace, tenantId);
    const random = seededRandom('lookups');
    const owner = { tenantId, userId, demo: 1 } as const;
    const usage = Array.from({ length: DAYS }, (_, index) => index + 1).flatMap((age) => {
      const time = daysAgo(today, age);
      const isWeekend = WEEKEND.has(new Date(time).getUTCDay());
      const effort = (isWeekend ? 0.2 : 1) * (age <= campaign.infected.since ? 2 : 1);
      const counts = { web: random.between(12, 30), api: random.between(40, 90) };
      return (['web', 'api'] as const).map((source) => {
        return {
          ...owner,
          source,
          day: dayNumber(time),
          count: Math.round(counts[source] * effort),
        };
      });
    });
    const history = TRAIL.map((focus, index) => {
      const at = daysAgo(today, 1 + Math.floor(index / 3), 16 - index * 0.7);
      return { ...owner, source: 'web' as const, focus, context: 'lookup', size: 1, at };
    });
    await workspace.insertInto('searchUsage').values(usage).execute();
    await workspace.insertInto('searchHistory').values(history).execute();
  },
  async remove({ workspace }, tenantId) {
    for (const table of ['searchUsage', 'searchHistory'] as const) {
      await workspace
        .deleteFrom(table)
        .where('tenantId', '=', tenantId)
        .where('demo', '=', 1)
        .execute();
    }
  },
};
