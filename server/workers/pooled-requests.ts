import { modules } from '#server/modules/registry.ts';
import type { Config } from '#server/platform/config.ts';
import { requestRunner } from '#server/platform/http/dispatcher.ts';
import type { TaskRunner } from '#server/platform/pool/tasks.ts';
import { openServices } from '#server/store/data-folder.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';

/** Returns what runs whole handlers in a thread of the pool. */
export function openRequestRunner(
  config: Config,
  sightings: SightingsStore,
): TaskRunner<'request'> {
  return requestRunner(openServices(config, modules, sightings));
}
