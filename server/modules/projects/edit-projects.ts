import { randomUUID } from 'node:crypto';
import type { Visibility } from '#contract/terms/projects.ts';
import type { QuotaName } from '#contract/terms/quotas.ts';
import type { TagChange } from '#server/modules/lookup/judgements.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { bit } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { checkUnchanged } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { describeTagChange, noteActivity } from './activity.ts';
import { projectAllowance } from './holdings.ts';
import { dropExcludedSubscribers, setCollaborators } from './members.ts';
import { loadSummaries } from './project-records.ts';
import { checkEditable, checkManageable, findProject, type Project } from './projects.ts';

// Call each of these in a transaction.

type ProjectChange = Parsed<'POST /pt/v2/project'>;

const quotaOf = (visibility: Visibility): QuotaName =>
  visibility === 'public' ? 'projects_public' : 'projects_private';

const AUDIENCES: Record<Visibility, string> = {
  public: 'everyone on the instance',
  private: 'the organization',
  analyst: 'its creator and collaborators',
};

async function writeTags(
  db: WorkspaceDb,
  projectId: number,
  change: TagChange,
  tags: readonly string[],
): Promise<void> {
  if (change !== 'add') {
    await db
      .deleteFrom('projectTags')
      .where('projectId', '=', projectId)
      .where('tag', change === 'remove' ? 'in' : 'not in', tags)
      .execute();
  }
  if (change === 'remove' || tags.length === 0) return;
  await db
    .insertInto('projectTags')
    .values(tags.map((tag) => ({ projectId, tag })))
    .onConflict((existing) => existing.doNothing())
    .execute();
}

/** Its creator is its first subscriber. */
export async function createProject(
  db: WorkspaceDb,
  caller: Caller,
  { tags, featured, ...fields }: Parsed<'PUT /pt/v2/project'>,
): Promise<Project> {
  (await projectAllowance(db, caller)).take(quotaOf(fields.visibility));
  const { tenantId, userId } = caller;
  const [guid, now] = [randomUUID(), Date.now()];
  await db
    .insertInto('projects')
    .values({
      ...fields,
      guid,
      tenantId,
      creatorId: userId,
      featured: bit(featured),
      createdAt: now,
      updatedAt: now,
    })
    .execute();
  const project = await findProject(db, caller, guid);
  await writeTags(db, project.id, 'add', tags);
  await db
    .insertInto('projectMembers')
    .values({ projectId: project.id, userId, part: 'subscriber' })
    .execute();
  await noteActivity(db, caller, project, 'project.create', 'Created the project');
  return project;
}

function describeChanges(before: Project, after: Project): string[] {
  const changed = (field: keyof Project): boolean => before[field] !== after[field];
  return [
    changed('name') && `Renamed it from "${before.name}"`,
    changed('description') && 'Edited the description',
    changed('visibility') && `Made it visible to ${AUDIENCES[after.visibility]}`,
    changed('featured') && (after.featured ? 'Featured it' : 'Stopped featuring it'),
    changed('active') && (after.active ? 'Restored it' : 'Archived it'),
  ].filter((line) => line !== false);
}

export async function changeProject(
  db: WorkspaceDb,
  caller: Caller,
  { project: guid, tags, collaborators, previous, ...change }: ProjectChange,
): Promise<Project> {
  const before = await findProject(db, caller, guid);
  const fields = {
    name: change.name ?? before.name,
    description: change.description ?? before.description,
    visibility: change.visibility ?? before.visibility,
    featured: bit(change.featured ?? before.featured === 1),
    active: bit(change.active ?? before.active === 1),
  };
  const owner = fields.visibility === 'analyst' ? before.creator : before.organization;
  const after = { ...before, ...fields, owner };

  checkEditable(caller, before);
  const stored = (await loadSummaries(db, caller, [before]))(before);
  const { name, description } = stored;
  checkUnchanged(
    'The project',
    { name, description, collaborators: stored.collaborators },
    previous,
  );
  if (collaborators || after.visibility !== before.visibility) checkManageable(caller, before);
  if (quotaOf(after.visibility) !== quotaOf(before.visibility)) {
    const creator = { tenantId: before.tenantId, userId: before.creatorId };
    (await projectAllowance(db, creator)).take(quotaOf(after.visibility));
  }

  await db.updateTable('projects').set(fields).where('id', '=', before.id).execute();
  // Its monitors stop or start with it.
  if (after.active !== before.active) await requestCatchUp(db);
  const done = describeChanges(before, after);
  if (tags) {
    await writeTags(db, before.id, 'replace', tags);
    done.push(describeTagChange('replace', tags));
  }
  if (collaborators && (await setCollaborators(db, after, collaborators))) {
    done.push(`Shared it with ${collaborators.join(', ') || 'no collaborators'}`);
  }
  await dropExcludedSubscribers(db, after);
  if (done.length > 0) await noteActivity(db, caller, after, 'project.change', done.join('. '));
  return after;
}

export async function changeProjectTags(
  db: WorkspaceDb,
  caller: Caller,
  guid: string,
  change: TagChange,
  tags: readonly string[],
): Promise<Project> {
  const project = await findProject(db, caller, guid);
  checkEditable(caller, project);
  await writeTags(db, project.id, change, tags);
  await noteActivity(db, caller, project, 'project.tag', describeTagChange(change, tags));
  return project;
}
