import { mkdirSync } from 'node:fs';
import type { Config } from './config.ts';
import { migrate } from './db/migrate.ts';
import { createPrivately, DATABASES, openConnection, queryBuilder } from './db/open.ts';
import type { ReferenceDb, WorkspaceDb } from './db/tables.ts';
import type { Module } from './module.ts';
import { sightingsMigrations } from './sightings/embedded/migrations.ts';
import { openStore, type SightingsStore } from './sightings/store.ts';

/** One thread's way into a data folder. */
export interface Services {
  config: Config;
  modules: readonly Module[];
  workspace: WorkspaceDb;
  reference: ReferenceDb;
  sightings: SightingsStore;
  close(): Promise<void>;
}

/** Creates the data folder if need be, and brings its databases up to this version. */
export function prepareDataFolder(dataDir: string, modules: readonly Module[]): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const all = [...sightingsMigrations, ...modules.flatMap((module) => module.migrations ?? [])];
  for (const name of DATABASES) {
    createPrivately(dataDir, name);
    const connection = openConnection(dataDir, name);
    const migrations = all.filter(({ database }) => database === name);
    try {
      migrate(connection, migrations);
    } finally {
      connection.close();
    }
  }
}

export function openServices(config: Config, modules: readonly Module[]): Services {
  const workspace = openConnection(config.dataDir, 'workspace');
  const reference = openConnection(config.dataDir, 'reference');
  const sightings = openStore(config);
  return {
    config,
    modules,
    workspace: queryBuilder(workspace),
    reference: queryBuilder(reference),
    sightings,
    async close() {
      await sightings.close();
      reference.close();
      workspace.close();
    },
  };
}

/** In-memory state that lives as long as one `Services`, such as a throttle or a cache. */
export function perInstance<State>(
  create: (services: Services) => State,
): (services: Services) => State {
  const states = new WeakMap<Services, State>();
  return (services) => {
    const state = states.get(services) ?? create(services);
    states.set(services, state);
    return state;
  };
}
