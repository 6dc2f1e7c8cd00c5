import { backUpBeforeUpgrade } from '#server/platform/backup/before-upgrade.ts';
import { undoInterruptedRestore } from '#server/platform/backup/swap.ts';
import type { Config } from '#server/platform/config.ts';
import { migrate, type Migration, pendingMigrations } from '#server/platform/db/migrate.ts';
import {
  type Connection,
  createDataFolder,
  createPrivately,
  DATABASES,
  openConnection,
  queryBuilder,
} from '#server/platform/db/open.ts';
import type { Module } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { sightingsMigrations } from './sightings/embedded/migrations.ts';
import { openStore, type SightingsStore } from './sightings/store.ts';

declare module '#server/platform/services.ts' {
  interface Services {
    sightings: SightingsStore;
  }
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

export function openServices(
  config: Config,
  modules: readonly Module[],
  sightings = openStore(config),
): Services {
  const workspace = openConnection(config.dataDir, 'workspace');
  const reference = openConnection(config.dataDir, 'reference');
  const services: Services = {
    config,
    modules,
    workspace: queryBuilder(workspace),
    reference: queryBuilder(reference),
    sightings,
    withPool: (offload, checkWanted) => ({
      ...services,
      original: services,
      sightings: sightings.withPool(offload, checkWanted),
    }),
    async close() {
      await sightings.close();
      reference.close();
      workspace.close();
    },
  };
  return services;
}
