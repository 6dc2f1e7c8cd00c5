import { parentPort, workerData } from 'node:worker_threads';
import { serveCalls } from '#server/platform/worker-calls.ts';
import { buffersOf } from '#server/store/sightings/packed-rows.ts';
import { openStore } from '#server/store/sightings/store.ts';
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
  ({ done, value }) => (done ? [] : buffersOf(value.records.rows)),
);
