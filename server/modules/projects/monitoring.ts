import { isMonitorable, KEYWORD_TYPE, type TypedQuery } from '#contract/terms/artifacts.ts';
import type { Allowance } from '#server/modules/quotas/quotas.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import type { Artifact } from './artifacts.ts';
import { noteArtifacts } from './outcomes.ts';

/** Throws unless the artifact can be monitored and the quota has room for it. */
export function admitMonitor(allowance: Allowance, { type, query }: TypedQuery): void {
  if (!isMonitorable(type)) {
    const reason = 'only domains, addresses, certificates and keywords can';
    throw invalid(`"${query}" cannot be monitored: ${reason}.`, 'monitor');
  }
  allowance.take(type === KEYWORD_TYPE ? 'keyword_monitors' : 'basic_monitors');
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
  if (all.length > 0) await requestCatchUp(db);
}
