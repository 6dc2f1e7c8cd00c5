import { isMonitorable, KEYWORD_TYPE, type TypedQuery } from '#contract/terms/artifacts.ts';
import type { Allowance } from '#server/modules/quotas/quotas.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import type { Artifact } from './artifacts.ts';
import { noteArtifacts } from './outcomes.ts';

/** A query of the artifacts that are monitored now. An archived project monitors nothing. */
export function artifactsToMonitor(db: WorkspaceDb) {
  return db
    .selectFrom('artifacts')
    .innerJoin('projects', 'projects.id', 'artifacts.projectId')
    .where('artifacts.monitoredBy', 'is not', null)
    .where('projects.active', '=', 1);
}

/** Throws unless the artifact can be monitored and the quota has room for it. */
export function admitMonitor(allowance: Allowance, { type, query }: TypedQuery): void {
  if (!isMonitorable(type)) {
    const reason = 'only domains, addresses, certificates and keywords can';
    throw invalid(`"${query}" cannot be monitored: ${reason}.`, 'monitor');
  }
  allowance.take(type === KEYWORD_TYPE ? 'keyword_monitors' : 'basic_monitors');
}

/** Whoever asks for a monitor hears of it: alerts go to the subscribers of its project. */
export async function subscribeToMonitors(
  db: WorkspaceDb,
  { tenantId, userId }: Caller,
  artifacts: readonly Artifact[],
): Promise<void> {
  const ours = artifacts.filter(({ project }) => project.tenantId === tenantId);
  for (const projectId of new Set(ours.map((artifact) => artifact.projectId))) {
    const member = { projectId, userId, part: 'subscriber' } as const;
    await db.insertInto('projectMembers').values(member).orIgnore().execute();
  }
}

/** Stores `monitoredBy` as it now stands on these artifacts, each of which has been switched. */
export async function saveMonitors(
  db: WorkspaceDb,
  caller: Caller,
  switched: Iterable<Artifact>,
): Promise<void> {
  const all = [...switched];
  for (const monitoredBy of [caller.userId, null]) {
    const artifacts = all.filter((artifact) => artifact.monitoredBy === monitoredBy);
    const ids = artifacts.map(({ id }) => id);
    await db.updateTable('artifacts').set({ monitoredBy }).where(oneOf('id', ids)).execute();
    const verb = monitoredBy === null ? 'Stopped' : 'Started';
    const summarise = (names: string): string => `${verb} monitoring ${names}`;
    await noteArtifacts(db, caller, artifacts, 'artifact.monitor', summarise);
  }
  const started = all.filter(({ monitoredBy }) => monitoredBy !== null);
  await subscribeToMonitors(db, caller, started);
  if (all.length > 0) await requestCatchUp(db);
}
