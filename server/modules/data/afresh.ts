// Has the followers that read everything again do so while imports go on.
import { dayNumber, HOUR_MS } from '#contract/time.ts';
import { takeLock, withLock } from '#server/platform/db/lock.ts';
import { type Cursor, moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import {
  AFRESH_LOCK,
  catchUp,
  type Follower,
  FOLLOWERS_LOCK,
  followersOf,
} from '#server/store/followers.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';

export const REFRESHED_DAY: Cursor = { name: 'refreshed-day' };

/** Imports leave these followers out until all have been told. */
export async function startAfresh(
  services: Services,
  tell: (follower: Follower) => Promise<void>,
): Promise<void> {
  const { dataDir } = services.config;
  const release = await withLock(dataDir, FOLLOWERS_LOCK, () => takeLock(dataDir, AFRESH_LOCK));
  const leftOutSince = Date.now();
  try {
    for (const follower of followersOf(services)) if (follower.startsAfresh) await tell(follower);
  } finally {
    release();
  }
  await catchUp(services);

  // Only now has all that follows from these imports been worked out.
  const imports = services.workspace.updateTable('imports').where('finishedAt', '>=', leftOutSince);
  await imports.set({ settledAt: Date.now() }).execute();
}

async function* noChanges(): AsyncIterable<ChangeSet> {}

/** Time alone expires certificates, archives assets and makes a look-alike's signs old. */
export const newDayJob: JobDefinition<null> = {
  name: 'new-day',
  lane: 'upkeep',
  everyMs: HOUR_MS,
  async run(services) {
    const today = dayNumber(Date.now());
    const refreshed = await readCursor(services.workspace, REFRESHED_DAY);
    // On a workspace's first day nothing is old.
    if (refreshed !== 0 && refreshed !== today) {
      await catchUp(services);
      const run = { isForImport: false, isNewDay: true };
      await startAfresh(services, (follower) => follower.follow(services, noChanges(), run));
    }
    await moveCursor(services.workspace, REFRESHED_DAY, today);
  },
};
