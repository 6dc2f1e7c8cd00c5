// Brings derived data in line after retention or the removal of a source, while imports go on.
import { giveWay, takeLock, withLock } from '#server/platform/db/lock.ts';
import type { Services } from '#server/platform/services.ts';
import {
  AFRESH_LOCK,
  catchUp,
  type Follower,
  FOLLOWERS_LOCK,
  followersOf,
  type Step,
} from '#server/store/followers.ts';
import type { ChangeSet, Deletion } from '#server/store/sightings/model.ts';

/** They are in no change log, or the next import would be the one to follow them. */
async function* asRevisions(deletions: readonly Deletion[]): AsyncIterable<ChangeSet> {
  const nothing = { facts: [], seenAgain: [], documents: [], references: [], events: null };
  for (const { source, onlyContacts } of deletions) {
    yield { ...nothing, id: 0, source, revised: true, onlyContacts, eachName() {} };
  }
}

/** It is repeatable. After a kill, the removal returns the same deletion again. */
export async function followDeletions(
  services: Services,
  deletions: readonly Deletion[],
): Promise<void> {
  if (deletions.length === 0) return;
  const { workspace, sightings, config } = services;
  const { dataDir } = config;
  const followers = followersOf(services);

  const step: Step = (work) => withLock(dataDir, FOLLOWERS_LOCK, work).then(giveWay);
  const tell = (follower: Follower): Promise<void> =>
    follower.follow(services, asRevisions(deletions), { isForImport: false });

  // An unread entry may hold facts that have just been deleted.
  await catchUp(services);
  for (const follower of followers.filter(({ startsAfresh }) => !startsAfresh)) {
    await (follower.followDeletions?.(services, deletions, step) ?? step(() => tell(follower)));
  }

  const release = await withLock(dataDir, FOLLOWERS_LOCK, () => takeLock(dataDir, AFRESH_LOCK));
  const leftOutSince = Date.now();
  try {
    for (const follower of followers.filter(({ startsAfresh }) => startsAfresh)) {
      await tell(follower);
    }
  } finally {
    release();
  }
  await catchUp(services);

  // Only now has all that follows from these imports been worked out.
  await workspace
    .updateTable('imports')
    .set({ leftOutUntil: Date.now() })
    .where((where) => where('finishedAt', '>=', leftOutSince).or('state', '=', 'running'))
    .execute();
  for (const deletion of deletions) await sightings.markFollowed(deletion);
}
