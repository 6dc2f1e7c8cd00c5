import { setTimeout as sleep } from 'node:timers/promises';
import type { Selectable } from 'kysely';
import type { ListRule } from '#contract/routes/intel/list-rule.ts';
import type { Rehearsal, RehearsalResult } from '#contract/routes/intel/lists.ts';
import { DAY_MS, HOUR_MS, toIsoTime } from '#contract/time.ts';
import { type IntelView, intelViewOf } from '#server/modules/intel/intel-view.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { errorMessage, notFound } from '#server/platform/errors.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import { logError, redact } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { whenReady } from './admission.ts';
import { KEYS_A_STEP, openRule } from './building/candidates.ts';
import { isHeld } from './building/save.ts';
import { listedEntries } from './entries.ts';
import { type List, selectLists } from './lists.ts';
import { Replay } from './replay.ts';
import type { Candidate } from './tables.ts';

/** Most rehearsals end within this, and their callers need not ask again. */
const WAIT_MS = 1500;
const POLL_MS = 25;
/** A slow rehearsal of the same entries stands for this many times as long as it took, though logs grow. */
const REST_FACTOR = 20;

type Asked = Selectable<WorkspaceTables['listRehearsals']>;
type Sizes = Pick<RehearsalResult, 'listed' | 'held' | 'leftOut'>;
type Ranked = Pick<Candidate, 'key' | 'value' | 'type' | 'score' | 'reportedAt'>;

/** The order of `markOverflow`. */
function byRank(a: Ranked, b: Ranked): number {
  const isLater = a.key === b.key ? a.value > b.value : a.key > b.key;
  return (b.score ?? 0) - (a.score ?? 0) || b.reportedAt - a.reportedAt || (isLater ? -1 : 1);
}

/** Ends a rehearsal that nobody waits for any more. */
class Dropped extends Error {}

async function stopIfDropped(db: WorkspaceDb, id: number): Promise<void> {
  const row = db.selectFrom('listRehearsals').select('id').where('id', '=', id);
  if (!(await row.executeTakeFirst())) throw new Dropped();
}

async function addRule(intel: IntelView, replay: Replay, asked: Asked) {
  const rule = JSON.parse(asked.rule) as ListRule;
  const { judge, steps } = await openRule(intel, rule, asked.listId);
  const ranked: Ranked[] = [];
  let [eligible, held] = [0, 0];
  for await (const keys of steps()) {
    await stopIfDropped(intel.services.workspace, asked.id);
    const { candidates } = await judge(keys);
    const free = candidates.filter((each) => !isHeld(each));
    eligible += free.length;
    held += candidates.length - free.length;
    if (rule.maxSize === null) {
      await replay.add(free);
      continue;
    }
    for (const { key, value, type, score, reportedAt } of free) {
      ranked.push({ key, value, type, score, reportedAt });
    }
  }

  const listed = Math.min(eligible, rule.maxSize ?? Infinity);
  for (const some of chunksOf(ranked.sort(byRank).slice(0, listed), KEYS_A_STEP)) {
    await replay.add(some);
  }
  return { listed, held, leftOut: eligible - listed };
}

async function addList(db: WorkspaceDb, replay: Replay, list: List): Promise<Sizes> {
  for await (const page of listedEntries(db, list.id, ['type'])) await replay.add(page);
  const { listed, held, leftOut } = list.summary;
  return { listed, held, leftOut };
}

async function rehearse(services: Services, id: number): Promise<void> {
  const db = services.workspace;
  const asked = await db
    .selectFrom('listRehearsals')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
  if (!asked) return;
  const row = db.updateTable('listRehearsals').where('id', '=', id);
  try {
    const intel = await intelViewOf(services, asked);
    const replay = new Replay(intel);
    const [list] = asked.listId === null ? [] : await selectLists(db, { id: asked.listId });
    const sizes =
      list?.builtRule === asked.rule
        ? await addList(db, replay, list)
        : await addRule(intel, replay, asked);
    const replayed = await replay.run(async (progress) => {
      await stopIfDropped(db, id);
      await row.set({ progress }).execute();
    });
    const result = JSON.stringify({ ...sizes, ...replayed });
    await row.set({ result, progress: 1, finishedAt: Date.now() }).execute();
  } catch (error) {
    if (error instanceof Dropped) return;
    logError('A rehearsal failed', error);
    await row.set({ error: redact(errorMessage(error)), finishedAt: Date.now() }).execute();
  }
}

