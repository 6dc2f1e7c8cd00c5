// What readers of a list get: its entries, and the history of what entered and left.
import { setImmediate as letOthersIn } from 'node:timers/promises';
import { type SelectQueryBuilder, sql, type SqlBool } from 'kysely';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Entry } from './tables.ts';

const ENTRIES_A_PAGE = 2000;

export function entriesOf(db: WorkspaceDb, listId: number) {
  return db.selectFrom('listEntries').where('listId', '=', listId);
}

type Place = Pick<Entry, 'key' | 'value'>;

/** The rows of a query of entries in the order of their keys, a page at a time. */
export async function* inPages<Row extends Place>(
  query: SelectQueryBuilder<WorkspaceTables, 'listEntries', Row>,
  fromKey = '',
): AsyncIterable<Row[]> {
  const ordered = query.orderBy('key').orderBy('value').limit(ENTRIES_A_PAGE);
  for (let after: Place = { key: fromKey, value: '' }; ;) {
    const isLater = sql<SqlBool>`(key, value) > (${after.key}, ${after.value})`;
    const page: Row[] = await ordered.where(isLater).execute();
    const last = page.at(-1);
    if (!last) return;
    yield page;
    after = last;
    await letOthersIn();
  }
}

/** What readers get. All of it has the role of indicator. */
export function listedEntries<Field extends keyof Entry>(
  db: WorkspaceDb,
  listId: number,
  fields: readonly Field[],
): AsyncIterable<Pick<Entry, Field | keyof Place>[]> {
  const wanted: (keyof Entry)[] = ['key', 'value', ...fields];
  return inPages(entriesOf(db, listId).select(wanted).where('isListed', '=', 1));
}

/**
 * A query of a list's history. `position` orders it and never changes. The latest change of each
 * entry and every removal are kept for good, so those after any position bring a reader up to date.
 */
export function changesOf(db: WorkspaceDb, listId: number) {
  return db.selectFrom('listChanges').where('listId', '=', listId);
}
