// What a list's entries are worked out from, in a form that is cheap to compare.
import { sql } from 'kysely';
import { DAY_MS, HOUR_MS } from '#contract/time.ts';
import { lastChangeFor } from '#server/modules/intel/indicators/changes.ts';
import { articlesTagged } from '#server/modules/intel/indicators/origins.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { currentBasis } from '#server/modules/intel/matches/progress.ts';
import { chosenPeriods } from '#server/modules/intel/standing/ageing.ts';
import { approvedPlaces } from '#server/modules/inventory/approved-assets.ts';
import { entriesOf } from '#server/modules/lists/entries.ts';
import { type List, needsScores } from '#server/modules/lists/lists.ts';
import { lastClassifiedAt, tagsStamp } from '#server/modules/lookup/judgements.ts';
import { artifactsStricterThan } from '#server/modules/projects/markings.ts';
import { sharedArtifacts, taggedArtifacts } from '#server/modules/projects/shared-values.ts';

/** A list of 30,000 entries rests a minute between the sweeps that only look for side effects. */
const REST_MS_AN_ENTRY = 2;
const RESTS_FROM_ENTRIES = 1000;

const tally = (id: string) => sql<string>`count(*) || ' ' || total(${sql.ref(id)})`.as('tally');

/** What may bear on any key. When it differs, a sweep starts at once. */
async function basisOf(intel: IntelView, { rule, imports }: List): Promise<unknown[]> {
  const { services, tenantId } = intel;
  const db = services.workspace;
  return [
    imports,
    [...(await chosenPeriods(intel))],
    await approvedPlaces(db, tenantId).select(tally('id')).execute(),
    await sharedArtifacts(db, tenantId, rule.projects).select(tally('artifacts.id')).execute(),
    await taggedArtifacts(db, tenantId, rule.tags).select(tally('artifacts.id')).execute(),
    await artifactsStricterThan(db, tenantId, rule.maxTlp).select(tally('artifacts.id')).execute(),
    await tagsStamp(services, tenantId, rule.tags),
    await articlesTagged(intel, rule.tags),
  ];
}

/**
 * A report or a verdict may have side effects beyond its own keys, such as which reports count
 * as independent. A sweep finds those, after a rest that grows with the list.
 */
function isWorthSweeping({ rule, summary, rebuiltAt, stamp }: List, stampNow: string): boolean {
  const age = Date.now() - rebuiltAt;
  const size = summary.listed + summary.held + summary.leftOut;
  const isRested = age >= (size < RESTS_FROM_ENTRIES ? 0 : size * REST_MS_AN_ENTRY);
  // Scores fade by the hour, with no change to anything stored.
  return (stamp !== stampNow && isRested) || age > (needsScores(rule) ? HOUR_MS : DAY_MS);
}

/** What a refresh of the list would have to do. */
export async function findWork(intel: IntelView, list: List) {
  const db = intel.services.workspace;
  const classifiedAt = await lastClassifiedAt(intel.services, intel.tenantId);
  const changesRead = await lastChangeFor(intel, list.changesRead);
  const { articles: stamp, ...sources } = await currentBasis(intel);
  const basis = JSON.stringify([sources, ...(await basisOf(intel, list))]);

  const isOutdated = !list.isBuilt || basis !== list.basis || isWorthSweeping(list, stamp);
  const startsSweep = list.sweptTo === null && isOutdated;

  const expired = entriesOf(db, list.id).select('key').where('freshUntil', '<=', Date.now());
  const stale = db.selectFrom('listStaleKeys').select('key').where('listId', '=', list.id);
  const isDue =
    startsSweep ||
    list.sweptTo !== null ||
    list.error !== null ||
    changesRead !== list.changesRead ||
    classifiedAt !== list.classifiedAt ||
    stamp !== list.articlesSeen ||
    (await expired.unionAll(stale).limit(1).executeTakeFirst()) !== undefined;
  return { isDue, startsSweep, basis, stamp, classifiedAt, changesRead, expired };
}

export type Work = Awaited<ReturnType<typeof findWork>>;
