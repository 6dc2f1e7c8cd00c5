import { sql } from 'kysely';
import type { Caller } from '#server/platform/auth/caller.ts';
import { deleteInSteps } from '#server/platform/db/delete-in-steps.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import { auditProject } from './activity.ts';
import { checkManageable, findProject } from './projects.ts';

const MOST_ARTIFACTS_AT_ONCE = 1000;

/** Removes the rows of deleted projects in steps, so that it holds the write lock only briefly. */
export const purgeProjectsJob: JobDefinition<null> = {
  name: 'purge-projects',
  lane: 'data',
  async run({ workspace }) {
    const deleted = workspace.selectFrom('projects').select('id').where('deleted', '=', 1);
    for (const { id } of await deleted.execute()) {
      await deleteInSteps(workspace, 'artifacts', sql`projectId = ${id}`);
      await workspace.deleteFrom('projects').where('id', '=', id).execute();
    }
  },
};

/**
 * Call it in a transaction. A large project is only marked as deleted there, beside the job that
 * purges it, so a crash leaves it either whole or gone.
 */
export async function deleteProject(db: WorkspaceDb, caller: Caller, guid: string): Promise<void> {
  const project = await findProject(db, caller, guid);
  checkManageable(caller, project);
  const held = db.selectFrom('artifacts').select('id').where('projectId', '=', project.id);
  if (await held.limit(1).offset(MOST_ARTIFACTS_AT_ONCE).executeTakeFirst()) {
    await db
      .updateTable('projects')
      .set({ deleted: 1, active: 0 })
      .where('id', '=', project.id)
      .execute();
    await queueJob(db, purgeProjectsJob, null);
  } else {
    await db.deleteFrom('projects').where('id', '=', project.id).execute();
  }
  await auditProject(db, caller, project, 'project.delete', '');
}
