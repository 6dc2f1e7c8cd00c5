import type { Config } from './config.ts';
import type { ReferenceDb, WorkspaceDb } from './db/tables.ts';
import type { Offload } from './pool/tasks.ts';

/** One thread's way into a data folder. */
export interface Services {
  config: Config;
  workspace: WorkspaceDb;
  reference: ReferenceDb;
  /** A copy for one request, whose large reads of sightings run in the pool or end with it. */
  withPool(offload: Offload, checkWanted: () => void): Services;
  /** The services of which these are such a copy. */
  original?: Services;
  close(): Promise<void>;
}

/** In-memory state that lives as long as one `Services`, such as a throttle or a cache. */
export function perInstance<State>(
  create: (services: Services) => State,
): (services: Services) => State {
  const states = new WeakMap<Services, State>();
  return (given) => {
    const services = given.original ?? given;
    const state = states.get(services) ?? create(services);
    states.set(services, state);
    return state;
  };
}