export const rehearsalJob: JobDefinition<number> = {
  name: 'rehearse-list',
  lane: 'rehearsals',
  run: rehearse,

  async onGivingUp({ workspace }, id, reason) {
    const failed = { error: redact(reason), finishedAt: Date.now() };
    await workspace.updateTable('listRehearsals').set(failed).where('id', '=', id).execute();
  },
};

export async function readRehearsal(
  db: WorkspaceDb,
  tenantId: number,
  id: number,
): Promise<Rehearsal> {
  const query = db
    .selectFrom('listRehearsals')
    .selectAll()
    .where((where) => where.and({ tenantId, id }));
  const deadline = performance.now() + WAIT_MS;
  for (; ; await sleep(POLL_MS)) {
    const row = await query.executeTakeFirst();
    if (!row) throw notFound(`The rehearsal ${id}`);
    const { progress, error, result, finishedAt } = row;
    if (finishedAt === null && performance.now() < deadline) continue;
    const outcome = error === null ? 'done' : 'failed';
    return {
      id,
      state: finishedAt === null ? 'running' : outcome,
      progress,
      error,
      finishedAt: finishedAt === null ? null : toIsoTime(finishedAt),
      result: result === null ? null : (JSON.parse(result) as RehearsalResult),
    };
  }
}

/** Only that of an unsaved rule, since others may be watching a list's. */
export async function dropRehearsal(db: WorkspaceDb, tenantId: number, id: number): Promise<void> {
  await db
    .deleteFrom('listRehearsals')
    .where((where) => where.and({ tenantId, id, basis: '' }))
    .execute();
}

export async function startRehearsal(
  workspace: WorkspaceDb,
  asked: { tenantId: number; listId: number | null; rule: ListRule; basis?: string },
): Promise<Rehearsal> {
  const startedAt = Date.now();
  const id = await workspace.transaction().execute(async (db) => {
    await db
      .deleteFrom('listRehearsals')
      .where('startedAt', '<', startedAt - DAY_MS)
      .execute();
    const row = { basis: '', ...asked, rule: JSON.stringify(asked.rule), startedAt };
    const added = await db
      .insertInto('listRehearsals')
      .values(row)
      .returning('id')
      .executeTakeFirstOrThrow();
    await queueJob(db, rehearsalJob, added.id);
    return added.id;
  });
  return readRehearsal(workspace, asked.tenantId, id);
}

/** The latest rehearsal of a saved list, or a new one if the list or the logs have moved on. */
export async function rehearsalOf(services: Services, given: List): Promise<Rehearsal> {
  const db = services.workspace;
  const { id: listId, tenantId, rule, revision } = await whenReady(services, given);
  const basis = `${revision} ${await services.sightings.lastChangeId()}`;
  const last = await db
    .selectFrom('listRehearsals')
    .selectAll()
    .where((where) => where.and({ listId, rule: JSON.stringify(rule) }))
    .where('error', 'is', null)
    .orderBy('id', 'desc')
    .executeTakeFirst();

  if (last?.basis.startsWith(`${revision} `)) {
    const { startedAt, finishedAt, result } = last;
    const [took, age] = [(finishedAt ?? Infinity) - startedAt, Date.now() - startedAt];
    const hadNoLogs = result !== null && (JSON.parse(result) as RehearsalResult).daysLogged === 0;
    const isResting = !hadNoLogs && took > WAIT_MS && age < took * REST_FACTOR;
    const stands = last.basis === basis ? age < HOUR_MS : isResting;
    if (stands) return readRehearsal(db, tenantId, last.id);
  }
  return startRehearsal(db, { tenantId, listId, rule, basis });
}
