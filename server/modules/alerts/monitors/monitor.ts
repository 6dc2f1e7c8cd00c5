import type { ArtifactType } from '#contract/terms/artifacts.ts';
import { artifactsToMonitor } from '#server/modules/projects/monitoring.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

export interface Watched {
  artifactId: number;
  projectId: number;
  tenantId: number;
  type: ArtifactType;
  query: string;
}

/** The monitored artifacts, each beside its monitor once its baseline has been taken. */
export function monitoredArtifacts(db: WorkspaceDb) {
  return artifactsToMonitor(db).leftJoin('monitors', 'monitors.artifactId', 'artifacts.id');
}

export const WATCHED_COLUMNS = [
  'artifacts.id as artifactId',
  'artifacts.projectId',
  'projects.tenantId',
  'artifacts.type',
  'artifacts.query',
] as const;
