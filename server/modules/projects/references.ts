// For modules whose own rows refer to projects and artifacts by id.
import type { Caller } from '#server/platform/auth/caller.ts';
import { contains, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { loadArtifactTags } from './artifact-tags.ts';
import { visibleTo } from './projects.ts';

export interface ProjectReference {
  guid: string;
  name: string;
}

export interface ArtifactReference {
  guid: string;
  type: string;
  tags: string[];
}

function projectIds(db: WorkspaceDb) {
  return db.selectFrom('projects').select('projects.id').where('deleted', '=', 0);
}

/** A query of the ids of the projects that a user may read. */
export function readableProjectIds(db: WorkspaceDb, user: Pick<Caller, 'tenantId' | 'userId'>) {
  return projectIds(db).where(visibleTo(user));
}

/** A query of the ids of a tenant's projects that all of its members may read. */
export function unrestrictedProjectIds(db: WorkspaceDb, tenantId: number) {
  return projectIds(db)
    .where('projects.tenantId', '=', tenantId)
    .where('visibility', '!=', 'analyst');
}

/** A query of the ids of the projects that a user subscribes to. */
export function subscribedProjectIds(db: WorkspaceDb, userId: number) {
  return db
    .selectFrom('projectMembers')
    .select('projectId')
    .where((where) => where.and({ part: 'subscriber', userId }));
}

/** A query of the ids of the projects whose name holds a text. */
export function projectIdsNamedLike(db: WorkspaceDb, text: string) {
  return projectIds(db).where(contains('projects.name', text));
}

export function projectIdOf(db: WorkspaceDb, guid: string) {
  return projectIds(db).where('projects.guid', '=', guid);
}

export function artifactIdOf(db: WorkspaceDb, guid: string) {
  return db.selectFrom('artifacts').select('artifacts.id').where('artifacts.guid', '=', guid);
}

export async function describeProjects(
  db: WorkspaceDb,
  ids: readonly number[],
): Promise<Map<number | null, ProjectReference>> {
  const rows = await db
    .selectFrom('projects')
    .select(['id', 'guid', 'name'])
    .where(oneOf('id', ids))
    .execute();
  return new Map(rows.map(({ id, ...project }) => [id, project]));
}

export async function describeArtifacts(
  db: WorkspaceDb,
  ids: readonly number[],
): Promise<Map<number | null, ArtifactReference>> {
  const rows = await db.selectFrom('artifacts').selectAll().where(oneOf('id', ids)).execute();
  const tagsOf = await loadArtifactTags(db, rows);
  return new Map(
    rows.map(({ id, guid, type }) => [id, { guid, type, tags: tagsOf(id).map(({ tag }) => tag) }]),
  );
}

/** Those of the texts that are artifacts of one of these projects. */
export async function artifactsAmong(
  db: WorkspaceDb,
  projects: readonly number[],
  texts: readonly string[],
): Promise<Set<string>> {
  const rows = await db
    .selectFrom('artifacts')
    .select('query')
    .where(oneOf('projectId', projects))
    .where(oneOf('query', texts))
    .execute();
  return new Set(rows.map(({ query }) => query));
}
