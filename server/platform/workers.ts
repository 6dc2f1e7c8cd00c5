import { basename } from 'node:path';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** Each is also an entry in `vite.server.config.ts`. */
type WorkerName = 'workers/pool-worker' | 'workers/job-worker' | 'store/ingest/parse-worker';

/** By default each thread would keep three times as much for short-lived objects. */
const resourceLimits = { maxYoungGenerationSizeMb: 16 };

export function startWorker(name: WorkerName, given: WorkerOptions): Worker {
  const options = { resourceLimits, ...given };
  const isBuilt = !import.meta.url.endsWith('.ts');
  const file = new URL(isBuilt ? `${basename(name)}.js` : `../${name}.ts`, import.meta.url);
  if (isBuilt) return new Worker(file, options);

  // On Node 20 a worker does not inherit the loader that runs the sources.
  const loader = `import('tsx/esm/api').then((tsx) => {
    tsx.register();
    return import(${JSON.stringify(file.href)});
  })`;
  return new Worker(loader, { ...options, eval: true, execArgv: [] });
}
