import { OnDemandWorker } from '#server/platform/worker-calls.ts';
import { startWorker } from '#server/platform/workers.ts';
import { releaseBatch } from './batch-memory.ts';
import type { ParsedBatch } from './file-parser.ts';
import type { ParseTask } from './parse.ts';

const NEVER_IDLE_MS = 2 ** 31 - 1;

/** Parses on another thread, one batch ahead of the caller, so that parsing and writing overlap. */
export async function* parseInThread(task: ParseTask, dataDir: string): AsyncIterable<ParsedBatch> {
  const writerWaiting = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { task, dataDir, writerWaiting };
  const worker = new OnDemandWorker<null, IteratorResult<ParsedBatch>>(
    () => startWorker('store/ingest/parse-worker', { workerData }),
    NEVER_IDLE_MS,
  );
  try {
    for (let coming = worker.call(null); ;) {
      Atomics.store(writerWaiting, 0, 1);
      const next = await coming;
      Atomics.store(writerWaiting, 0, 0);
      if (next.done) return;
      coming = worker.call(null);
      // Handled when awaited; until then, and if the caller stops early, it must not crash us.
      coming.catch(() => {});
      yield next.value;
      releaseBatch(next.value);
    }
  } finally {
    await worker.stop();
  }
}
