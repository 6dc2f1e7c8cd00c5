import type { Generated } from 'kysely';
import type { Role } from '#contract/route.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    tenants: {
      id: Generated<number>;
      name: string;
      demo: Generated<'absent' | 'loading' | 'loaded' | 'removing'>;
      createdAt: number;
    };
    users: {
      id: Generated<number>;
      tenantId: number;
      email: string;
      name: string;
      role: Role;
      operator: Bit;
      active: Generated<Bit>;
      passwordHash: string | null;
      createdAt: number;
      lastActiveAt: number | null;
    };
    sessions: { tokenHash: string; userId: number; createdAt: number; expiresAt: number };
    /** A key belongs to a user, or else is a sensor's and belongs to a source. */
    apiKeys: {
      id: Generated<number>;
      tenantId: number;
      userId: number | null;
      sourceId: number | null;
      name: string;
      keyHash: string;
      createdAt: number;
      lastUsedAt: number | null;
    };
    audit: {
      id: Generated<number>;
      tenantId: number;
      actor: string;
      action: string;
      target: string;
      detail: string;
      at: number;
    };
  }
}

export const authMigration: Migration = {
  database: 'workspace',
  name: '0001-users',
  sql: `
    create table tenants (
      id integer primary key autoincrement,
      name text not null unique collate nocase,
      demo text not null default 'absent',
      createdAt integer not null
    );
    create table users (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      email text not null unique,
      name text not null,
      role text not null,
      operator integer not null,
      active integer not null default 1,
      passwordHash text,
      createdAt integer not null,
      lastActiveAt integer
    );
    create table sessions (
      tokenHash text primary key,
      userId integer not null references users on delete cascade,
      createdAt integer not null,
      expiresAt integer not null
    );
    create table apiKeys (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      userId integer references users on delete cascade,
      sourceId integer references sources on delete cascade,
      name text not null,
      keyHash text not null unique,
      createdAt integer not null,
      lastUsedAt integer,
      check ((userId is null) <> (sourceId is null))
    );
    create table audit (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      actor text not null,
      action text not null,
      target text not null,
      detail text not null,
      at integer not null
    );
    create index auditByTenant on audit (tenantId, at);
  `,
};
