// Sensors log Spoor's own lookups like any other. Imports leave them out by this record.
// It is never trimmed, since a log of any age may be imported, or imported again.
import { type Generated, sql } from 'kysely';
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

/** When each name was asked for, by any tenant: they all share the machine that asks. */
export async function ownQueriesAfter(db: WorkspaceDb, id: number) {
  const rows = await db
    .selectFrom('ownQueries')
    .select(({ fn }) => ['name', fn.max('id').as('lastId')])
    .select(sql<string>`json_group_array(at)`.as('times'))
    .where('id', '>', id)
    .groupBy('name')
    .execute();
  return rows.map((row) => ({ ...row, times: JSON.parse(row.times) as number[] }));
}
