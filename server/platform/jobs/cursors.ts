import type { WorkspaceDb } from '#server/platform/db/tables.ts';

/**
 * How far some background work has got through a sequence, such as the change log or a table's
 * ids. Work that is done for each tenant has a cursor for each.
 */
export interface Cursor {
  name: string;
  tenantId?: number;
}

/** A cursor that has never moved is at 0. */
export async function readCursor(db: WorkspaceDb, { name, tenantId }: Cursor): Promise<number> {
  const stored = await db
    .selectFrom('cursors')
    .select('position')
    .where('name', '=', name)
    .where('tenantId', 'is', tenantId ?? null)
    .executeTakeFirst();
  return stored?.position ?? 0;
}

/** Pass the transaction that stores the work's results, and the work is done exactly once. */
export async function moveCursor(db: WorkspaceDb, cursor: Cursor, position: number): Promise<void> {
  // Most runs move nothing, and each write to the workspace waits for the disk.
  if (position === (await readCursor(db, cursor))) return;
  await db
    .replaceInto('cursors')
    .values({ ...cursor, position })
    .execute();
}
