// What readers of a list get: its entries, and the history of what entered and left.
import { setImmediate as letOthersIn } from 'node:timers/promises';
import { sql, type SqlBool } from 'kysely';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Entry } from './tables.ts';

const ENTRIES_A_PAGE = 2000;

export function entriesOf(db: WorkspaceDb, listId: number) {
  return db.selectFrom('listEntries').where('listId', '=', listId);
}

/** The listed entries in the order of their keys, a page at a time. All have the role of indicator. */
export async function* listedEntries<Field extends keyof Entry>(
  db: WorkspaceDb,
  listId: number,
  fields: readonly Field[],
): AsyncIterable<Pick<Entry, Field | 'key' | 'value'>[]> {
  for (let after = { key: '', value: '' }; ;) {
    const page = (await entriesOf(db, listId)
      .select(['key', 'value', ...(fields as readonly (keyof Entry)[])])
      .where(sql<SqlBool>`(key, value) > (${after.key}, ${after.value})`)
      .where('isListed', '=', 1)
      .orderBy('key')
      .orderBy('value')
      .limit(ENTRIES_A_PAGE)
      .execute()) as Entry[];
    const last = page.at(-1);
    if (!last) return;
    yield page;
    after = last;
    await letOthersIn();
  }
}

/**
 * A query of a list's history. `position` orders it and never changes. The latest change of each
 * value is kept for good, so the rows with `isLatest` after any position bring a reader up to date.
 */
export function changesOf(db: WorkspaceDb, listId: number) {
  return db.selectFrom('listChanges').where('listId', '=', listId);
}
