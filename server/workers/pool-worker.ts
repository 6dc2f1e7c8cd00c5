import { workerData } from 'node:worker_threads';
import { sql } from 'kysely';
import { modules } from '#server/modules/registry.ts';
import type { Config } from '#server/platform/config.ts';
import { requestRunner } from '#server/platform/http/dispatcher.ts';
import { serveTasks } from '#server/platform/pool/tasks.ts';
import { openServices } from '#server/store/data-folder.ts';

const services = openServices({ ...(workerData as Config), threads: false }, modules);
// A bulk edit is acknowledged from here, so it must be synced like any other.
await sql`pragma synchronous = FULL`.execute(services.workspace);

serveTasks(
  { request: requestRunner(services), ...services.sightings.taskRunners },
  services.config.dataDir,
);
