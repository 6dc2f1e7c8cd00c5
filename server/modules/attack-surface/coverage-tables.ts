import type { Certainty } from '#contract/terms/findings.ts';
import type { Migration } from '#server/platform/db/migrate.ts';

/** A CVE on an internal asset that does not count, and so has no findings. */
export interface InternalCve {
  assetId: number;
  cve: string;
  certainty: Certainty;
  lastSeen: number;
}

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    internalCves: InternalCve;
  }
}

export const coverageMigration: Migration = {
  database: 'workspace',
  name: '0400-coverage',
  sql: `
    alter table surfaceAssets add column checkedAt integer;
    update surfaceAssets set checkedAt = scannedAt;
    create index surfaceAssetsByCheckedAt on surfaceAssets (tenantId, vendorId, checkedAt);

    alter table surfaceSoftware add column resolved integer not null default 1;
    drop index softwareByVersioned;
    create index softwareByState on surfaceSoftware (tenantId, vendorId, resolved, versioned);

    create table internalCves (
      assetId integer not null references surfaceAssets on delete cascade,
      cve text not null,
      certainty text not null,
      lastSeen integer not null,
      primary key (assetId, cve)
    ) without rowid;
    create index internalCvesByCve on internalCves (cve);

    delete from cursors where name = 'evaluated-basis';
  `,
};
