import { EventEmitter } from 'node:events';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    jobs?: readonly JobDefinition[];
  }
}

/** Work done off the request path. It may be cut off and run again, so it must be repeatable. */
export interface JobDefinition<Payload = never> {
  name: string;
  /** Jobs of one lane run one at a time, in that lane's own thread. Those that write in bulk share `data`. */
  lane: string;
  /** The thread is ended after this long. A day unless given. */
  deadlineMs?: number;
  /** Queues it, with a null payload, this often. */
  everyMs?: number;
  run(services: Services, payload: Payload): Promise<void>;
  /** Called when its last attempt has failed, so that the failure shows where people look. */
  onGivingUp?(services: Services, payload: Payload, reason: string): Promise<void>;
  /** How its work stands, for a job that records failures itself and so always ends well. */
  outcome?(services: Services): Promise<JobOutcome>;
}

export interface JobOutcome {
  error: string | null;
  lastSuccessAt: number | null;
}

export interface StuckLane {
  dataDir: string;
  lane: string | undefined;
  error: unknown;
}

export const jobEvents = new EventEmitter<{
  /** Lets a runner on this thread start a job at once instead of at its next look at the table. */
  queued: [];
  /** A lane could not even record a job's state, as on a full disk. It repeats while that lasts. */
  stuck: [StuckLane];
}>().setMaxListeners(0);

/** Queues a job unless the same one is already waiting. `db` may be the transaction of an edit. */
export async function queueJob<Payload>(
  db: WorkspaceDb,
  { name }: JobDefinition<Payload>,
  payload: Payload,
  runAt = Date.now(),
): Promise<void> {
  const job = { name, payload: JSON.stringify(payload), state: 'queued' as const };
  const waiting = await db
    .selectFrom('jobs')
    .select('id')
    .where((where) => where.and(job))
    .where('runAt', '<=', runAt)
    .executeTakeFirst();
  if (!waiting) {
    await db
      .insertInto('jobs')
      .values({ ...job, runAt })
      .execute();
  }
  setImmediate(() => jobEvents.emit('queued'));
}

export function jobsOf(services: Services): JobDefinition<unknown>[] {
  return services.modules.flatMap((module) => module.jobs ?? []);
}

export interface JobCall {
  name: string;
  payload: string;
}

export async function runJob(services: Services, { name, payload }: JobCall): Promise<void> {
  const definition = jobsOf(services).find((job) => job.name === name);
  if (!definition) throw new Error(`No module defines the job ${name}`);
  await definition.run(services, JSON.parse(payload));
}
