// Brings derived data in line after retention or the removal of a source, while imports go on.
import { giveWay, withLock } from '#server/platform/db/lock.ts';
import type { Services } from '#server/platform/services.ts';
import {
  catchUp,
  type Follower,
  FOLLOWERS_LOCK,
  followersOf,
  type Step,
} from '#server/store/followers.ts';
import type { ChangeSet, Deletion } from '#server/store/sightings/model.ts';
import { startAfresh } from './afresh.ts';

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
  const { sightings, config } = services;

  const step: Step = (work) => withLock(config.dataDir, FOLLOWERS_LOCK, work).then(giveWay);
  const tell = (follower: Follower): Promise<void> =>
    follower.follow(services, asRevisions(deletions), { isForImport: false });

  // An unread entry may hold facts that have just been deleted.
  await catchUp(services);
  for (const follower of followersOf(services).filter(({ startsAfresh }) => !startsAfresh)) {
    await (follower.followDeletions?.(services, deletions, step) ?? step(() => tell(follower)));
  }
  await startAfresh(services, tell);
  for (const deletion of deletions) await sightings.markFollowed(deletion);
}
