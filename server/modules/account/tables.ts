import type { Generated } from 'kysely';
import type { Role } from '#contract/route.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

export type SearchSource = 'web' | 'api';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    searchUsage: {
      tenantId: number;
      /** Days since 1970. */
      day: number;
      userId: number;
      source: SearchSource;
      demo: Bit;
      count: number;
    };
    searchHistory: {
      id: Generated<number>;
      tenantId: number;
      userId: number;
      source: SearchSource;
      focus: string;
      context: string;
      /** How many values the lookup was about. */
      size: number;
      demo: Bit;
      at: number;
    };
    /** An invitation has a role; a link that resets a password has a user instead. */
    accountLinks: {
      id: Generated<number>;
      tenantId: number;
      tokenHash: string;
      email: string;
      role: Role | null;
      userId: number | null;
      createdBy: string;
      expiresAt: number;
    };
  }
}

export const accountMigration: Migration = {
  database: 'workspace',
  name: '0020-account',
  sql: `
    create table quotaLimits (
      tenantId integer not null references tenants on delete cascade,
      scope text not null,
      name text not null,
      value integer not null,
      primary key (tenantId, scope, name)
    ) without rowid;
    create table searchUsage (
      tenantId integer not null references tenants on delete cascade,
      day integer not null,
      userId integer not null references users on delete cascade,
      source text not null,
      demo integer not null,
      count integer not null,
      primary key (tenantId, day, userId, source, demo)
    ) without rowid;
    create table searchHistory (
      id integer primary key,
      tenantId integer not null references tenants on delete cascade,
      userId integer not null references users on delete cascade,
      source text not null,
      focus text not null,
      context text not null,
      size integer not null,
      demo integer not null,
      at integer not null
    );
    create index searchHistoryByTenant on searchHistory (tenantId, at);
    create index searchHistoryByUser on searchHistory (userId, at);
    create table accountLinks (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      tokenHash text not null unique,
      email text not null,
      role text,
      userId integer references users on delete cascade,
      createdBy text not null,
      expiresAt integer not null,
      check ((role is null) <> (userId is null))
    );
    create index auditOfValues on audit (tenantId, at) where action glob 'value.*';
  `,
};
