import { DAY_MS } from '#contract/time.ts';
import { asAppError, errorMessage } from '#server/platform/errors.ts';
import { logError } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { OnDemandWorker } from '#server/platform/worker-calls.ts';
import { startWorker } from '#server/platform/workers.ts';
import { type JobCall, type JobDefinition, jobEvents, runJob } from './job.ts';

const MAX_ATTEMPTS = 3;
const RETRY_DELAY_MS = 15_000;
const WORKER_IDLE_MS = 5000;

interface Job extends JobCall {
  id: number;
  attempts: number;
}

/** Runs the due jobs of one lane, one after another. */
export class Lane {
  private readonly worker: OnDemandWorker<JobCall, void>;
  private draining: Promise<void> | null = null;
  private stopped = false;

  constructor(
    private readonly services: Services,
    private readonly definitions: readonly JobDefinition<unknown>[],
  ) {
    const start = () => startWorker('workers/job-worker', { workerData: services.config });
    this.worker = new OnDemandWorker(start, WORKER_IDLE_MS);
  }

  /** Resolves when nothing is due any more. */
  wake(): Promise<void> {
    return (this.draining ??= this.drain()
      .catch((error) => this.reportStuck(error))
      .finally(() => (this.draining = null)));
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.worker.stop();
    await this.draining;
  }

  private reportStuck(error: unknown): void {
    logError('Jobs could not be run', error);
    const { dataDir } = this.services.config;
    jobEvents.emit('stuck', { dataDir, lane: this.definitions[0]?.lane, error });
  }

  private async drain(): Promise<void> {
    while (!this.stopped) {
      // A running job that this lane is not running was cut off, and is taken up again.
      const job = await this.services.workspace
        .selectFrom('jobs')
        .select(['id', 'name', 'payload', 'attempts'])
        .where('state', 'in', ['queued', 'running'])
        .where('runAt', '<=', Date.now())
        .where(
          'name',
          'in',
          this.definitions.map(({ name }) => name),
        )
        .orderBy('id')
        .executeTakeFirst();
      const definition = this.definitions.find(({ name }) => name === job?.name);
      if (!job || !definition || this.stopped) return;
      await this.attempt(job, definition);
    }
  }

  private async attempt(job: Job, definition: JobDefinition<unknown>): Promise<void> {
    const row = this.services.workspace.updateTable('jobs').where('id', '=', job.id);
    const attempts = job.attempts + 1;
    try {
      if (attempts > MAX_ATTEMPTS) throw new Error(`It was cut off ${MAX_ATTEMPTS} times.`);
      await row.set({ state: 'running', attempts }).execute();
      await this.run(job, definition);
      await row.set({ state: 'done', error: null, finishedAt: Date.now() }).execute();
    } catch (error) {
      if (this.stopped) {
        await row.set({ state: 'queued', attempts: job.attempts }).execute();
        return;
      }
      logError(`The job ${job.name} failed`, error);
      const reason = errorMessage(error);
      if (attempts < MAX_ATTEMPTS) {
        const runAt = Date.now() + attempts * RETRY_DELAY_MS;
        await row.set({ state: 'queued', error: reason, runAt }).execute();
        return;
      }
      await this.giveUp(job, definition, reason);
      await row.set({ state: 'failed', error: reason, finishedAt: Date.now() }).execute();
    }
  }

  private async giveUp(
    job: Job,
    definition: JobDefinition<unknown>,
    reason: string,
  ): Promise<void> {
    try {
      await definition.onGivingUp?.(this.services, JSON.parse(job.payload), reason);
    } catch (error) {
      // With no room to say that it failed, the job stays unfinished until there is.
      if (asAppError(error)?.code === 'storage_full') throw error;
      logError(`The failure of the job ${job.name} could not be shown`, error);
    }
  }

  private async run(job: Job, { deadlineMs = DAY_MS }: JobDefinition<unknown>): Promise<void> {
    if (this.stopped) throw new Error('The server is stopping.');
    if (!this.services.config.threads) return runJob(this.services, job);
    const overdue = new Error(`It ran past its deadline of ${deadlineMs / 1000} s.`);
    const deadline = setTimeout(() => void this.worker.stop(overdue), deadlineMs);
    try {
      await this.worker.call(job);
    } finally {
      clearTimeout(deadline);
    }
  }
}
