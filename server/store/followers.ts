import { withLock } from '#server/platform/db/lock.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** Keep derived data current. They run in the registry's order after each import. */
    followers?: readonly Follower[];
  }
}

/** Keeps derived data, such as matches or findings, current with what is stored. */
export interface Follower {
  name: string;
  /**
   * Receives the entries of the change log that it has not read, which may be none: it also runs
   * when an edit asks for it. After a crash it gets the same entries again, so it must be
   * repeatable. Every entry was logged before the run began, so its source can be looked up.
   */
  follow(services: Services, changeLog: AsyncIterable<ChangeSet>): Promise<void>;
}

/** Returns how far the follower has now read. */
async function runFollower(services: Services, follower: Follower, upTo: number): Promise<number> {
  const { workspace, sightings } = services;
  let position = await readCursor(workspace, { name: follower.name });

  async function* unread(): AsyncIterable<ChangeSet> {
    while (position < upTo) {
      const changes = await sightings.nextChanges(position);
      if (!changes || changes.id > upTo) return;
      yield changes;
      position = changes.id;
    }
  }
  await follower.follow(services, unread());
  return position;
}

/** In one transaction, since each commit waits for the disk. */
function savePositions(workspace: WorkspaceDb, positions: Map<string, number>): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    for (const [name, position] of positions) await moveCursor(db, { name }, position);
  });
}

/** Runs every follower in turn. One that fails does not hold the others back. */
export function catchUp(services: Services): Promise<void> {
  return withLock(services.config.dataDir, 'followers', async () => {
    // All followers stop at the same entry, because each builds on those before it. Whoever logs
    // a later entry asks for another run.
    const upTo = await services.sightings.lastChangeId();
    const positions = new Map<string, number>();
    const failures: unknown[] = [];
    for (const follower of services.modules.flatMap((module) => module.followers ?? [])) {
      try {
        positions.set(follower.name, await runFollower(services, follower, upTo));
      } catch (error) {
        failures.push(error);
      }
    }
    await savePositions(services.workspace, positions);
    if (failures.length > 0) throw failures[0];
    await services.sightings.forgetChanges(Math.min(upTo, ...positions.values()));
  });
}

export const catchUpJob: JobDefinition<null> = {
  name: 'catch-up',
  lane: 'data',
  // Time alone changes some results: certificates expire, and so do indicators.
  everyMs: 60 * 60_000,
  run: catchUp,
};

/** After an edit that changes what should be derived. `db` may be the edit's transaction. */
export function requestCatchUp(db: WorkspaceDb): Promise<void> {
  return queueJob(db, catchUpJob, null);
}
