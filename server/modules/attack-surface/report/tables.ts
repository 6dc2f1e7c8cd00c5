import type { Surface, SurfaceAsset } from '#server/modules/attack-surface/tables.ts';
import type { Migration } from '#server/platform/db/migrate.ts';

/** All that the report needs of one asset. */
export interface ReportedAsset extends Pick<SurfaceAsset, 'key' | 'uuid' | 'type' | 'name'> {
  /** By the evidence. Null if none dates it. */
  firstSeen: number | null;
  countedSince: number;
  checks: string;
  checkedTimes: string;
  /** Each a `StoredFinding`, as JSON. */
  findings: string;
}

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** An asset as it was when it stopped counting, for the months before the one `month` starts. */
    formerAssets: Surface & ReportedAsset & { month: number };
  }
}

export const pastMonthsMigration: Migration = {
  database: 'workspace',
  name: '0730-past-months',
  sql: `
    alter table findings add column formerPlaces text;
    alter table surfaceAssets add column countedSince integer not null default 0;
    alter table surfaceAssets add column checkedTimes text not null default '';
    update surfaceAssets set
      countedSince = coalesce(
        (select min(raisedAt) from findings where assetId = surfaceAssets.id and status = 'open'),
        unixepoch() * 1000),
      checkedTimes = concat_ws(',', firstCheckedAt, checkedAt);
    alter table surfaceAssets drop column firstCheckedAt;

    create table formerAssets (
      tenantId integer not null references tenants on delete cascade,
      vendorId integer not null,
      key text not null,
      month integer not null,
      uuid text not null,
      type text not null,
      name text not null,
      firstSeen integer,
      countedSince integer not null,
      checks text not null,
      checkedTimes text not null,
      findings text not null,
      primary key (tenantId, vendorId, key, month)
    );
    create trigger dropVendorHistory after delete on vendors begin
      delete from formerAssets where tenantId = old.tenantId and vendorId = old.id;
    end;

    delete from cursors where name = 'evaluated-basis';
  `,
};

export const steadyMonthsMigration: Migration = {
  database: 'workspace',
  name: '0816-steady-months',
  sql: `
    alter table findings add column superseded integer not null default 0;
    alter table triage add column pauses text;
    update triage set pauses = json_array(json_array(decidedAt, expiresAt))
      where decision in ('dismissed', 'accepted');
  `,
};
