import { parentPort, workerData } from 'node:worker_threads';
import type { Config } from '#server/config.ts';
import { modules } from '#server/modules/registry.ts';
import { openServices } from '#server/services.ts';
import { serveCalls } from '#server/worker-calls.ts';
import { type JobCall, runJob } from './job.ts';

// Already off the main thread, so heavy reads need no thread of their own.
const services = openServices({ ...(workerData as Config), threads: false }, modules);

serveCalls(parentPort, (call: JobCall) => runJob(services, call));
