import type { liveRoutes } from '#contract/routes/data/live.ts';
import { checkEditable, findProject } from '#server/modules/projects/projects.ts';
import { artifactsAmong } from '#server/modules/projects/references.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Handlers } from '#server/platform/module.ts';

/** Those of the texts that are artifacts of a project that is held to stored data. */
export async function heldArtifacts(
  db: WorkspaceDb,
  tenantId: number,
  texts: readonly string[],
): Promise<Set<string>> {
  const held = db.selectFrom('heldProjects').select('projectId').where('tenantId', '=', tenantId);
  const projectIds = (await held.execute()).map(({ projectId }) => projectId);
  return artifactsAmong(db, projectIds, texts);
}

export const heldProjectHandlers = {
  async 'GET /api/v1/contact/projects/:project'({ services: { workspace }, caller, input }) {
    const { id } = await findProject(workspace, caller, input.project);
    const held = workspace.selectFrom('heldProjects').selectAll().where('projectId', '=', id);
    return { storedOnly: (await held.executeTakeFirst()) !== undefined };
  },

  'PUT /api/v1/contact/projects/:project': ({ services, caller, input }) =>
    services.workspace.transaction().execute(async (trx) => {
      const { storedOnly } = input;
      const project = await findProject(trx, caller, input.project);
      checkEditable(caller, project);
      const row = { projectId: project.id, tenantId: project.tenantId };
      await trx.deleteFrom('heldProjects').where('projectId', '=', project.id).execute();
      if (storedOnly) await trx.insertInto('heldProjects').values(row).execute();
      const action = storedOnly ? 'project.hold' : 'project.release';
      await audit(trx, caller, { action, target: project.guid });
      return { storedOnly };
    }),
} satisfies Partial<Handlers<typeof liveRoutes>>;
