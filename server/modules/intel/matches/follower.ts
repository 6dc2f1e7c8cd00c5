import { isDeepStrictEqual } from 'node:util';
import { listedKeys } from '#server/modules/intel/indicators/keys.ts';
import { lastIndicatorId } from '#server/modules/intel/indicators/write-indicators.ts';
import { type IntelView, intelViewOf } from '#server/modules/intel/intel-view.ts';
import { isInsideSensor } from '#server/modules/lookup/log-coverage.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import { moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';
import type { Services } from '#server/platform/services.ts';
import { ALIAS } from '#server/records/certificates/certificate-identity.ts';
import type { Fact } from '#server/records/fact.ts';
import { INTELLIGENCE_TYPES } from '#server/records/intel.ts';
import type { Follower } from '#server/store/followers.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import { allSources, findSource } from '#server/store/sources/sources.ts';
import { reviewAfterDeletions } from './deletions.ts';
import { forgetDevices, nameDevices } from './devices/devices.ts';
import { Arrivals, matchIndicators, noteCandidates } from './evidence/candidates.ts';
import { currentBasis, matchedIndicators, saveBasis, storedBasis } from './progress.ts';
import { lastRaise } from './raises.ts';
import { reviewMatches } from './review.ts';

/** The change log of one run, as it bears on matches. */
interface Changes {
  lastIndicator: number;
  /** By tenant. */
  arrivals: Map<number, Arrivals>;
  /** The sources in which something was undone, or whose vantage or sharing changed. */
  revised: Set<number>;
  /** The sources that brought articles, indicators, warning lists or rankings. */
  published: Set<number>;
  /** The keys of listed certificates that have gained another id, by which old events may know them. */
  aliased: Set<string>;
}

const isAlias = ({ kind, attribute }: Fact): boolean =>
  kind === 'certificate-field' && attribute === ALIAS;

async function listedAliases({ reference }: Services, change: ChangeSet): Promise<string[]> {
  const renamed = new Set(change.facts.filter(isAlias).map(({ subject }) => subject));
  if (renamed.size === 0) return [];
  const keys = [...change.facts, ...change.seenAgain]
    .filter((fact) => isAlias(fact) && renamed.has(fact.subject))
    .flatMap(({ subject, value }) => [subject, value]);
  return listedKeys(reference, keys);
}

async function readChanges(services: Services, log: AsyncIterable<ChangeSet>): Promise<Changes> {
  const lastIndicator = await lastIndicatorId(services.reference);
  const changes: Changes = {
    lastIndicator,
    arrivals: new Map(),
    revised: new Set(),
    published: new Set(),
    aliased: new Set(),
  };
  for await (const change of log) {
    if (change.revised) changes.revised.add(change.source);
    if (change.references.some((type) => INTELLIGENCE_TYPES.includes(type))) {
      changes.published.add(change.source);
    }
    if (lastIndicator === 0) continue;
    for (const key of await listedAliases(services, change)) changes.aliased.add(key);

    const source = await findSource(services.workspace, change.source);
    if (!source || !isInsideSensor(source)) continue;
    const arrivals =
      changes.arrivals.get(source.tenantId) ??
      new Arrivals(await intelViewOf(services, source), lastIndicator);
    changes.arrivals.set(source.tenantId, arrivals);
    await arrivals.add(change);
  }
  return changes;
}

/** A tenant that the changes do not concern costs a look at its progress and nothing more. */
async function followTenant(intel: IntelView, changes: Changes): Promise<void> {
  const { workspace } = intel.services;
  const [before, now] = [await storedBasis(intel), await currentBasis(intel)];
  const raisedBefore = await lastRaise(workspace);
  // What a removed source leaves behind is read again in steps, by `reviewAfterDeletions`.
  const standing = (await allSources(workspace)).filter(({ removing }) => !removing);
  const hasRevised = (list: 'sources' | 'sensors'): boolean =>
    now[list].some((id) => changes.revised.has(id)) ||
    standing.some(({ id }) => before[list].includes(id) && !now[list].includes(id));

  const isRevised = hasRevised('sources') || hasRevised('sensors');
  const after = isRevised ? 0 : await readCursor(workspace, matchedIndicators(intel));
  const { isAnySeen, inEvents } = await matchIndicators(intel, after, changes.lastIndicator);
  const coversAll =
    isRevised ||
    isAnySeen ||
    now.articles !== before.articles ||
    now.sources.some((id) => changes.published.has(id));

  const arrivals = (await changes.arrivals.get(intel.tenantId)?.finish()) ?? new Map();
  const due = [...arrivals.keys(), ...changes.aliased];
  if (coversAll || due.length > 0) {
    await noteCandidates(intel, due);
    const lostSightings = hasRevised('sensors');
    await reviewMatches(intel, {
      arrivals,
      inEvents,
      due: coversAll ? 'all' : due,
      rereads: (key) => lostSightings || changes.aliased.has(key),
    });
  }

  const leasedAt = changes.arrivals.get(intel.tenantId)?.leasedAt;
  if (hasRevised('sensors')) await forgetDevices(intel, 'all');
  else if (leasedAt?.size) await forgetDevices(intel, leasedAt);
  await nameDevices(intel, raisedBefore);

  if (!isDeepStrictEqual(before, now)) await saveBasis(intel, now);
  await moveCursor(workspace, matchedIndicators(intel), changes.lastIndicator);
}

export const matchFollower: Follower = {
  name: 'matches',
  followDeletions: reviewAfterDeletions,

  async follow(services, log) {
    const changes = await readChanges(services, log);
    for (const { id } of await allTenants(services.workspace)) {
      await followTenant(await intelViewOf(services, { tenantId: id }), changes);
    }
  },
};
