import type { ProjectActivity } from '#contract/routes/casework/projects.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor, Caller } from '#server/platform/auth/caller.ts';
import { contains } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { forbidden } from '#server/platform/errors.ts';
import { pageOfLog, type PageRequest } from '#server/platform/http/paging.ts';
import type { Project } from './projects.ts';

/** Admins read the audit log but not every project, so it tells nothing of a personal one. */
export function auditProject(
  db: WorkspaceDb,
  actor: Actor,
  project: Project,
  action: string,
  detail: string,
): Promise<void> {
  const isPersonal = project.visibility === 'analyst';
  const entry = isPersonal ? { target: 'A personal project' } : { target: project.name, detail };
  return audit(db, actor, { action, ...entry });
}

/** Records an edit in the project's own activity and in the audit log. Pass the edit's transaction. */
export async function noteActivity(
  db: WorkspaceDb,
  actor: Actor,
  project: Project,
  action: string,
  summary: string,
): Promise<void> {
  const at = Date.now();
  await db
    .insertInto('projectActivity')
    .values({ projectId: project.id, actor: actor.username, summary, at })
    .execute();
  await db.updateTable('projects').set({ updatedAt: at }).where('id', '=', project.id).execute();
  await auditProject(db, actor, project, action, summary);
}

/** It names staff, and values that were removed before the project was made public. */
export async function pageOfActivity(
  db: WorkspaceDb,
  caller: Caller,
  project: Project,
  { page, size, order, filter }: PageRequest<'at'>,
): Promise<{ total: number; results: ProjectActivity[] }> {
  if (project.tenantId !== caller.tenantId) {
    throw forbidden(`Only members of ${project.organization} may read this project's activity.`);
  }
  let all = db.selectFrom('projectActivity').where('projectId', '=', project.id);
  if (filter) {
    all = all.where(({ or }) => or([contains('summary', filter), contains('actor', filter)]));
  }
  return pageOfLog(all.selectAll(), { page, size, order });
}

const TAG_VERBS = { add: 'Added', remove: 'Removed', replace: 'Set' };

export function describeTagChange(change: keyof typeof TAG_VERBS, tags: readonly string[]): string {
  if (tags.length === 0) return change === 'replace' ? 'Cleared the tags' : 'Changed no tags';
  return `${TAG_VERBS[change]} the ${tags.length === 1 ? 'tag' : 'tags'} ${tags.join(', ')}`;
}
