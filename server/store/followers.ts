import { takeLock, tryLock, withLock } from '#server/platform/db/lock.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import type { ChangeSet, Deletion } from '#server/store/sightings/model.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** Keep derived data current. They run in the registry's order after each import. */
    followers?: readonly Follower[];
  }
}

export interface Run {
  /** Edits and the clock ask for runs of their own, so this one need not look for their effects. */
  isForImport: boolean;
}

/** Runs a short piece of work while no follower runs, and then lets a waiting import go first. */
export type Step = (work: () => Promise<void>) => Promise<void>;

/** Keeps derived data, such as matches or findings, current with what is stored. */
export interface Follower {
  name: string;
  /**
   * Receives the entries of the change log that it has not read, which may be none: it also runs
   * when an edit asks for it. After a crash it gets the same entries again, so it must be
   * repeatable. Every entry was logged before the run began, so its source can be looked up.
   */
  follow(services: Services, changeLog: AsyncIterable<ChangeSet>, run: Run): Promise<void>;
  /** It starts afresh after a deletion. Imports leave it out meanwhile, and it catches up afterwards. */
  startsAfresh?: boolean;
  /** Deals with deletions in steps. Without this, `follow` gets a revision of each source. */
  followDeletions?(services: Services, deletions: readonly Deletion[], step: Step): Promise<void>;
}

export const FOLLOWERS_LOCK = 'followers';
/** Held for the followers that start afresh. Take it only while holding the other. */
export const AFRESH_LOCK = 'followers-afresh';

export function followersOf({ modules }: Services): Follower[] {
  return modules.flatMap((module) => module.followers ?? []);
}

/** Runs `work` while no follower runs. */
export function withoutFollowers({ config }: Services, work: () => Promise<void>): Promise<void> {
  const { dataDir } = config;
  return withLock(dataDir, FOLLOWERS_LOCK, () => withLock(dataDir, AFRESH_LOCK, work));
}

/** Returns how far the follower has now read. */
async function runFollower(services: Services, follower: Follower, upTo: number, run: Run) {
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
  await follower.follow(services, unread(), run);
  return position;
}

/** In one transaction, since each commit waits for the disk. */
function savePositions(workspace: WorkspaceDb, positions: Map<string, number>): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    for (const [name, position] of positions) await moveCursor(db, { name }, position);
  });
}

/** One that fails does not hold the others back. Returns how far all of them have read. */
async function runInTurn(services: Services, followers: Follower[], run: Run): Promise<number> {
  // All followers stop at the same entry, because each builds on those before it. Whoever logs
  // a later entry asks for another run.
  const upTo = await services.sightings.lastChangeId();
  const positions = new Map<string, number>();
  const failures: unknown[] = [];
  for (const follower of followers) {
    try {
      positions.set(follower.name, await runFollower(services, follower, upTo, run));
    } catch (error) {
      failures.push(error);
    }
  }
  await savePositions(services.workspace, positions);
  if (failures.length > 0) throw failures[0];
  return Math.min(upTo, ...positions.values());
}

async function runAll(services: Services, run: Run): Promise<void> {
  const read = await runInTurn(services, followersOf(services), run);
  await services.sightings.forgetChanges(read);
}

/** Runs every follower in turn. */
export function catchUp(services: Services): Promise<void> {
  return withoutFollowers(services, () => runAll(services, { isForImport: false }));
}

/** The same without waiting for those that are starting afresh. Returns whether all have run. */
export async function catchUpAtOnce(services: Services, run: Run): Promise<boolean> {
  const { dataDir } = services.config;
  const release = await takeLock(dataDir, FOLLOWERS_LOCK);
  let releaseAfresh: (() => void) | null = null;
  try {
    releaseAfresh = tryLock(dataDir, AFRESH_LOCK);
    const free = followersOf(services).filter(({ startsAfresh }) => !startsAfresh);
    await (releaseAfresh ? runAll(services, run) : runInTurn(services, free, run));
    return releaseAfresh !== null;
  } finally {
    releaseAfresh?.();
    release();
  }
}

export const catchUpJob: JobDefinition<null> = {
  name: 'catch-up',
  lane: 'data',
  // Time alone changes some results: certificates expire, and so do indicators.
  everyMs: 60 * 60_000,
  async run(services) {
    await catchUpAtOnce(services, { isForImport: false });
  },
};

/** After an edit that changes what should be derived. `db` may be the edit's transaction. */
export function requestCatchUp(db: WorkspaceDb): Promise<void> {
  return queueJob(db, catchUpJob, null);
}
