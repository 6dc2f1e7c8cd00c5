import { DAY_MS } from '#contract/time.ts';
import { logError } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { jobEvents, jobsOf, queueJob } from './job.ts';
import { Lane } from './lane.ts';

/** Commands and other threads queue jobs too, and only the table tells of those. */
const POLL_MS = 500;
const SCHEDULE_MS = 15_000;
const KEPT_MS = 8 * DAY_MS;

/** Runs the jobs in the workspace's table, and queues those that recur. */
export class JobRunner {
  private readonly lanes: Lane[];
  private timers: NodeJS.Timeout[] = [];
  private readonly wake = (): Promise<unknown> =>
    Promise.all(this.lanes.map((lane) => lane.wake()));

  constructor(private readonly services: Services) {
    const definitions = jobsOf(services);
    const names = new Set(definitions.map(({ lane }) => lane));
    const inLane = (name: string) => definitions.filter(({ lane }) => lane === name);
    this.lanes = [...names].map((name) => new Lane(services, inLane(name)));
  }

  async start(): Promise<void> {
    const schedule = (): Promise<void> =>
      this.schedule().catch((error) => logError('Jobs could not be scheduled', error));
    jobEvents.on('queued', this.wake);
    this.timers = [setInterval(this.wake, POLL_MS), setInterval(schedule, SCHEDULE_MS)];
    await schedule();
    void this.wake();
  }

  /** Resolves when no job is due or running. */
  async settled(): Promise<void> {
    const unfinished = () =>
      this.services.workspace
        .selectFrom('jobs')
        .select('id')
        .where('state', 'in', ['queued', 'running'])
        .where('runAt', '<=', Date.now())
        .executeTakeFirst();
    while (await unfinished()) await this.wake();
  }

  async stop(): Promise<void> {
    jobEvents.off('queued', this.wake);
    this.timers.forEach(clearInterval);
    await Promise.all(this.lanes.map((lane) => lane.stop()));
  }

  /** Keeps one run of each recurring job waiting, a period after the last. */
  private async schedule(): Promise<void> {
    const db = this.services.workspace;
    for (const definition of jobsOf(this.services)) {
      if (!definition.everyMs) continue;
      const last = await db
        .selectFrom('jobs')
        .select(['runAt', 'finishedAt'])
        .where('name', '=', definition.name)
        .orderBy('runAt', 'desc')
        .executeTakeFirst();
      // A clock that was once ahead has left times in the future, which must not hold the job back.
      const now = Date.now();
      if (last?.finishedAt === null && last.runAt <= now + definition.everyMs) continue;
      const since = Math.min(last?.finishedAt ?? now, now);
      await queueJob(db, definition, null, since + definition.everyMs);
      const old = db.deleteFrom('jobs').where('finishedAt', '<', Date.now() - KEPT_MS);
      await old.execute();
    }
  }
}
