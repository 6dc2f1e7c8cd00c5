import { parentPort, workerData } from 'node:worker_threads';
import { buffersOf } from '#server/sightings/packed-rows.ts';
import { openStore } from '#server/sightings/store.ts';
import { serveCalls } from '#server/worker-calls.ts';
import { parseFile, type ParseTask } from './parse.ts';

const { task, dataDir, writerWaiting } = workerData as {
  task: ParseTask;
  dataDir: string;
  writerWaiting: Int32Array;
};
const store = openStore({ dataDir, threads: false });
const batches = parseFile(task, store, () => Atomics.load(writerWaiting, 0) === 1);

serveCalls(
  parentPort,
  () => batches.next(),
  ({ done, value }) => (done ? [] : buffersOf(value.records.rows)),
);
