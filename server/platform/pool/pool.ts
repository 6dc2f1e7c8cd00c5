// Piscina is not used here: it cancels a task by ending its thread, which costs a restart, and it has
// no limits for each user. Those two features are nearly all of this pool's code.
import type { FileHandle } from 'node:fs/promises';
import type { Config } from '#server/platform/config.ts';
import { AppError, errorCode } from '#server/platform/errors.ts';
import { logError } from '#server/platform/log.ts';
import { OnDemandWorker } from '#server/platform/worker-calls.ts';
import { startWorker } from '#server/platform/workers.ts';
import { cancel, cancelledError, newCancelFlag } from './cancellation.ts';
import type { TaskCall, TaskName, TaskOutput, Tasks } from './tasks.ts';

export const POOL_LIMITS = {
  threads: 3,
  /** One less than there are, so that no user keeps the others waiting. */
  threadsOfUser: 2,
  waitingOfUser: 100,
  /** Proxies and clients give up on a silent connection, so a request is refused before that. */
  waitMs: 45_000,
  /** Long answers that are ready on disk and not yet read to the end. */
  spoolsOfUser: 16,
};

const IDLE_MS = 60_000;
/** A task that outgrows these fails alone. They also make the thread collect garbage sooner. */
const resourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 512 };

/** The request for which a task runs. */
export interface Requester {
  userId: number;
  /** An edit runs to its end even if nobody waits for the answer. */
  isEdit: boolean;
  /** Aborted when the reply has been sent, or its socket has closed. */
  ended(): AbortSignal;
}

interface Thread {
  worker: OnDemandWorker<TaskCall, TaskOutput>;
  /** The user whose task it runs. */
  userId: number | null;
}

interface Waiting {
  userId: number;
  start(thread: Thread): void;
}

function tooMany(what: string): AppError {
  const message = `You have ${what}. Wait for one to end, or ask for pages.`;
  return new AppError('too_many_requests', message, { retryAfterSeconds: 5 });
}

function tooBusy(): AppError {
  const message = 'The server is busy with other large requests. Try again, or ask for pages.';
  return new AppError('too_many_requests', message, { retryAfterSeconds: 30 });
}

/** The threads that do heavy work for requests, one task each. They start on demand. */
export class Pool {
  private readonly threads: Thread[];
  private readonly waiting = new Set<Waiting>();
  private readonly spools = new Set<{ userId: number }>();

  constructor(config: Config) {
    const start = () => startWorker('workers/pool-worker', { workerData: config, resourceLimits });
    this.threads = Array.from({ length: POOL_LIMITS.threads }, () => ({
      worker: new OnDemandWorker(start, IDLE_MS),
      userId: null,
    }));
  }

  async run<Name extends TaskName>(
    requester: Requester,
    name: Name,
    input: Tasks[Name]['input'],
  ): Promise<TaskOutput<Name>> {
    const thread = await this.acquire(requester);
    const flag = newCancelFlag();
    const cancelTask = () => cancel(flag);
    if (!requester.isEdit) requester.ended().addEventListener('abort', cancelTask);
    try {
      if (countOf(this.spools, requester.userId) >= POOL_LIMITS.spoolsOfUser) {
        throw tooMany(`${POOL_LIMITS.spoolsOfUser} large replies that are not read to their end`);
      }
      const output = await thread.worker.call({ name, input, flag });
      if (typeof output.text !== 'string') this.keepUntilEnd(output.text, requester);
      return output as TaskOutput<Name>;
    } catch (error) {
      if (errorCode(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new AppError('too_large', 'The answer is too large to build at once. Ask for pages.');
    } finally {
      requester.ended().removeEventListener('abort', cancelTask);
      thread.userId = null;
      this.startNext();
    }
  }

  async stop(): Promise<void> {
    this.waiting.clear();
    await Promise.all(this.threads.map(({ worker }) => worker.stop()));
  }

  private async acquire({ userId, isEdit, ended }: Requester): Promise<Thread> {
    if (!isEdit && ended().aborted) throw cancelledError();
    if (countOf(this.waiting, userId) >= POOL_LIMITS.waitingOfUser) {
      throw tooMany(`${POOL_LIMITS.waitingOfUser} large requests waiting`);
    }
    return new Promise((resolve, reject) => {
      const stopWaiting = (): void => {
        clearTimeout(patience);
        ended().removeEventListener('abort', leave);
        this.waiting.delete(waiting);
      };
      const refuse = (error: AppError): void => {
        stopWaiting();
        reject(error);
      };
      const start = (thread: Thread): void => {
        stopWaiting();
        resolve(thread);
      };
      const leave = (): void => refuse(cancelledError());
      const patience = setTimeout(() => refuse(tooBusy()), POOL_LIMITS.waitMs).unref();
      const waiting = { userId, start };
      if (!isEdit) ended().addEventListener('abort', leave);
      this.waiting.add(waiting);
      this.startNext();
    });
  }

  /** Gives a free thread to the oldest task of the users who hold the fewest. */
  private startNext(): void {
    const thread = this.threads.find(({ userId }) => userId === null);
    const held = ({ userId }: Waiting): number => countOf(this.threads, userId);
    const [next] = [...this.waiting].sort((a, b) => held(a) - held(b));
    if (!thread || !next || held(next) >= POOL_LIMITS.threadsOfUser) return;
    thread.userId = next.userId;
    next.start(thread);
  }

  private keepUntilEnd(file: FileHandle, { userId, ended }: Requester): void {
    const spool = { userId };
    const close = (): void => {
      this.spools.delete(spool);
      file.close().catch((error: unknown) => logError('A spool file did not close', error));
    };
    this.spools.add(spool);
    if (ended().aborted) close();
    else ended().addEventListener('abort', close);
  }
}

function countOf(items: Iterable<{ userId: number | null }>, userId: number): number {
  return [...items].filter((item) => item.userId === userId).length;
}
