import type { Selectable } from 'kysely';
import { UNDO_DAYS } from '#contract/terms/sources.ts';
import { DAY_MS } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { withLock } from '#server/platform/db/lock.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { conflict, invalid, notFound } from '#server/platform/errors.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { catchUp, withoutFollowers } from '#server/store/followers.ts';
import { emptyAccount } from '#server/store/ingest/import-file.ts';
import { findSource, type Source } from '#server/store/sources/sources.ts';
import { expiredJournal, forgetJournal } from '#server/store/undo/expiry.ts';
import { announceUndo } from '#server/store/undo/under-way.ts';
import { undoImports } from '#server/store/undo/undo-imports.ts';
import { toImportRecord } from './imports.ts';
import { expireData } from './retention.ts';

type ImportRow = Selectable<WorkspaceTables['imports']>;

/** From an import's start until all that follows from it had been worked out. */
export interface ImportPeriod {
  start: number;
  end: number;
  /** It is not when an import ran, but the days that were undone. */
  isOfSightings?: boolean;
}

declare module '#server/platform/module.ts' {
  interface Module {
    /** Withdraws what undone imports raised, once derived data is current. It must be repeatable. */
    afterUndo?(services: Services, periods: ImportPeriod[]): Promise<void>;
  }
}

function periodOf(row: ImportRow): ImportPeriod {
  if (row.days) return { ...(JSON.parse(row.days) as ImportPeriod), isOfSightings: true };
  return {
    start: row.startedAt ?? row.createdAt,
    end: Math.max(row.settledAt ?? row.finishedAt ?? Date.now(), row.leftOutUntil ?? 0),
  };
}

function requireUndoable({ id, state, undoable }: ImportRow): void {
  if (state === 'queued' || state === 'running') {
    throw conflict(`Import ${id} has not ended. Cancel it, or wait, and then undo it.`);
  }
  if (undoable) return;
  throw conflict(
    `Import ${id} can no longer be undone: it is over ${UNDO_DAYS} days old, or from an earlier version. Delete its articles, undo its days or remove its source instead.`,
  );
}

/** Marks an import, or its whole batch, for `finishUndoing`. Returns the ids of those it marked. */
export function requestUndo(
  workspace: WorkspaceDb,
  actor: Actor,
  { id, batch }: { id: number; batch?: boolean },
): Promise<number[]> {
  return workspace.transaction().execute(async (db) => {
    const ours = db.selectFrom('imports').selectAll().where('tenantId', '=', actor.tenantId);
    const asked = await ours.where('id', '=', id).executeTakeFirst();
    if (!asked) throw notFound(`Import ${id}`);
    const rows =
      batch && asked.batch ? await ours.where('batch', '=', asked.batch).execute() : [asked];

    const due = rows.filter(({ state }) => state !== 'undone');
    for (const row of due.filter(({ state }) => state !== 'undoing')) {
      requireUndoable(row);
      await db.updateTable('imports').set({ state: 'undoing' }).where('id', '=', row.id).execute();
      await audit(db, actor, {
        action: 'import.undo',
        target: row.file,
        detail: `Import ${row.id}`,
      });
    }
    await queueJob(db, undoJob, null);
    return due.map((row) => row.id);
  });
}

/** Lists some days of a source among the imports, for `finishUndoing`. Returns the entry's id. */
export function requestUndoOfDays(
  workspace: WorkspaceDb,
  actor: Actor,
  source: Pick<Source, 'id' | 'name' | 'kind'>,
  { start, end = start }: { start: string; end?: string },
): Promise<number> {
  if (source.kind !== 'sensor') {
    throw conflict(`The source ${source.name} is no sensor’s. Undo its imports instead.`);
  }
  if (end < start) throw invalid('The last day is before the first.', 'end');
  const file = start === end ? `The day ${start}` : `The days ${start} to ${end}`;

  return workspace.transaction().execute(async (db) => {
    await audit(db, actor, { action: 'source.undo-days', target: source.name, detail: file });
    const { id } = await db
      .insertInto('imports')
      .values({
        tenantId: actor.tenantId,
        file,
        state: 'undoing',
        account: JSON.stringify({ ...emptyAccount(), source: source.name }),
        sources: JSON.stringify([source.id]),
        days: JSON.stringify({ start: Date.parse(start), end: Date.parse(end) + DAY_MS - 1 }),
        createdBy: actor.username,
        createdAt: Date.now(),
      })
      .returning('id')
      .executeTakeFirstOrThrow();
    await queueJob(db, undoJob, null);
    return id;
  });
}

