import type {
  ProjectDetail,
  ProjectRecord,
  ProjectSummary,
} from '#contract/routes/casework/projects.ts';
import { toIsoTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { selectUsers } from '#server/platform/auth/users.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { toMicroTime } from '#server/platform/http/wire.ts';
import { readableIn } from './artifacts.ts';
import { listNotes } from './notes.ts';
import { mayEdit, mayManage, type Project } from './projects.ts';

/** Reads the tags, people and sizes of these projects, and returns a way to describe each. */
export async function loadSummaries(
  db: WorkspaceDb,
  caller: Caller,
  projects: readonly Project[],
): Promise<(project: Project) => ProjectSummary> {
  const ids = projects.map(({ id }) => id);
  const chosen = oneOf('projectId', ids);
  const tags = await db
    .selectFrom('projectTags')
    .selectAll()
    .where(chosen)
    .orderBy('tag')
    .execute();
  const members = await db
    .selectFrom('projectMembers')
    .innerJoin(selectUsers(db).as('users'), 'users.id', 'userId')
    .select(['projectId', 'part', 'email'])
    .where(chosen)
    .orderBy('email')
    .execute();
  const sizes = await db
    .selectFrom('artifacts')
    .select(({ fn }) => ['projectId', fn.countAll<number>().as('count')])
    .where(readableIn(projects))
    .groupBy('projectId')
    .execute();
  const tagsOf = groupBy(tags, ({ projectId }) => projectId);
  const membersOf = groupBy(members, ({ projectId, part }) => `${part} ${projectId}`);
  const sizeOf = new Map(sizes.map(({ projectId, count }) => [projectId, count]));

  return (project) => {
    const isOurs = !project.foreign;
    const people = (part: string): string[] =>
      isOurs ? (membersOf.get(`${part} ${project.id}`) ?? []).map(({ email }) => email) : [];
    return {
      ...project,
      featured: project.featured === 1,
      active: project.active === 1,
      tags: (tagsOf.get(project.id) ?? []).map(({ tag }) => tag),
      subscribers: people('subscriber'),
      collaborators: people('collaborator'),
      artifacts: sizeOf.get(project.id) ?? 0,
      created: toIsoTime(project.createdAt),
      updated: toIsoTime(project.updatedAt),
      can_edit: mayEdit(caller, project),
      can_manage: mayManage(caller, project),
      can_subscribe: isOurs,
    };
  };
}

export function toProjectRecord(summary: ProjectSummary): ProjectRecord {
  const query = `?project=${summary.guid}`;
  return {
    ...summary,
    created: toMicroTime(Date.parse(summary.created)),
    link: null,
    links: {
      self: `/v2/project${query}`,
      tag: `/v2/project/tag${query}`,
      artifact: `/v2/artifact${query}`,
    },
    success: true,
  };
}

export async function loadDetail(
  db: WorkspaceDb,
  caller: Caller,
  project: Project,
): Promise<ProjectDetail> {
  const count = db.fn.countAll<number>().as('count');
  const artifacts = db
    .selectFrom('artifacts')
    .select(count)
    .where(readableIn([project]));
  const monitored = artifacts.where('monitoredBy', 'is not', null);
  return {
    ...(await loadSummaries(db, caller, [project]))(project),
    types: await artifacts.select('type').groupBy('type').orderBy('count', 'desc').execute(),
    monitored: (await monitored.executeTakeFirstOrThrow()).count,
    notes: (await listNotes(db, project)).length,
  };
}
