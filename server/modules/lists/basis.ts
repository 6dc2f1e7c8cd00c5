// What a list's entries are worked out from, in a form that is cheap to compare.
import { sql } from 'kysely';
import { DAY_MS, HOUR_MS } from '#contract/time.ts';
import { articlesTagged } from '#server/modules/intel/indicators/origins.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { currentBasis } from '#server/modules/intel/matches/progress.ts';
import { approvedPlaces } from '#server/modules/inventory/approved-assets.ts';
import { lastClassifiedAt, tagsStamp } from '#server/modules/lookup/judgements.ts';
import { sharedArtifacts, taggedArtifacts } from '#server/modules/projects/shared-values.ts';
import { entriesOf } from './entries.ts';
import { type List, needsScores } from './lists.ts';

const tally = (id: string) => sql<string>`count(*) || ' ' || total(${sql.ref(id)})`.as('tally');

/** When this differs, every key is judged again. */
async function basisOf(intel: IntelView, { rule, imports }: List, classifiedAt: number) {
  const { services, tenantId } = intel;
  const db = services.workspace;
  return JSON.stringify([
    imports,
    // A classification bears on a few keys, but on the scores of all that lies beneath them.
    await currentBasis(intel, { withVerdicts: false }),
    needsScores(rule) && classifiedAt,
    await approvedPlaces(db, tenantId).select(tally('id')).execute(),
    await sharedArtifacts(db, tenantId, rule.projects).select(tally('artifacts.id')).execute(),
    await taggedArtifacts(db, tenantId, rule.tags).select(tally('artifacts.id')).execute(),
    await tagsStamp(services, tenantId, rule.tags),
    await articlesTagged(intel, rule.tags),
  ]);
}

/** What a refresh of the list would have to do. */
export async function findWork(intel: IntelView, list: List) {
  const db = intel.services.workspace;
  const classifiedAt = await lastClassifiedAt(intel.services, intel.tenantId);
  const basis = await basisOf(intel, list, classifiedAt);
  // Scores fade by the hour, with no change to anything stored.
  const isOld = Date.now() - list.rebuiltAt > (needsScores(list.rule) ? HOUR_MS : DAY_MS);
  const isRebuild = !list.isBuilt || basis !== list.basis || isOld || list.error !== null;

  const expired = entriesOf(db, list.id).select('key').where('freshUntil', '<=', Date.now());
  const stale = db.selectFrom('listStaleKeys').select('key').where('listId', '=', list.id);
  const isDue =
    isRebuild ||
    classifiedAt !== list.classifiedAt ||
    (await expired.unionAll(stale).limit(1).executeTakeFirst()) !== undefined;
  return { isDue, isRebuild, basis, classifiedAt, expired };
}
