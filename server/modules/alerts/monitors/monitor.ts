import type { ArtifactType } from '#contract/terms/artifacts.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

export interface Watched {
  artifactId: number;
  projectId: number;
  tenantId: number;
  type: ArtifactType;
  query: string;
}

/** The artifacts that are monitored now. An archived project monitors nothing. */
export function monitoredArtifacts(db: WorkspaceDb) {
  return db
    .selectFrom('artifacts')
    .innerJoin('projects', 'projects.id', 'artifacts.projectId')
    .leftJoin('monitors', 'monitors.artifactId', 'artifacts.id')
    .where('artifacts.monitoredBy', 'is not', null)
    .where('projects.active', '=', 1);
}

export const WATCHED_COLUMNS = [
  'artifacts.id as artifactId',
  'artifacts.projectId',
  'projects.tenantId',
  'artifacts.type',
  'artifacts.query',
] as const;
