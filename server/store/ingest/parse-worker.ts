import { parentPort, workerData } from 'node:worker_threads';
import { serveCalls } from '#server/platform/worker-calls.ts';
import { openStore } from '#server/store/sightings/store.ts';
import { buffersOf } from './batch-memory.ts';
import { parseFile, type ParseTask } from './parse.ts';

const { task, dataDir, writerWaiting } = workerData as {
  task: ParseTask;
  dataDir: string;
  writerWaiting: Int32Array;
};
const store = openStore({ dataDir });
const batches = parseFile(task, store.segments, () => Atomics.load(writerWaiting, 0) === 1);

serveCalls(
  parentPort,
  () => batches.next(),
  ({ done, value }) => (done ? [] : buffersOf(value)),
);
