// Hands saved changes to readers, in short transactions that each write their own history.
import { type Selectable, sql, type SqlBool } from 'kysely';
import { strictestTlp } from '#contract/terms/intel.ts';
import type { ListEvent } from '#contract/terms/lists.ts';
import { DAY_MS } from '#contract/time.ts';
import { changesOf, entriesOf, inPages } from '#server/modules/lists/entries.ts';
import type { List, Summary } from '#server/modules/lists/lists.ts';
import type { Entry } from '#server/modules/lists/tables.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { isHeld } from './save.ts';
import { replaceRows } from './write-rows.ts';

const HISTORY_KEPT_MS = 90 * DAY_MS;
const PRUNED_AT_ONCE = 2000;

export const IS_HELD = sql<SqlBool>`(hold is not null and releasedBy is null)`;
const IS_ELIGIBLE = sql<SqlBool>`(dropped is null and not ${IS_HELD})`;
const IS_WANTED = sql<SqlBool>`(${IS_ELIGIBLE} and not isOver)`;

function spanning(page: Pick<Entry, 'key' | 'value'>[]) {
  const [first, last] = [page[0], page.at(-1)];
  return sql<SqlBool>`(key, value) >= (${first?.key}, ${first?.value})
    and (key, value) <= (${last?.key}, ${last?.value})`;
}

/** The highest scores stay, and of equal ones the freshest. */
async function markOverflow(workspace: WorkspaceDb, { id, rule }: List): Promise<void> {
  const rank = ['score', 'reportedAt', 'key', 'value'] as const;
  const ranked = rank.reduce(
    (query, column) => query.orderBy(column, 'desc'),
    entriesOf(workspace, id).select(rank).where(IS_ELIGIBLE),
  );
  const firstOver = rule.maxSize && (await ranked.limit(1).offset(rule.maxSize).executeTakeFirst());
  const isOver = firstOver
    ? sql<SqlBool>`(${IS_ELIGIBLE} and (score, reportedAt, key, value) <= (${sql.join(rank.map((column) => firstOver[column]))}))`
    : sql<SqlBool>`0`;

  const isWrong = sql<SqlBool>`isOver != ${isOver}`;
  for await (const page of inPages(
    entriesOf(workspace, id).select(['key', 'value']).where(isWrong),
  )) {
    await workspace
      .updateTable('listEntries')
      .set({ isOver: sql`not isOver`, isPending: 1 })
      .where('listId', '=', id)
      .where(spanning(page))
      .where(isWrong)
      .execute();
  }
}

function changeOf(entry: Entry): { event: ListEvent; why: string } | null {
  const { dropped, isOver, isListed, releasedBy, why } = entry;
  const refusal =
    dropped ??
    (isHeld(entry) ? `Held back. ${entry.holdDetail}` : isOver && 'The list is over its size');
  if (refusal) return isListed ? { event: 'left', why: refusal } : null;
  if (isListed) return { event: 'changed', why };
  return { event: 'entered', why: releasedBy ? `${why}; released by ${releasedBy}` : why };
}

type Change = Selectable<WorkspaceTables['listChanges']>;
const idOf = ({ key, value }: Change | Entry): string => `${key} ${value}`;

/** The latest change of each of these entries, which the caller is about to follow with another. */
async function supersede(db: WorkspaceDb, listId: number, entries: Entry[]) {
  const values = entries.map(({ value }) => value);
  const { rows } =
    await sql<Change>`update listChanges indexed by latestListChanges set isLatest = 0
    where listId = ${listId} and isLatest = 1 and ${oneOf('value', values)}
      and key || ' ' || value in (select value from json_each(${JSON.stringify(entries.map(idOf))}))
    returning *`.execute(db);
  return new Map(rows.map((row) => [idOf(row), row]));
}

async function resizeHistory(db: WorkspaceDb, listId: number, by: number): Promise<void> {
  const historySize = sql<number>`historySize + ${by}`;
  await db.updateTable('lists').set({ historySize }).where('id', '=', listId).execute();
}

