import { sql } from 'kysely';
import type { Caller } from '#server/platform/auth/caller.ts';
import { usersOf } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { forbidden, invalid } from '#server/platform/errors.ts';
import { noteActivity } from './activity.ts';
import { findProject, type Project } from './projects.ts';

/** Returns whether anything changed. Collaborators come from the project's own organization. */
export async function setCollaborators(
  db: WorkspaceDb,
  project: Project,
  emails: readonly string[],
): Promise<boolean> {
  const members = await usersOf(db, project.tenantId);
  const users = members.filter(({ email }) => emails.includes(email));
  const unknown = emails.find((email) => !users.some((user) => user.email === email));
  if (unknown) {
    throw invalid(`${unknown} is no member of ${project.organization}.`, 'collaborators');
  }

  const part = { projectId: project.id, part: 'collaborator' } as const;
  const before = await db
    .deleteFrom('projectMembers')
    .where((where) => where.and(part))
    .returning('userId')
    .execute();
  const rows = users.map(({ id }) => ({ ...part, userId: id }));
  if (rows.length > 0) await db.insertInto('projectMembers').values(rows).execute();
  const kept = before.filter(({ userId }) => users.some(({ id }) => id === userId));
  return kept.length !== before.length || kept.length !== users.length;
}

/** Alerts tell what a project holds, so those who can no longer read it are unsubscribed. */
export async function dropExcludedSubscribers(db: WorkspaceDb, project: Project): Promise<void> {
  if (project.visibility !== 'analyst') return;
  await sql`
    delete from projectMembers
    where projectId = ${project.id} and part = 'subscriber' and userId <> ${project.creatorId}
      and userId not in (
        select userId from projectMembers where projectId = ${project.id} and part = 'collaborator'
      )`.execute(db);
}

export function setSubscription(
  workspace: WorkspaceDb,
  caller: Caller,
  guid: string,
  subscribed: boolean,
): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    const project = await findProject(db, caller, guid);
    // Its alerts come from data that only its own organization may see.
    if (project.tenantId !== caller.tenantId) {
      throw forbidden(`Only members of ${project.organization} may subscribe to this project.`);
    }
    const member = { projectId: project.id, part: 'subscriber', userId: caller.userId } as const;
    await db
      .deleteFrom('projectMembers')
      .where((where) => where.and(member))
      .execute();
    if (subscribed) await db.insertInto('projectMembers').values(member).execute();
    const summary = subscribed ? 'Subscribed' : 'Unsubscribed';
    await noteActivity(db, caller, project, 'project.subscribe', summary);
  });
}
