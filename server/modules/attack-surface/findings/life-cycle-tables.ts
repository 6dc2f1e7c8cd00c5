import type { EarlierFinding, Surface } from '#server/modules/attack-surface/tables.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';
import type { Key } from '#server/records/keys.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** A view: each stretch of time in which a finding was not fixed. */
    findingPeriods: Surface & {
      findingId: number;
      assetId: number;
      openedAt: number;
      fixedAt: number | null;
      /** When Spoor learned of the fix. */
      closedAt: number | null;
      isReopening: Bit;
      isCurrent: Bit;
    };
    shelvedFindings: Surface & EarlierFinding & { key: Key; subject: string; shelvedAt: number };
  }
}

export const lifeCycleMigration: Migration = {
  database: 'workspace',
  name: '0410-finding-life-cycle',
  sql: `
    alter table findings add column gaps text;
    alter table findings add column missedAt integer;
    alter table findings add column missedBecause text;
    alter table findings add column openedAt integer not null default 0;
    alter table findings add column fixedAt integer;
    alter table findings add column pastFixes text;
    update findings set
      fixedAt = coalesce(endedAt, closedAt),
      openedAt = iif(since > coalesce(endedAt, closedAt), firstSeen, since);
    create index reopenedFindings on findings (tenantId, vendorId) where pastFixes is not null;
    create index missedFindings on findings (tenantId, vendorId, status, missedAt)
      where missedAt is not null;

    create view findingPeriods as
      select id as findingId, assetId, tenantId, vendorId, openedAt, fixedAt, closedAt,
        pastFixes is not null as isReopening, 1 as isCurrent
      from findings
      union all
      select findings.id, assetId, tenantId, vendorId,
        past.value ->> 'openedAt', past.value ->> 'fixedAt', past.value ->> 'closedAt',
        past.key > 0, 0
      from findings, json_each(pastFixes) as past
      where pastFixes is not null;

    create table shelvedFindings (
      tenantId integer not null references tenants on delete cascade,
      vendorId integer not null,
      key text not null,
      subject text not null,
      shelvedAt integer not null,
      status text not null,
      priority text not null,
      exploited integer not null,
      lastSeen integer not null,
      raisedAt integer not null,
      closedAt integer,
      formerDates text,
      fixedAt integer,
      pastFixes text,
      primary key (tenantId, key, vendorId, subject)
    ) without rowid;
    create index shelvedByTime on shelvedFindings (shelvedAt);
    create trigger dropVendorShelf after delete on vendors begin
      delete from shelvedFindings where tenantId = old.tenantId and vendorId = old.id;
    end;
  `,
};
