import { loadSameHashes } from '#server/modules/certificates/hashes.ts';
import { keysAbove } from '#server/modules/intel/indicators/keys.ts';
import { type IntelView, intelViewOf } from '#server/modules/intel/intel-view.ts';
import { classifiedSince } from '#server/modules/lookup/judgements.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import { redact } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { findWork } from './basis.ts';
import { KEYS_A_STEP, type OpenRule, openRule } from './candidates.ts';
import { entriesOf, inPages } from './entries.ts';
import { type List, selectLists } from './lists.ts';
import { pruneHistory, publish, touch } from './publish.ts';
import { saveJudged } from './save.ts';
import { placeText } from './team-input.ts';

/** Returns whether any entry differed. */
async function judgeAgain(db: WorkspaceDb, list: List, rule: OpenRule, all: string[]) {
  let isChanged = false;
  for (const keys of chunksOf([...new Set(all)], KEYS_A_STEP)) {
    if (await saveJudged(db, list, keys, await rule.judge(keys))) isChanged = true;
  }
  return isChanged;
}

/** Judges every key that the rule draws on, and the stored ones that lie between them. */
async function rebuild(db: WorkspaceDb, list: List, rule: OpenRule): Promise<void> {
  let after = '';
  async function judgeStored(upTo: string | null, except: Set<string>): Promise<void> {
    let stored = entriesOf(db, list.id).select(['key', 'value']);
    if (upTo !== null) stored = stored.where('key', '<=', upTo);
    for await (const page of inPages(stored, after)) {
      const keys = page.map(({ key }) => key).filter((key) => key !== after && !except.has(key));
      await judgeAgain(db, list, rule, keys);
    }
  }

  for await (const { keys, isOrdered } of rule.steps()) {
    if (isOrdered) {
      const last = keys.at(-1) as string;
      await judgeStored(last, new Set(keys));
      after = last;
    }
    await judgeAgain(db, list, rule, keys);
  }
  await judgeStored(null, new Set());
}

/** The keys of what was classified since the last refresh, and of the blocks around them. */
async function classifiedKeys({ services, tenantId }: IntelView, list: List): Promise<string[]> {
  const values = await classifiedSince(services, tenantId, list.classifiedAt - 1);
  const sameAs = await loadSameHashes(services, tenantId, values);
  return values
    .flatMap(sameAs)
    .flatMap((text) => placeText(text) ?? [])
    .flatMap(({ key, type }) => [
      key,
      ...(type === 'ip' ? keysAbove(key, list.summary.prefixes) : []),
    ]);
}

async function refresh(services: Services, id: number): Promise<void> {
  const db = services.workspace;
  const [list] = await selectLists(db, { id });
  if (!list) return;
  const intel = await intelViewOf(services, list);
  const { isDue, isRebuild, basis, classifiedAt, expired } = await findWork(intel, list);
  if (!isDue) return;

  // They are read before the rule is opened, so that it sees whatever made them stale.
  const stale = await db.selectFrom('listStaleKeys').selectAll().where('listId', '=', id).execute();
  const rule = await openRule(intel, list.rule, id);
  const hasVerdicts = classifiedAt !== list.classifiedAt;
  const row = db.updateTable('lists').where('id', '=', id);

  if (isRebuild) {
    await rebuild(db, list, rule);
    await pruneHistory(db, id);
  }
  const keys = [...stale, ...(await expired.execute())].map(({ key }) => key);
  const due = hasVerdicts && !isRebuild ? [...keys, ...(await classifiedKeys(intel, list))] : keys;
  const isChanged = await judgeAgain(db, list, rule, due);

  // After a crash, saved changes may still be waiting.
  const pending = entriesOf(db, id).select('key').where('isPending', '=', 1).limit(1);
  const mustPublish = isRebuild || isChanged || (await pending.executeTakeFirst());
  const summary = mustPublish ? await publish(db, list) : list.summary;
  // A zone lets cleared names through beneath listed ones, so any verdict may change it.
  if (hasVerdicts) await touch(db, id);

  const rebuilt = { builtRule: JSON.stringify(list.rule), basis, rebuiltAt: Date.now() };
  await row
    .set({ ...(isRebuild && rebuilt), classifiedAt, summary: JSON.stringify(summary), error: null })
    .execute();
  const upTo = stale.reduce((most, each) => Math.max(most, each.id), 0);
  await db.deleteFrom('listStaleKeys').where('listId', '=', id).where('id', '<=', upTo).execute();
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
