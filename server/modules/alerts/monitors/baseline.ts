import { groupBy } from '#server/lib/group-by.ts';
import { bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { openView, type TenantView } from '#server/store/sources/view.ts';
import { wholeFocus } from './focus.ts';
import { marksOf, saveMarks } from './marks.ts';
import { monitoredArtifacts, type Watched, WATCHED_COLUMNS } from './monitor.ts';
import { observe } from './observe.ts';
import { latestRegistrations, stateAfter } from './registration.ts';
import { latestTurns } from './resolutions.ts';

const MONITORS_AT_ONCE = 200;

async function takeBaselines(db: WorkspaceDb, view: TenantView, all: Watched[]): Promise<void> {
  const startedAt = Date.now();
  const foci = [];
  for (const monitor of all) foci.push(await wholeFocus(view, monitor));
  const observationsOf = await observe(view, foci);
  const registrationOf = await latestRegistrations(view, foci);
  const turnsOf = await latestTurns(view, foci);

  const baselines = foci.map((focus) => {
    const [observations, registration] = [observationsOf(focus), registrationOf(focus)];
    const sources = [...observations, registration].flatMap((each) => each?.sources ?? []);
    const row = {
      artifactId: focus.monitor.artifactId,
      startedAt,
      partial: bit(focus.partial),
      heard: JSON.stringify(view.namesOf([...new Set(sources)])),
      registration: registration ? JSON.stringify(stateAfter(null, registration)) : null,
    };
    return { row, marks: marksOf(focus.monitor, [...observations, ...turnsOf(focus)]) };
  });

  await saveMarks(
    db,
    baselines.flatMap(({ marks }) => marks),
  );
  await db.transaction().execute(async (transaction) => {
    const ids = all.map(({ artifactId }) => artifactId);
    const remaining = await monitoredArtifacts(transaction)
      .select('artifacts.id')
      .where(oneOf('artifacts.id', ids))
      .execute();
    const rows = baselines
      .map(({ row }) => row)
      .filter((row) => remaining.some(({ id }) => id === row.artifactId));
    if (rows.length > 0) await transaction.insertInto('monitors').values(rows).execute();
  });
}

/** A monitor that is switched on again starts from a new baseline. */
async function forgetStopped(db: WorkspaceDb): Promise<void> {
  const stopped = await db
    .selectFrom('monitors')
    .select('artifactId')
    .where('artifactId', 'not in', monitoredArtifacts(db).select('artifacts.id'))
    .execute();
  await forgetMonitors(
    db,
    stopped.map(({ artifactId }) => artifactId),
  );
}

/** Those that are still on then start from a new baseline. */
export async function forgetMonitors(db: WorkspaceDb, artifactIds: number[]): Promise<void> {
  for (const ids of chunksOf(artifactIds, MONITORS_AT_ONCE)) {
    for (const table of ['monitorMarks', 'monitors'] as const) {
      await db.deleteFrom(table).where(oneOf('artifactId', ids)).execute();
    }
  }
}

/** Brings the monitors in line with the artifacts. What is stored as one starts never alerts. */
export async function startAndStopMonitors(services: Services): Promise<void> {
  const db = services.workspace;
  await forgetStopped(db);
  const starting = await monitoredArtifacts(db)
    .select(WATCHED_COLUMNS)
    .where('monitors.artifactId', 'is', null)
    .execute();
  for (const [tenantId, monitors] of groupBy(starting, (monitor) => monitor.tenantId)) {
    const view = await openView(services, tenantId);
    for (const some of chunksOf(monitors, MONITORS_AT_ONCE)) await takeBaselines(db, view, some);
  }
}
