import { AppError } from '#server/platform/errors.ts';
import type { Connection, DatabaseName } from './open.ts';

/** Once released, a migration is never edited: another follows it. */
export interface Migration {
  database: DatabaseName;
  /** `0030-projects`. Migrations run in the order of their names. */
  name: string;
  sql: string;
}

function appliedNames(connection: Connection): string[] {
  const hasLog = connection.prepare("select 1 from sqlite_schema where name = 'migrations'").get();
  return hasLog ? connection.prepare<[], string>('select name from migrations').pluck().all() : [];
}

/** Those that a database lacks, in order. It throws for a database from a newer version. */
export function pendingMigrations(
  connection: Connection,
  migrations: readonly Migration[],
): Migration[] {
  const applied = appliedNames(connection);
  const unknown = applied.find((name) => !migrations.some((known) => known.name === name));
  if (unknown) {
    const message = `${connection.name} was written by a newer Spoor (it has the migration ${unknown}). Upgrade Spoor, or restore an older backup.`;
    throw new AppError('conflict', message);
  }
  const missing = migrations.filter(({ name }) => !applied.includes(name));
  return missing.sort((a, b) => a.name.localeCompare(b.name));
}

/** Applies, wholly or not at all, the migrations that a database lacks. */
export function migrate(connection: Connection, migrations: readonly Migration[]): void {
  connection.exec(
    'create table if not exists migrations (name text primary key, appliedAt integer not null)',
  );
  if (pendingMigrations(connection, migrations).length === 0) return;
  const applyPending = connection.transaction(() => {
    // Asked again under the lock, since another process may have got there first.
    for (const { name, sql } of pendingMigrations(connection, migrations)) {
      connection.exec(sql);
      connection.prepare('insert into migrations values (?, ?)').run(name, Date.now());
    }
  });
  applyPending.immediate();
}