async function undoDays(services: Services, source: Source, row: ImportRow): Promise<void> {
  const { start, end } = periodOf(row);
  const estimated = await services.sightings.undo({ source: source.id, start, end });
  if (estimated === 0) return;
  const warning = `${estimated.toLocaleString('en')} records of these days were imported too long ago to be undone exactly. Their other days are right, but their counts and times of day are estimates.`;
  await services.workspace
    .updateTable('imports')
    .set({ account: JSON.stringify({ ...toImportRecord(row), warnings: [warning] }) })
    .where('id', '=', row.id)
    .execute();
}

async function daysUndoneSince(db: WorkspaceDb, source: number, importId: number) {
  const rows = await db
    .selectFrom('imports')
    .selectAll()
    .where('id', '>', importId)
    .where('days', 'is not', null)
    .where('sources', '=', JSON.stringify([source]))
    .execute();
  return rows.map(periodOf);
}

async function undoData(services: Services, rows: ImportRow[]): Promise<void> {
  const places = rows.flatMap((row) =>
    (JSON.parse(row.sources) as number[]).map((source) => ({ source, row })),
  );
  for (const [id, ofSource] of groupBy(places, ({ source }) => source)) {
    const source = await findSource(services.workspace, id);
    if (!source || source.removing) continue;
    const imports = ofSource.flatMap(({ row }) => (row.days ? [] : row.id));
    if (imports.length > 0) {
      const days = await daysUndoneSince(services.workspace, id, Math.min(...imports));
      await undoImports(services, source, imports, days);
    }
    for (const { row } of ofSource) if (row.days) await undoDays(services, source, row);
    // What was last seen in an undone import may now be past its time.
    for (const deletion of await expireData(services, source)) {
      await services.sightings.announceRevision(id);
      await services.sightings.markFollowed(deletion);
    }
  }
}

/** Undoes all that is marked. An import stays marked until the end, so a kill only delays it. */
export function finishUndoing(services: Services): Promise<void> {
  const { workspace, config } = services;
  return withLock(config.dataDir, 'import', async () => {
    const marked = workspace.selectFrom('imports').where('state', '=', 'undoing');
    const rows = await marked.selectAll().orderBy('id').execute();
    if (rows.length === 0) return;
    const periods = rows.map(periodOf);

    // News from before the undo must still be told.
    await catchUp(services);
    await announceUndo(workspace, Math.min(...periods.map(({ start }) => start)));
    try {
      await withoutFollowers(services, () => undoData(services, rows));
      await catchUp(services);
      for (const module of services.modules) await module.afterUndo?.(services, periods);
    } finally {
      await announceUndo(workspace, 0);
    }

    const ids = rows.map(({ id }) => id);
    await workspace
      .updateTable('imports')
      .set({ state: 'undone', undoable: 0, undoneAt: Date.now() })
      .where(oneOf('id', ids))
      .execute();
  });
}

export const undoJob: JobDefinition<null> = { name: 'undo', lane: 'data', run: finishUndoing };

/** Frees the disk that undoing a source's old imports would need. Hold the import lock. */
export async function expireJournal(
  services: Services,
  source: number,
  smallBytes?: number,
): Promise<void> {
  const { workspace } = services;
  const expired = await expiredJournal(services, source, smallBytes);
  if (!expired) return;
  const imports = await workspace
    .updateTable('imports')
    .set({ undoable: 0 })
    .where(oneOf('id', expired.imports))
    .returning('state')
    .execute();
  if (imports.some(({ state }) => state === 'undoing')) return;
  await forgetJournal(services, source, expired.upTo);
}

export const journalExpiryJob: JobDefinition<null> = {
  name: 'undo-expiry',
  lane: 'data',
  everyMs: DAY_MS,
  async run(services) {
    for (const { source } of await services.sightings.sourceTotals()) {
      await withLock(services.config.dataDir, 'import', () => expireJournal(services, source));
    }
  },
};
