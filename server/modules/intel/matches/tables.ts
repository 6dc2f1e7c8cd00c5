import type { Generated } from 'kysely';
import type { MatchState } from '#contract/terms/intel.ts';
import type { Migration } from '#server/platform/db/migrate.ts';

export interface MatchTable {
  id: Generated<number>;
  tenantId: number;
  /** The key that its indicators share, so that a decision outlives any one article. */
  key: string;
  /** A `Finding` as JSON. Null while it has no standing indicator or no sighting. */
  finding: string | null;
  state: Generated<MatchState>;
  foundAt: number;
  decidedBy: string | null;
  decidedAt: number | null;
  /** Rises across all matches each time that one is found or gains a machine. */
  raised: number | null;
  machinesWhenRaised: Generated<number>;
}

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    matches: MatchTable;
    /** One row. It outlives the matches that it has numbered, so a cursor never misses one. */
    matchCounter: { raised: number };
    contactRetention: { tenantId: number; days: number };
  }
}

export const matchMigration: Migration = {
  database: 'workspace',
  name: '0061-matches',
  sql: `
    create table matches (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      key text not null,
      finding text,
      state text not null default 'new',
      foundAt integer not null,
      decidedBy text,
      decidedAt integer,
      raised integer unique,
      machinesWhenRaised integer not null default 0,
      unique (tenantId, key)
    );
    create table matchCounter (raised integer not null);
    insert into matchCounter values (0);
    create table matchProgress (
      tenantId integer primary key references tenants on delete cascade,
      lastIndicator integer not null
    );
    create table contactRetention (
      tenantId integer primary key references tenants on delete cascade,
      days integer not null
    );
  `,
};

export const matchCursorMigration: Migration = {
  database: 'workspace',
  name: '0221-match-cursors',
  sql: `
    insert into cursors select 'matched-indicators', tenantId, lastIndicator from matchProgress;
    drop table matchProgress;
  `,
};
