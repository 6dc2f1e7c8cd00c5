import { isDeepStrictEqual } from 'node:util';
import { changedKeys, lastIndicatorChange } from '#server/modules/intel/indicators/changes.ts';
import { listedKeys, textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { lastIndicatorId } from '#server/modules/intel/indicators/write-indicators.ts';
import { type IntelView, intelViewOf } from '#server/modules/intel/intel-view.ts';
import { isInsideSensor } from '#server/modules/lookup/log-coverage.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import { moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';
import type { Services } from '#server/platform/services.ts';
import { ALIAS } from '#server/records/certificates/certificate-identity.ts';
import type { Fact } from '#server/records/fact.ts';
import type { Follower } from '#server/store/followers.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import { allSources, findSource } from '#server/store/sources/sources.ts';
import { reviewAfterDeletions } from './deletions.ts';
import { forgetDevices, nameDevices } from './devices/devices.ts';
import { Arrivals, matchIndicators, noteCandidates } from './evidence/candidates.ts';
import { isUrlKey, keyOfHostIn } from './match-keys.ts';
import {
  currentBasis,
  matchedIndicators,
  REVIEWED_CHANGES,
  saveBasis,
  storedBasis,
} from './progress.ts';
import { lastRaise } from './raises.ts';
import { reviewMatches } from './review.ts';

/** The change log of one run, as it bears on matches. */
interface Changes {
  lastIndicator: number;
  /** By tenant. */
  arrivals: Map<number, Arrivals>;
  /** The sources in which something was undone, or whose vantage or sharing changed. */
  revised: Set<number>;
  lastChange: number;
  /** The sources that brought something which may bear on any match. */
  published: Set<number>;
  /** The keys of listed certificates that have gained another id, by which old events may know them. */
  aliased: Set<string>;
}

/** Indicators have a log of their own, and articles are part of the basis. */
const FAR_REACHING = ['edition', 'warningList', 'warningEntry', 'ranking'];
/** Past this many, all matches are reviewed. */
const MOST_CHANGED_KEYS = 5000;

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
    lastChange: await lastIndicatorChange(services.reference),
    arrivals: new Map(),
    revised: new Set(),
    published: new Set(),
    aliased: new Set(),
  };
  for await (const change of log) {
    if (change.revised) changes.revised.add(change.source);
    if (change.references.some((type) => FAR_REACHING.includes(type))) {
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

/** The keys of the matches whose indicators were added, changed or removed. Null if very many were. */
async function restatedMatches(intel: IntelView): Promise<string[] | null> {
  const { workspace } = intel.services;
  const after = await readCursor(workspace, REVIEWED_CHANGES);
  const changed = await changedKeys(intel, after, MOST_CHANGED_KEYS);
  if (changed.length === MOST_CHANGED_KEYS) return null;
  if (changed.length === 0) return [];

  // A page's indicator is stored under the key of its host.
  const hosts = new Set(changed);
  const matches = await workspace
    .selectFrom('matches')
    .select('key')
    .where('tenantId', '=', intel.tenantId)
    .where('key', 'like', 't%://%')
    .execute();
  const pages = matches.map(({ key }) => key).filter(isUrlKey);
  return [...changed, ...pages.filter((key) => hosts.has(keyOfHostIn(textOfKey(key))))];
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
  const { seen, inEvents } = await matchIndicators(intel, after, changes.lastIndicator);
  const isFarReaching =
    isRevised ||
    now.articles !== before.articles ||
    now.sources.some((id) => changes.published.has(id));
  const restated = isFarReaching ? null : await restatedMatches(intel);

  const arrivals = (await changes.arrivals.get(intel.tenantId)?.finish()) ?? new Map();
  const candidates = [...arrivals.keys(), ...changes.aliased];
  const due = restated ? [...candidates, ...seen, ...restated] : 'all';
  if (due === 'all' || due.length > 0) {
    await noteCandidates(intel, candidates);
    const lostSightings = hasRevised('sensors');
    await reviewMatches(intel, {
      arrivals,
      inEvents,
      due,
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
    if (changes.lastChange > 0) {
      await moveCursor(services.workspace, REVIEWED_CHANGES, changes.lastChange);
    }
  },
};
