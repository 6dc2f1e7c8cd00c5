import { type IntelView, intelViewOf } from '#server/modules/intel/intel-view.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Services } from '#server/platform/services.ts';
import type { Step } from '#server/store/followers.ts';
import type { Deletion } from '#server/store/sightings/model.ts';
import { allSources } from '#server/store/sources/sources.ts';
import { nameDevices } from './devices/devices.ts';
import { isUrlKey } from './match-keys.ts';
import { lastRaise } from './raises.ts';
import { reviewMatches } from './review.ts';

const MATCHES_A_STEP = 200;

async function reviewSome(intel: IntelView, keys: string[], lostSightings: boolean): Promise<void> {
  const raisedBefore = await lastRaise(intel.services.workspace);
  const nothingNew = { arrivals: new Map(), inEvents: new Map() };
  await reviewMatches(intel, { ...nothingNew, due: keys, rereads: () => lostSightings });
  await nameDevices(intel, raisedBefore);
}

/** Reviews the matches of each tenant that lost data. A deletion makes no new match. */
export async function reviewAfterDeletions(
  services: Services,
  deletions: readonly Deletion[],
  step: Step,
): Promise<void> {
  const { workspace } = services;
  const ids = deletions.map(({ source }) => source);
  const sources = (await allSources(workspace)).filter(({ id }) => ids.includes(id));

  for (const { id: tenantId } of await allTenants(workspace)) {
    const own = sources.filter((source) => source.tenantId === tenantId);
    if (own.length === 0 && !sources.some(({ shared }) => shared)) continue;
    const lostSightings = own.some(({ kind }) => kind === 'sensor');

    const matches = workspace.selectFrom('matches').where('tenantId', '=', tenantId);
    const keys = (await matches.select('key').execute()).map(({ key }) => key);
    // Pages come first, since the match of their address depends on theirs.
    keys.sort((a, b) => Number(isUrlKey(b)) - Number(isUrlKey(a)));
    for (const some of chunksOf(keys, MATCHES_A_STEP)) {
      await step(async () => {
        await reviewSome(await intelViewOf(services, { tenantId }), some, lostSightings);
      });
    }
  }
}
