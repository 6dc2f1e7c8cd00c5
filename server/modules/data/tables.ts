import type { Generated } from 'kysely';
import type { ImportState } from '#contract/terms/sources.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    imports: {
      id: Generated<number>;
      tenantId: number;
      file: string;
      state: ImportState;
      /** The `ImportAccount`, as JSON. */
      account: string;
      /** An upload waits in the data folder, and so can be taken up again after a restart. */
      upload: string | null;
      cancelRequested: Generated<Bit>;
      createdBy: string;
      createdAt: number;
      finishedAt: number | null;
      startedAt: number | null;
      /** When what follows from it had been worked out, if that was after it had finished. */
      settledAt: number | null;
      /** When its assets and findings had been worked out, if that was together with a deletion. */
      leftOutUntil: number | null;
      batch: string | null;
      /** The ids of the sources that it wrote to, as JSON. */
      sources: Generated<string>;
      undoable: Generated<Bit>;
      undoneAt: number | null;
      /** For an entry that stands for undone days of a source, their `start` and `end` as JSON. */
      days: string | null;
    };
  }
}

export const dataMigration: Migration = {
  database: 'workspace',
  name: '0003-sources',
  sql: `
    create table sources (
      id integer primary key autoincrement,
      tenantId integer not null references tenants,
      name text not null collate nocase,
      kind text not null,
      vantage text not null,
      shared integer not null,
      demo integer not null,
      contacts integer not null default 1,
      removing integer not null default 0,
      createdAt integer not null
    );
    create unique index sourcesByName on sources (tenantId, name) where removing = 0;
    create table imports (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      file text not null,
      state text not null,
      account text not null,
      upload text,
      cancelRequested integer not null default 0,
      createdBy text not null,
      createdAt integer not null,
      finishedAt integer
    );
    create index importsByTenant on imports (tenantId, createdAt);
  `,
};

export const retentionMigration: Migration = {
  database: 'workspace',
  name: '0110-source-retention',
  sql: 'alter table sources add column retentionDays integer',
};

/** The source retention job now expires contacts too. */
export const oneRetentionJobMigration: Migration = {
  database: 'workspace',
  name: '0200-one-retention-job',
  sql: "update jobs set name = 'source-retention' where name = 'expire-contacts'",
};

export const mendTimesMigration: Migration = {
  database: 'workspace',
  name: '0202-mend-times',
  sql: `
    insert into jobs (name, payload, state, runAt)
    select 'mend-times', 'null', 'queued', 0 where exists (select 1 from sources)
  `,
};

export const undoMigration: Migration = {
  database: 'workspace',
  name: '0205-undo',
  sql: `
    alter table imports add column startedAt integer;
    alter table imports add column settledAt integer;
    alter table imports add column batch text;
    alter table imports add column sources text not null default '[]';
    alter table imports add column undoable integer not null default 0;
    alter table imports add column undoneAt integer;
    alter table imports add column days text;
    create index importsByBatch on imports (batch) where batch is not null;
  `,
};

export const readingMigration: Migration = {
  database: 'workspace',
  name: '0360-source-reading',
  sql: "alter table sources add column reading text not null default '{}'",
};

/** Each post looks for unfinished imports, among those of all earlier posts. */
export const importStatesMigration: Migration = {
  database: 'workspace',
  name: '0802-imports-by-state',
  sql: 'create index importsByState on imports (state, tenantId)',
};

export const leftOutMigration: Migration = {
  database: 'workspace',
  name: '0814-left-out-imports',
  sql: 'alter table imports add column leftOutUntil integer',
};
