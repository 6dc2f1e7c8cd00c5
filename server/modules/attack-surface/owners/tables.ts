import type { Generated } from 'kysely';
import type { Priority } from '#contract/terms/findings.ts';
import type { Surface } from '#server/modules/attack-surface/tables.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

export type NoticeReason = 'assigned' | 'overdue';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    duePeriods: Record<Priority, number> & { tenantId: number };
    teams: { id: Generated<number>; tenantId: number; name: string; demo: Generated<Bit> };
    teamMembers: { teamId: number; userId: number };
    ownerRules: { id: Generated<number>; tenantId: number; labelId: number; owner: string };
    /** What owners were told. Kept by name, so that approving an asset again repeats nothing. */
    fixNotices: Surface & { asset: string; fix: string; owner: string; reason: NoticeReason };
  }
}

export const ownersMigration: Migration = {
  database: 'workspace',
  name: '0420-owners',
  sql: `
    create table duePeriods (
      tenantId integer primary key references tenants on delete cascade,
      high integer not null,
      medium integer not null,
      low integer not null
    );
    create table teams (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      name text not null collate nocase,
      demo integer not null default 0,
      unique (tenantId, name)
    );
    create table teamMembers (
      teamId integer not null references teams on delete cascade,
      userId integer not null references users on delete cascade,
      primary key (userId, teamId)
    ) without rowid;
    create table ownerRules (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      labelId integer not null unique references labels on delete cascade,
      owner text not null
    );
    create table fixNotices (
      tenantId integer not null references tenants on delete cascade,
      vendorId integer not null,
      asset text not null,
      fix text not null,
      owner text not null,
      reason text not null,
      primary key (tenantId, vendorId, asset, fix, owner, reason)
    ) without rowid;

    insert or ignore into teams (tenantId, name)
      select tenantId, owner from triage
      where owner is not null and not exists (
        select 1 from users
        where users.tenantId = triage.tenantId and lower(owner) in (email, lower(users.name)));
    insert or ignore into fixNotices
      select tenantId, vendorId, assetName, key, owner, 'assigned' from findingGroups
      where kind = 'fix' and owner is not null;
  `,
};

export const rankMigration: Migration = {
  database: 'workspace',
  name: '0421-rank',
  sql: `
    alter table surfaceAssets add column policy text;
    alter table surfaceAssets add column firstCheckedAt integer;

    alter table findings add column rank integer not null default 0;
    alter table findings add column daysToFix integer not null default 0;
    alter table findings add column reach text;
    alter table findings add column safeFrom text;
    alter table findings add column lastAffected text;
    update findings set
      rank = urgency,
      daysToFix = case priority when 'high' then 7 when 'medium' then 30 else 90 end;
    drop index findingsByUrgency;
    create index findingsByRank on findings
      (tenantId, vendorId, status, rank, assetId, insight, priority, certainty, raisedAt, closedAt);

    alter table findingGroups add column rank integer not null default 0;
    update findingGroups set rank = urgency;
    drop index groupsByUrgency;
    create index groupsByRank on findingGroups
      (tenantId, kind, vendorId, rank desc, assetName, priority, dueAt);
    create index ownedGroups on findingGroups (kind, tenantId, owner) where owner is not null;
  `,
};
