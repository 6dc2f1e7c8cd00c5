import { basename } from 'node:path';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** Each is also an entry in `vite.server.config.ts`. */
type WorkerName = 'workers/pool-worker' | 'workers/job-worker' | 'store/ingest/parse-worker';

/** By default each thread would keep three times as much for short-lived objects. */
const resourceLimits = { maxYoungGenerationSizeMb: 16 };

/**
 * A file of the build, beside which the workers lie. The test scripts name one too, because a
 * thread takes ten times as long to start from the sources.
 */
const builtEntry = import.meta.url.endsWith('.ts')
  ? process.env.SPOOR_BUILT_ENTRY
  : import.meta.url;

export function startWorker(name: WorkerName, given: WorkerOptions): Worker {
  const options = { resourceLimits, ...given };
  if (builtEntry) return new Worker(new URL(`${basename(name)}.js`, builtEntry), options);

  const file = new URL(`../${name}.ts`, import.meta.url);
  // On Node 20 a worker does not inherit the loader that runs the sources.
  const loader = `import('tsx/esm/api').then((tsx) => {
    tsx.register();
    return import(${JSON.stringify(file.href)});
  })`;
  return new Worker(loader, { ...options, eval: true, execArgv: [] });
}
