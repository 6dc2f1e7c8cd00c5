import { withLock } from '#server/platform/db/lock.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';

/** Keeps derived data, such as matches or findings, current with what is stored. */
export interface Follower {
  name: string;
  /**
   * Receives what has arrived since it last returned, which may be nothing: it also runs when an
   * edit asks for it. After a crash it gets the same news again, so it must be repeatable.
   */
  follow(services: Services, news: AsyncIterable<ChangeSet>): Promise<void>;
}

/** Returns how far the follower has now read. */
async function runFollower(services: Services, follower: Follower): Promise<number> {
  const { workspace, sightings } = services;
  const stored = await workspace
    .selectFrom('cursors')
    .select('position')
    .where('follower', '=', follower.name)
    .executeTakeFirst();
  const start = stored?.position ?? 0;
  let position = start;

  async function* unread(): AsyncIterable<ChangeSet> {
    for (let news; (news = await sightings.nextChanges(position)); position = news.id) yield news;
  }
  await follower.follow(services, unread());

  if (position === start) return position;
  await workspace
    .insertInto('cursors')
    .values({ follower: follower.name, position })
    .onConflict((existing) => existing.doUpdateSet({ position }))
    .execute();
  return position;
}

/** Runs every follower in turn. One that fails does not hold the others back. */
export function catchUp(services: Services): Promise<void> {
  return withLock(services.config.dataDir, 'followers', async () => {
    const positions: number[] = [];
    const failures: unknown[] = [];
    for (const follower of services.modules.flatMap((module) => module.followers ?? [])) {
      try {
        positions.push(await runFollower(services, follower));
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
    await services.sightings.forgetChanges(Math.min(Number.MAX_SAFE_INTEGER, ...positions));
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
