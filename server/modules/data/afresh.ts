// Has the followers that read everything again do so while imports go on.
import { DAY_MS } from '#contract/time.ts';
import { takeLock, withLock } from '#server/platform/db/lock.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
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
  everyMs: DAY_MS,
  async run(services) {
    await catchUp(services);
    const run = { isForImport: false, isNewDay: true };
    await startAfresh(services, (follower) => follower.follow(services, noChanges(), run));
  },
};

/** A folder that commands have filled may be weeks old when it is first served. */
export const firstNewDayMigration: Migration = {
  database: 'workspace',
  name: '0814-first-new-day',
  sql: `insert into jobs (name, payload, state, runAt)
    select 'new-day', 'null', 'queued', max(appliedAt) + 86400000 from migrations`,
};
