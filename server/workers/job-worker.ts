import { parentPort, workerData } from 'node:worker_threads';
import { modules } from '#server/modules/registry.ts';
import type { Config } from '#server/platform/config.ts';
import { type JobCall, runJob } from '#server/platform/jobs/job.ts';
import { serveCalls } from '#server/platform/worker-calls.ts';
import { openServices } from '#server/store/data-folder.ts';

// Already off the main thread, so heavy reads need no thread of their own.
const services = openServices({ ...(workerData as Config), threads: false }, modules);

serveCalls(parentPort, (call: JobCall) => runJob(services, call));