async function writeHistory(db: WorkspaceDb, listId: number, entries: Entry[]): Promise<void> {
  const changed = entries.filter(changeOf);
  if (changed.length === 0) return;
  const earlier = await supersede(db, listId, changed);

  const { last } = await changesOf(db, listId)
    .select(({ fn }) => fn.max<number | null>('position').as('last'))
    .executeTakeFirstOrThrow();
  const at = Date.now();
  // MISP fetches an event again only if its time has risen by a whole second.
  const start = Math.max(at, (Math.floor((last ?? 0) / 1000) + 1) * 1000);

  const changes = changed.flatMap((entry, index): Change[] => {
    const change = changeOf(entry);
    if (!change) return [];
    const { key, value, article } = entry;
    const before = change.event === 'entered' ? undefined : earlier.get(idOf(entry));
    // An entry leaves as readers last saw it.
    const { type, tlp, validUntil } = change.event === 'left' && before ? before : entry;
    const position = start + index;
    const times = { position, enteredAt: before?.enteredAt ?? position, at };
    return [
      { listId, ...times, ...change, key, value, type, tlp, validUntil, article, isLatest: 1 },
    ];
  });
  await replaceRows(db, 'listChanges', changes);
  await resizeHistory(db, listId, changes.length);
  await touch(db, listId);
}

/** Tells readers to fetch again. A resolver takes only a serial that has risen. */
export async function touch(db: WorkspaceDb, listId: number): Promise<void> {
  const changedAt = Date.now();
  const revision = sql<number>`max(revision + 1, ${Math.floor(changedAt / 1000)})`;
  await db.updateTable('lists').set({ revision, changedAt }).where('id', '=', listId).execute();
}

async function publishPending(workspace: WorkspaceDb, listId: number, only = sql<SqlBool>`1`) {
  const isDue = sql<SqlBool>`isPending = 1 and ${only}`;
  for await (const page of inPages(entriesOf(workspace, listId).selectAll().where(isDue))) {
    const inPage = sql<SqlBool>`listId = ${listId} and ${spanning(page)} and ${isDue}`;
    await workspace.transaction().execute(async (db) => {
      await writeHistory(db, listId, page);
      await db.deleteFrom('listEntries').where(inPage).where('dropped', 'is not', null).execute();
      await db
        .updateTable('listEntries')
        .set({ isListed: sql`${IS_WANTED}`, isPending: 0 })
        .where(inPage)
        .execute();
    });
  }
}

async function summarise(db: WorkspaceDb, listId: number): Promise<Summary> {
  const groups = await entriesOf(db, listId)
    .select(['type', 'tlp', 'isListed', 'isOver'])
    .select(
      sql<number>`iif(key glob 'b*', cast(substr(key, instr(key, '/') + 1) as integer), -1)`.as(
        'prefix',
      ),
    )
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .groupBy(['type', 'tlp', 'isListed', 'isOver', 'prefix'])
    .execute();

  const summary: Summary = { listed: 0, held: 0, leftOut: 0, types: {}, tlp: null, prefixes: [] };
  for (const { type, tlp, isListed, isOver, prefix, count } of groups) {
    if (prefix >= 0 && !summary.prefixes.includes(prefix)) summary.prefixes.push(prefix);
    if (!isListed) {
      summary[isOver ? 'leftOut' : 'held'] += count;
      continue;
    }
    summary.listed += count;
    summary.types[type] = (summary.types[type] ?? 0) + count;
    summary.tlp = strictestTlp([summary.tlp, tlp]);
  }
  return summary;
}

export async function publish(workspace: WorkspaceDb, list: List): Promise<void> {
  await markOverflow(workspace, list);
  // Under a largest size, removals come first. Otherwise a recut block would leave a gap.
  const first = list.rule.maxSize ? sql<SqlBool>`isListed and not ${IS_WANTED}` : IS_WANTED;
  await publishPending(workspace, list.id, first);
  await publishPending(workspace, list.id);

  const summary = JSON.stringify(await summarise(workspace, list.id));
  await workspace.updateTable('lists').set({ summary }).where('id', '=', list.id).execute();
}

async function pruneSome(db: WorkspaceDb, listId: number): Promise<number> {
  const outdated = changesOf(db, listId)
    .select('position')
    .where('position', '<', Date.now() - HISTORY_KEPT_MS)
    .where('isLatest', '=', 0)
    .where('event', '!=', 'left')
    .limit(PRUNED_AT_ONCE);
  const { numDeletedRows } = await db
    .deleteFrom('listChanges')
    .where('listId', '=', listId)
    .where('position', 'in', outdated)
    .executeTakeFirstOrThrow();
  const pruned = Number(numDeletedRows);
  if (pruned > 0) await resizeHistory(db, listId, -pruned);
  return pruned;
}

export async function pruneHistory(workspace: WorkspaceDb, listId: number): Promise<void> {
  while ((await workspace.transaction().execute((db) => pruneSome(db, listId))) > 0);
}
