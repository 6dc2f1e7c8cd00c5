import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { parentPort, workerData } from 'node:worker_threads';
import { modules } from '#server/modules/registry.ts';
import type { Config } from '#server/platform/config.ts';
import { releaseCaches } from '#server/platform/db/open.ts';
import { type JobCall, runJob } from '#server/platform/jobs/job.ts';
import { serveCalls } from '#server/platform/worker-calls.ts';
import { openServices } from '#server/store/data-folder.ts';

// Already off the main thread, so heavy reads need no thread of their own.
const services = openServices({ ...(workerData as Config), threads: false }, modules);

/** A job that ran for longer has left full caches and garbage, and the thread may stay for hours. */
const SHORT_JOB_MS = 1000;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

serveCalls(parentPort, async (call: JobCall) => {
  const started = performance.now();
  await runJob(services, call);
  if (performance.now() - started <= SHORT_JOB_MS) return;
  releaseCaches();
  collectGarbage();
});
