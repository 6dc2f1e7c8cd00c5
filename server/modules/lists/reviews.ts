// A reported value that has long been in use could be an old implant, so someone has to look.
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import type { List } from './lists.ts';
import type { Entry } from './tables.ts';

export async function noteReviews(db: WorkspaceDb, list: List, entries: Entry[]): Promise<void> {
  const rows = entries
    .filter(({ hold, releasedBy, dropped }) => hold === 'widely-used' && !releasedBy && !dropped)
    .map(({ value, holdDetail }) => ({
      tenantId: list.tenantId,
      listId: list.id,
      value,
      detail: holdDetail ?? '',
      at: Date.now(),
    }));
  if (rows.length === 0) return;
  const added = await db
    .insertInto('listReviews')
    .values(rows)
    .orIgnore()
    .returning('id')
    .execute();
  if (added.length > 0) await requestCatchUp(db);
}

export function reviewsAfter(db: WorkspaceDb, id: number, limit: number) {
  return db
    .selectFrom('listReviews')
    .innerJoin('lists', 'lists.id', 'listId')
    .select(['listReviews.id', 'lists.tenantId', 'guid', 'name', 'value', 'detail', 'at'])
    .where('listReviews.id', '>', id)
    .orderBy('listReviews.id')
    .limit(limit)
    .execute();
}

export type Review = Awaited<ReturnType<typeof reviewsAfter>>[number];
