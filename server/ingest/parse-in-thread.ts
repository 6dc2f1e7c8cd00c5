import { OnDemandWorker } from '#server/worker-calls.ts';
import { startWorker } from '#server/workers.ts';
import type { ParsedBatch, ParseTask } from './parse.ts';

const NEVER_IDLE_MS = 2 ** 31 - 1;

/** Parses on another thread, one batch ahead of the caller, so that parsing and writing overlap. */
export async function* parseInThread(task: ParseTask, dataDir: string): AsyncIterable<ParsedBatch> {
  const worker = new OnDemandWorker<null, IteratorResult<ParsedBatch>>(
    () => startWorker('ingest/parse-worker', { workerData: { task, dataDir } }),
    NEVER_IDLE_MS,
  );
  try {
    let coming = worker.call(null);
    for (let next = await coming; !next.done; next = await coming) {
      coming = worker.call(null);
      // Handled when awaited; until then, and if the caller stops early, it must not crash us.
      coming.catch(() => {});
      yield next.value;
    }
  } finally {
    await worker.stop();
  }
}
