import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';

const CURSOR = { name: 'undo' };

/** Says that what the followers find next comes from undoing all since this time. 0 ends that. */
export function announceUndo(db: WorkspaceDb, since: number): Promise<void> {
  return moveCursor(db, CURSOR, since);
}

/** When the import that is being undone began, or 0. What an undo brings back is no news. */
export function undoingSince(db: WorkspaceDb): Promise<number> {
  return readCursor(db, CURSOR);
}
