// Sensors log Spoor's own lookups like any other. Imports leave them out by this record.
import type { Generated } from 'kysely';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    ownQueries: { id: Generated<number>; tenantId: number; name: string; at: number };
  }
}

export const ownQueriesMigration: Migration = {
  database: 'workspace',
  name: '0771-own-queries',
  sql: `
    create table ownQueries (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      name text not null,
      at integer not null
    );
  `,
};

/** Call it just before a name is resolved or connected to. */
export async function noteOwnQuery(db: WorkspaceDb, tenantId: number, name: string): Promise<void> {
  await db.insertInto('ownQueries').values({ tenantId, name, at: Date.now() }).execute();
}

/** Those of any tenant: they all share the machine that asks. */
export function ownQueriesAfter(db: WorkspaceDb, id: number) {
  return db.selectFrom('ownQueries').selectAll().where('id', '>', id).orderBy('id').execute();
}
