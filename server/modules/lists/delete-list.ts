// A list is gone for everyone at once. Its rows go in steps, so that no edit waits for them.
import { sql } from 'kysely';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { deleteInSteps } from '#server/platform/db/delete-in-steps.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import type { List } from './lists.ts';

const SMALL_TABLES = ['listReaders', 'listReviews', 'listBlocks', 'listRehearsals'] as const;

export const purgeJob: JobDefinition<number> = {
  name: 'purge-list',
  lane: 'lists',

  async run({ workspace }, id) {
    await deleteInSteps(workspace, 'listEntries', sql`listId = ${id}`);
    await deleteInSteps(workspace, 'listChanges', sql`listId = ${id}`);
    await workspace.deleteFrom('lists').where('id', '=', id).execute();
  },
};

/** The rows go in the lists' own lane, so never under a refresh. Call it in a transaction. */
export async function discardList(
  db: WorkspaceDb,
  { id, guid }: Pick<List, 'id' | 'guid'>,
): Promise<void> {
  // Its name is free at once.
  await db.updateTable('lists').set({ deleted: 1, name: guid }).where('id', '=', id).execute();
  for (const table of SMALL_TABLES) await db.deleteFrom(table).where('listId', '=', id).execute();
  await queueJob(db, purgeJob, id);
}

export async function deleteList(workspace: WorkspaceDb, actor: Actor, list: List): Promise<void> {
  await workspace.transaction().execute(async (db) => {
    await discardList(db, list);
    await audit(db, actor, { action: 'list.delete', target: list.name });
  });
}
