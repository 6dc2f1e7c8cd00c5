import { constants, getPriority, setPriority } from 'node:os';
import { workerData } from 'node:worker_threads';
import type { Config } from '#server/platform/config.ts';
import { serveTasks, type TaskRunner } from '#server/platform/pool/tasks.ts';
import { openStore } from '#server/store/sightings/store.ts';

const NICER_BY = 7;

// Small requests then never wait for a core. Elsewhere this would lower the whole process.
if (process.platform === 'linux') {
  setPriority(Math.min(getPriority() + NICER_BY, constants.priority.PRIORITY_LOW));
}

const config = { ...(workerData as Config), threads: false };
const sightings = openStore(config);
let requestRunner: Promise<TaskRunner<'request'>> | undefined;

/** The modules take most of a thread's start, and a read of sightings needs none of them. */
const request: TaskRunner<'request'> = async (input) => {
  requestRunner ??= import('./pooled-requests.ts').then(({ openRequestRunner }) =>
    openRequestRunner(config, sightings),
  );
  return (await requestRunner)(input);
};

serveTasks({ request, ...sightings.taskRunners }, config.dataDir);
