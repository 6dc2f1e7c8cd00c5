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
    /** How far each follower has read the news. */
    cursors: { follower: string; position: number };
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
