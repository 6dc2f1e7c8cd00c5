// What the whole organization may draw on: its own projects, other than personal ones.
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

export function sharedProjects(db: WorkspaceDb, tenantId: number) {
  return db
    .selectFrom('projects')
    .where('projects.tenantId', '=', tenantId)
    .where('projects.deleted', '=', 0)
    .where('projects.visibility', '!=', 'analyst');
}

/** A query of the artifacts of these projects. */
export function sharedArtifacts(db: WorkspaceDb, tenantId: number, guids: string[]) {
  return sharedProjects(db, tenantId)
    .where(oneOf('projects.guid', guids))
    .innerJoin('artifacts', 'artifacts.projectId', 'projects.id');
}

/** A query of the artifacts that have one of these tags. */
export function taggedArtifacts(db: WorkspaceDb, tenantId: number, tags: string[]) {
  return sharedProjects(db, tenantId)
    .innerJoin('artifactTags', 'artifactTags.projectId', 'projects.id')
    .innerJoin('artifacts', 'artifacts.id', 'artifactTags.artifactId')
    .where(oneOf('artifactTags.tag', tags));
}
