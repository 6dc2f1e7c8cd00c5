import type { Caller } from '#server/auth/caller.ts';
import type { Config } from '#server/config.ts';
import type { Answer } from '#server/http/answer.ts';
import type { JsonObject } from '#server/importers/json.ts';
import { OnDemandWorker } from '#server/worker-calls.ts';
import { startWorker } from '#server/workers.ts';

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
const IDLE_MS = 20_000;
/** A reply's records all live until it is written, so with little room it mostly copies them. */
const resourceLimits = { maxYoungGenerationSizeMb: 64 };

/** The threads that answer heavy requests. Each starts when it is first needed. */
export class HeavyThreads {
  private readonly threads;

  constructor(config: Config) {
    const start = () => startWorker('heavy/heavy-worker', { workerData: config, resourceLimits });
    this.threads = Array.from({ length: THREADS }, () => ({
      worker: new OnDemandWorker<HeavyCall, Answer<Uint8Array>>(start, IDLE_MS),
      calls: 0,
    }));
  }

  async answer(call: HeavyCall): Promise<Answer<Uint8Array>> {
    const thread = this.threads.reduce((best, each) => (each.calls < best.calls ? each : best));
    thread.calls++;
    try {
      return await thread.worker.call(call);
    } finally {
      thread.calls--;
    }
  }

  async stop(): Promise<void> {
    await Promise.all(this.threads.map(({ worker }) => worker.stop()));
  }
}
