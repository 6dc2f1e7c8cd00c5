import { sightingsMigrations } from '#server/store/sightings/embedded/migrations.ts';
import { openStore, type SightingsStore } from '#server/store/sightings/store.ts';
import { backUpBeforeUpgrade } from './backup/before-upgrade.ts';
import { undoInterruptedRestore } from './backup/swap.ts';
import type { Config } from './config.ts';
import { migrate, type Migration, pendingMigrations } from './db/migrate.ts';
import {
  type Connection,
  createDataFolder,
  createPrivately,
  DATABASES,
  openConnection,
  queryBuilder,
} from './db/open.ts';
import type { ReferenceDb, WorkspaceDb } from './db/tables.ts';
import type { Work } from './heavy/limits.ts';
import type { Module } from './module.ts';

/** One thread's way into a data folder. */
export interface Services {
  config: Config;
  modules: readonly Module[];
  workspace: WorkspaceDb;
  reference: ReferenceDb;
  sightings: SightingsStore;
  /** Present while a read runs on the main thread. Use it through `heavy/weigh.ts`. */
  weigh?(work: Work, count: (enough: number) => Promise<number>): Promise<void>;
  /** The services of which these are a limited copy. */
  original?: Services;
  close(): Promise<void>;
}

export function migrationsOf(modules: readonly Module[]): Migration[] {
  return [...sightingsMigrations, ...modules.flatMap((module) => module.migrations ?? [])];
}

/** Creates the data folder if need be, and brings its databases up to this version. */
export function prepareDataFolder(dataDir: string, modules: readonly Module[]): void {
  createDataFolder(dataDir);
  undoInterruptedRestore(dataDir);
  const databases: { connection: Connection; migrations: Migration[] }[] = [];
  try {
    for (const name of DATABASES) {
      createPrivately(dataDir, name);
      const migrations = migrationsOf(modules).filter(({ database }) => database === name);
      databases.push({ connection: openConnection(dataDir, name), migrations });
    }
    // All are asked first, so that none is changed if any is too new.
    const outdated = databases.filter(({ connection, migrations }) => {
      const pending = pendingMigrations(connection, migrations).length;
      const isNew = pending === migrations.length;
      return pending > 0 && !isNew;
    });
    if (outdated.length > 0) backUpBeforeUpgrade(dataDir);
    for (const { connection, migrations } of databases) migrate(connection, migrations);
  } finally {
    for (const { connection } of databases) connection.close();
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
  return (given) => {
    const services = given.original ?? given;
    const state = states.get(services) ?? create(services);
    states.set(services, state);
    return state;
  };
}
