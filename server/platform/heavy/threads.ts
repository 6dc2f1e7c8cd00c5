import type { JsonObject } from '#server/lib/json.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { Config } from '#server/platform/config.ts';
import { AppError } from '#server/platform/errors.ts';
import type { HttpReply } from '#server/platform/http/answer.ts';
import { OnDemandWorker } from '#server/platform/worker-calls.ts';
import { startWorker } from '#server/platform/workers.ts';

/** A request that has been admitted, checked and counted, as plain data. */
export interface HeavyCall {
  route: string;
  input: JsonObject;
  caller: Caller;
  legacyPrefix: boolean;
  clientAddress: string;
  lacking: string;
}

/** Two, so that one long export leaves a way for the next heavy request. */
const THREADS = 2;
/** Each one waits behind the others, so a script must not be able to line up hundreds. */
export const MOST_CALLS_OF_USER = 16;
const IDLE_MS = 20_000;
/** A reply's records all live until it is written, so with little room it mostly copies them. */
const resourceLimits = { maxYoungGenerationSizeMb: 64 };

/** The threads that answer heavy requests. Each starts when it is first needed. */
export class HeavyThreads {
  private readonly threads;
  private readonly underWay = new Set<HeavyCall>();

  constructor(config: Config) {
    const start = () => startWorker('workers/heavy-worker', { workerData: config, resourceLimits });
    this.threads = Array.from({ length: THREADS }, () => ({
      worker: new OnDemandWorker<HeavyCall, HttpReply<Uint8Array>>(start, IDLE_MS),
      calls: 0,
    }));
  }

  async answer(call: HeavyCall): Promise<HttpReply<Uint8Array>> {
    this.checkShare(call.caller);
    this.underWay.add(call);
    const thread = this.threads.reduce((best, each) => (each.calls < best.calls ? each : best));
    thread.calls++;
    try {
      return await thread.worker.call(call);
    } finally {
      thread.calls--;
      this.underWay.delete(call);
    }
  }

  async stop(): Promise<void> {
    await Promise.all(this.threads.map(({ worker }) => worker.stop()));
  }

  private checkShare({ userId }: Caller): void {
    const own = [...this.underWay].filter(({ caller }) => caller.userId === userId);
    if (own.length < MOST_CALLS_OF_USER) return;
    throw new AppError(
      'too_many_requests',
      `You have ${own.length} large requests under way. Wait for one to end, or ask for pages.`,
      { retryAfterSeconds: 5 },
    );
  }
}
