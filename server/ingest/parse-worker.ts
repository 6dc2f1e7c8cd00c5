import { parentPort, workerData } from 'node:worker_threads';
import { openStore } from '#server/sightings/store.ts';
import { serveCalls } from '#server/worker-calls.ts';
import { parseFile, type ParseTask } from './parse.ts';

const { task, dataDir } = workerData as { task: ParseTask; dataDir: string };
const batches = parseFile(task, openStore({ dataDir, threads: false }))[Symbol.asyncIterator]();

serveCalls(parentPort, () => batches.next());
