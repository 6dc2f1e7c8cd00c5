import type { Generated } from 'kysely';
import type { AnswerState } from '#contract/terms/live.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** What a tenant has set of a provider, a feed or a folder, and how it last went. Null is the default. */
    liveSources: {
      tenantId: number;
      name: string;
      /** Of a source that is not built in. */
      added: 'feed' | 'folder' | null;
      format: string | null;
      enabled: Bit | null;
      termsAcceptedBy: string | null;
      sealedKey: string | null;
      address: string | null;
      perMinute: number | null;
      everyHours: number | null;
      running: Generated<Bit>;
      /** A `FeedProgress`, as JSON. It means something only while the feed is running. */
      progress: string | null;
      nextRunAt: number | null;
      lastSuccessAt: number | null;
      lastResult: string | null;
      error: string | null;
      errorAt: number | null;
    };
    /** How far a feed or a folder has been read, as JSON pairs. */
    liveMarks: { tenantId: number; name: string; marks: string };
    /** The latest question to a provider about a subject: both the queue and the cache. */
    answers: {
      id: Generated<number>;
      tenantId: number;
      provider: string;
      subject: string;
      state: AnswerState;
      /** Set while it waits to be asked. */
      dueAt: number | null;
      priority: number;
      /** A person chose to send it although it is withheld. */
      anyway: Bit;
      reason: string;
      attempts: number;
      message: string | null;
      records: Generated<number>;
      answeredAt: number | null;
      /** When it last had an answer, which a later failure leaves as it is. */
      succeededAt: number | null;
    };
    heldProjects: { projectId: number; tenantId: number };
    touchedVendors: { vendorId: number; tenantId: number };
  }
}

export const liveMigration: Migration = {
  database: 'workspace',
  name: '0091-live-sources',
  sql: `
    create table liveSources (
      tenantId integer not null references tenants on delete cascade,
      name text not null collate nocase,
      added text,
      format text,
      enabled integer,
      termsAcceptedBy text,
      sealedKey text,
      address text,
      perMinute integer,
      everyHours integer,
      running integer not null default 0,
      nextRunAt integer,
      lastSuccessAt integer,
      lastResult text,
      error text,
      errorAt integer,
      primary key (tenantId, name)
    );
    create table liveMarks (
      tenantId integer not null references tenants on delete cascade,
      name text not null collate nocase,
      marks text not null,
      primary key (tenantId, name)
    );
    create table answers (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      provider text not null collate nocase,
      subject text not null,
      state text not null,
      dueAt integer,
      priority integer not null,
      anyway integer not null,
      reason text not null,
      attempts integer not null,
      message text,
      records integer not null default 0,
      answeredAt integer,
      succeededAt integer,
      unique (tenantId, subject, provider)
    );
    create index answersWaiting on answers (tenantId, provider, priority, id) where dueAt is not null;
    create index answersByState on answers (state);
    create table heldProjects (
      projectId integer primary key references projects on delete cascade,
      tenantId integer not null references tenants on delete cascade
    );
    create table touchedVendors (
      vendorId integer primary key references vendors on delete cascade,
      tenantId integer not null references tenants on delete cascade
    );
    create table liveSweeps (
      tenantId integer primary key references tenants on delete cascade,
      revision integer not null,
      sweptAt integer not null
    );
  `,
};

export const sweepCursorMigration: Migration = {
  database: 'workspace',
  name: '0221-sweep-cursors',
  sql: `
    insert into cursors select 'asked-asset-revision', tenantId, revision from liveSweeps;
    insert into cursors select 'last-sweep', tenantId, sweptAt from liveSweeps;
    drop table liveSweeps;
  `,
};

/** A stored list may be an older edition than its ETag says, so each is fetched once more. */
export const refetchListsMigration: Migration = {
  database: 'workspace',
  name: '0230-refetch-lists',
  sql: `
    create temporary table lists as
      select tenantId, name from liveSources
      where added = 'feed' and address not like '%/manifest.json';
    delete from liveMarks where (tenantId, name) in lists;
    update liveSources set nextRunAt = null where (tenantId, name) in lists;
    drop table lists;
  `,
};

/** Answers that were misread no longer stand, so the next lookup asks again. */
export const misreadAnswersMigration: Migration = {
  database: 'workspace',
  name: '0231-misread-answers',
  sql: `
    update answers set answeredAt = null
    where provider in ('mnemonic', 'circl', 'urlscan') and state in ('found', 'empty');
    update answers set state = 'cut-short', message = 'It searched only the last 30 days.'
    where provider = 'urlscan' and state in ('found', 'empty') and tenantId not in (
      select tenantId from liveSources where name = 'urlscan' and sealedKey is not null
    );
    insert into jobs (name, payload, state, runAt)
    select 'mend-circl', json_object('before', (unixepoch() + 1) * 1000), 'queued', 0
    where exists (select 1 from answers where provider = 'circl');
  `,
};

export const feedProgressMigration: Migration = {
  database: 'workspace',
  name: '0760-feed-progress',
  sql: 'alter table liveSources add column progress text;',
};
