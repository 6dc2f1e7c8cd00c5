import { isDeepStrictEqual } from 'node:util';
import { lastIndicatorId } from '#server/modules/intel/indicators/write-indicators.ts';
import { type IntelView, intelViewOf } from '#server/modules/intel/intel-view.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import { moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';
import type { Services } from '#server/platform/services.ts';
import type { Follower } from '#server/store/followers.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import { findSource } from '#server/store/sources/sources.ts';
import { Arrivals, matchIndicators, noteCandidates } from './candidates.ts';
import { currentBasis, matchedIndicators, saveBasis, storedBasis } from './progress.ts';
import { reviewMatches } from './review.ts';
import { isInsideSensor } from './sensors.ts';

/** The change log of one run, as it bears on matches. */
interface Changes {
  lastIndicator: number;
  /** By tenant. */
  arrivals: Map<number, Arrivals>;
  /** The sources that lost data, or whose vantage or sharing changed. */
  revised: Set<number>;
  /** The sources that brought articles, indicators, warning lists or rankings. */
  published: Set<number>;
}

const INTELLIGENCE = ['article', 'indicator', 'edition', 'warningList', 'warningEntry', 'ranking'];

async function readChanges(services: Services, log: AsyncIterable<ChangeSet>): Promise<Changes> {
  const lastIndicator = await lastIndicatorId(services.reference);
  const changes: Changes = {
    lastIndicator,
    arrivals: new Map(),
    revised: new Set(),
    published: new Set(),
  };
  for await (const change of log) {
    if (change.revised) changes.revised.add(change.source);
    if (change.references.some((type) => INTELLIGENCE.includes(type))) {
      changes.published.add(change.source);
    }
    const source = lastIndicator > 0 ? await findSource(services.workspace, change.source) : null;
    if (!source || !isInsideSensor(source)) continue;
    const arrivals =
      changes.arrivals.get(source.tenantId) ??
      new Arrivals(await intelViewOf(services, source), lastIndicator);
    changes.arrivals.set(source.tenantId, arrivals);
    await arrivals.add([...change.facts, ...change.seenAgain]);
  }
  return changes;
}

/** A tenant that the changes do not concern costs a look at its progress and nothing more. */
async function followTenant(intel: IntelView, changes: Changes): Promise<void> {
  const { workspace } = intel.services;
  const [before, now] = [await storedBasis(intel), await currentBasis(intel)];
  const hasRevised = (list: 'sources' | 'sensors'): boolean =>
    now[list].some((id) => changes.revised.has(id)) ||
    before[list].some((id) => !now[list].includes(id));

  const isRevised = hasRevised('sources') || hasRevised('sensors');
  const after = isRevised ? 0 : await readCursor(workspace, matchedIndicators(intel));
  const hasCandidates = await matchIndicators(intel, after, changes.lastIndicator);
  const coversAll =
    isRevised ||
    hasCandidates ||
    now.articles !== before.articles ||
    now.sources.some((id) => changes.published.has(id));

  const arrivals = changes.arrivals.get(intel.tenantId)?.tallies ?? new Map();
  if (coversAll || arrivals.size > 0) {
    await noteCandidates(intel, [...arrivals.keys()]);
    await reviewMatches(intel, { arrivals, coversAll, rereads: hasRevised('sensors') });
  }
  if (!isDeepStrictEqual(before, now)) await saveBasis(intel, now);
  await moveCursor(workspace, matchedIndicators(intel), changes.lastIndicator);
}

export const matchFollower: Follower = {
  name: 'matches',

  async follow(services, log) {
    const changes = await readChanges(services, log);
    for (const { id } of await allTenants(services.workspace)) {
      await followTenant(await intelViewOf(services, { tenantId: id }), changes);
    }
  },
};
