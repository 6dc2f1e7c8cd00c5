import type { Generated } from 'kysely';
import type { Migration } from '#server/platform/db/migrate.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    jobs: {
      id: Generated<number>;
      name: string;
      payload: string;
      state: 'queued' | 'running' | 'done' | 'failed';
      attempts: Generated<number>;
      error: string | null;
      runAt: number;
      finishedAt: number | null;
    };
    /** How far each kind of background work has got. Null stands for the whole instance. */
    cursors: { name: string; tenantId: number | null; position: number };
  }
}

export const jobsMigration: Migration = {
  database: 'workspace',
  name: '0002-jobs',
  sql: `
    create table jobs (
      id integer primary key autoincrement,
      name text not null,
      payload text not null,
      state text not null,
      attempts integer not null default 0,
      error text,
      runAt integer not null,
      finishedAt integer
    );
    create index jobsByState on jobs (state, runAt);
    create index jobsByName on jobs (name, runAt);
    create table cursors (follower text primary key, position integer not null);
  `,
};

export const cursorsMigration: Migration = {
  database: 'workspace',
  name: '0220-cursors',
  sql: `
    alter table cursors rename to oldCursors;
    create table cursors (
      name text not null,
      tenantId integer references tenants on delete cascade,
      position integer not null
    );
    create unique index cursorsByName on cursors (name, ifnull(tenantId, 0));
    insert into cursors select follower, null, position from oldCursors;
    drop table oldCursors;
  `,
};

/** A week of posts leaves thousands of finished jobs, which queueing one should not read. */
export const jobStatesMigration: Migration = {
  database: 'workspace',
  name: '0803-jobs-by-name-and-state',
  sql: `
    drop index jobsByName;
    create index jobsByName on jobs (name, state, runAt);
  `,
};
