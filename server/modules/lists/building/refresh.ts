import { loadSameHashes } from '#server/modules/certificates/hashes.ts';
import { changedKeys, keysBeneath } from '#server/modules/intel/indicators/changes.ts';
import {
  type CopyDates,
  readCopyDates,
  redatedKeys,
} from '#server/modules/intel/indicators/copy-dates.ts';
import { isBlockKey, keysAbove, rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import { type IntelView, intelViewOf } from '#server/modules/intel/intel-view.ts';
import { entriesOf } from '#server/modules/lists/entries.ts';
import { type List, needsScores, selectLists } from '#server/modules/lists/lists.ts';
import { classifiedSince } from '#server/modules/lookup/judgements.ts';
import { RESOLUTIONS } from '#server/modules/lookup/passive-dns.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import { redact } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { type Key, keyType } from '#server/records/keys.ts';
import { findWork, type Work } from './basis.ts';
import { openRule } from './candidates.ts';
import { guardsOfList } from './guards.ts';
import { Judging } from './judging.ts';
import { pruneHistory, publish, touch } from './publish.ts';
import { type Placed, placeText } from './team-input.ts';

/** A sweep stops after this long, so that fresh changes and other lists get their turn. */
const SLICE_MS = 8000;
/** A sweep takes care of any more. */
const MOST_CHANGED_KEYS = 50_000;

async function newlyClassified({ services, tenantId }: IntelView, list: List): Promise<Placed[]> {
  const values = await classifiedSince(services, tenantId, list.classifiedAt - 1);
  const sameAs = await loadSameHashes(services, tenantId, values);
  return values.flatMap(sameAs).flatMap((text) => placeText(text) ?? []);
}

async function namesResolvingTo({ services, sourceIds }: IntelView, keys: string[]) {
  const addresses = keys.filter(
    (key): key is Key => !isBlockKey(key) && keyType(key as Key) === 'ip',
  );
  const names: Key[] = [];
  for (const some of [...chunksOf(addresses), ...keys.filter(isBlockKey).map(rangeOfKey)]) {
    const selection = { ...RESOLUTIONS, sources: sourceIds, side: 'value', keys: some } as const;
    const room = MOST_CHANGED_KEYS - names.length;
    if (room > 0) names.push(...(await services.sightings.distinct(selection, 'subject', room)));
  }
  return names;
}

/** Judges what is known to have changed, then sweeps for a while. Returns how far the list has got. */
async function advance(intel: IntelView, list: List, work: Work, judging: Judging, due: string[]) {
  const { classifiedAt, changesRead } = work;
  // The first sweep of a rule reaches every key anyway.
  const isFirst = !list.isBuilt && work.startsSweep;
  const classified =
    isFirst || classifiedAt === list.classifiedAt ? [] : await newlyClassified(intel, list);
  const blocksAround = classified
    .filter(({ type }) => type === 'ip')
    .flatMap(({ key }) => keysAbove(key, list.summary.prefixes));
  await judging.judge([...due, ...classified.map(({ key }) => key), ...blocksAround]);
  if (judging.isProvisional) return null;

  const changed = isFirst ? [] : await changedKeys(intel, list.changesRead, MOST_CHANGED_KEYS);
  // An old report makes all of an undated copy old, even the values that only the copy has.
  const knownDates = JSON.parse(list.copyDates) as CopyDates;
  const hasNews = changed.length > 0 || work.stamp !== list.articlesSeen;
  const dates = hasNews ? await readCopyDates(intel) : knownDates;
  const redated = isFirst ? [] : await redatedKeys(intel, [knownDates, dates], MOST_CHANGED_KEYS);
  // A report or a verdict moves the scores of what lies beneath its value, or resolves to it.
  const above = needsScores(list.rule) ? [...classified.map(({ key }) => key), ...changed] : [];
  const beneath = await keysBeneath(intel.db, above, MOST_CHANGED_KEYS);
  const resolving = await namesResolvingTo(intel, above);
  await judging.judge([...changed, ...redated, ...beneath, ...resolving]);
  if (judging.isProvisional) return null;

  const isFarReaching =
    [changed, redated, beneath, resolving].some(({ length }) => length >= MOST_CHANGED_KEYS) ||
    classified.some(({ key }) => isBlockKey(key));
  const begun = work.startsSweep
    ? { basis: work.basis, stamp: work.stamp, rebuiltAt: Date.now() }
    : { ...(isFarReaching && { basis: null }), ...(changed.length > 0 && { stamp: null }) };

  const from = work.startsSweep ? '' : list.sweptTo;
  // Readers get a change before the sweep goes on.
  if (from !== null && list.isBuilt) await publishChanges(intel.services.workspace, list, judging);
  const sweptTo = from === null ? null : await judging.sweep(from, performance.now() + SLICE_MS);
  const followed = { copyDates: JSON.stringify(dates), articlesSeen: work.stamp };
  return { ...begun, ...followed, classifiedAt, changesRead, sweptTo };
}

async function refresh(services: Services, id: number): Promise<void> {
  const db = services.workspace;
  const [list] = await selectLists(db, { id });
  if (!list) return;
  const intel = await intelViewOf(services, list);
  const work = await findWork(intel, list);
  if (!work.isDue) return;

  // They are read before the rule is opened, so that it sees whatever made them stale.
  const stale = await db.selectFrom('listStaleKeys').selectAll().where('listId', '=', id).execute();
  const due = [...stale, ...(await work.expired.execute())].map(({ key }) => key);
  const guards = await guardsOfList(intel, id, work.basis);
  const judging = new Judging(services, list, await openRule(intel, list.rule, id, guards));
  const progress = await advance(intel, list, work, judging, due);

  // Readers get nothing of a new rule until all of it is worked out.
  const isBuilt = list.isBuilt || progress?.sweptTo === null;
  if (isBuilt) await publishChanges(db, list, judging);
  // A zone lets cleared names through beneath listed ones, so any verdict may change it.
  if (work.classifiedAt !== list.classifiedAt) await touch(db, id);
  if (work.startsSweep) await pruneHistory(db, id);

  const rule = JSON.stringify(list.rule);
  await db.transaction().execute(async (change) => {
    await change
      .updateTable('lists')
      .set({ ...progress, builtRule: isBuilt ? rule : null, error: null })
      .where((where) => where.and({ id, rule }))
      .execute();
    if (!progress) return;
    const upTo = stale.reduce((most, each) => Math.max(most, each.id), 0);
    await change
      .deleteFrom('listStaleKeys')
      .where('listId', '=', id)
      .where('id', '<=', upTo)
      .execute();
  });

  // The end of an import asks for the next refresh by itself.
  const [now] = judging.isProvisional ? [] : await selectLists(db, { id });
  if (now) await queueIfDue(services, now);
}

async function publishChanges(db: WorkspaceDb, list: List, judging: Judging): Promise<void> {
  // After a crash, saved changes may still be waiting.
  const pending = entriesOf(db, list.id).select('key').where('isPending', '=', 1).limit(1);
  if (judging.isChanged || !list.isBuilt || (await pending.executeTakeFirst())) {
    await publish(db, list);
  }
  judging.isChanged = false;
}

export const refreshJob: JobDefinition<number> = {
  name: 'refresh-list',
  lane: 'lists',
  run: refresh,

  async onGivingUp({ workspace }, id, reason) {
    await workspace
      .updateTable('lists')
      .set({ error: redact(reason) })
      .where('id', '=', id)
      .execute();
  },
};

export async function queueIfDue(services: Services, list: List): Promise<void> {
  const { isDue } = await findWork(await intelViewOf(services, list), list);
  if (isDue) await requestRefresh(services.workspace, list.id);
}

export function requestRefresh(db: WorkspaceDb, listId: number): Promise<void> {
  return queueJob(db, refreshJob, listId);
}

/** Has these keys of a list judged again. `db` may be the transaction of an edit. */
export async function markStale(db: WorkspaceDb, listId: number, keys: string[]): Promise<void> {
  for (const some of chunksOf(keys)) {
    // A key that is marked again gets a new id, so a refresh that is under way leaves it.
    await db
      .replaceInto('listStaleKeys')
      .values(some.map((key) => ({ listId, key })))
      .execute();
  }
  if (keys.length > 0) await requestRefresh(db, listId);
}
