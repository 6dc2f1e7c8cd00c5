import type { Generated } from 'kysely';
import type { Classification } from '#contract/terms/classification.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    valueTags: { tenantId: number; value: string; tag: string; creator: string; createdAt: number };
    /** A null flag has not been set by anyone, so what the data says decides it. */
    verdicts: {
      tenantId: number;
      value: string;
      classification: Generated<Classification>;
      classifiedBy: string | null;
      classifiedAt: number | null;
      everCompromised: Bit | null;
      dynamicDns: Bit | null;
      sinkhole: Bit | null;
      updatedBy: string;
      updatedAt: number;
    };
  }
}

const verdictsMigration: Migration = {
  database: 'workspace',
  name: '0004-verdicts',
  sql: `
    create table valueTags (
      tenantId integer not null references tenants on delete cascade,
      value text not null,
      tag text not null,
      creator text not null,
      createdAt integer not null,
      primary key (tenantId, value, tag)
    ) without rowid;
    create index valueTagsByTag on valueTags (tenantId, tag);
    create table verdicts (
      tenantId integer not null references tenants on delete cascade,
      value text not null,
      classification text not null default '',
      everCompromised integer,
      dynamicDns integer,
      sinkhole integer,
      updatedBy text not null,
      updatedAt integer not null,
      primary key (tenantId, value)
    ) without rowid;
  `,
};

/** The condition of the index `verdictsOfBlocks`, which a query must repeat to use it. */
export const IS_BLOCK = `value glob '*/*' and value not glob '*://*'`;

export const lookupMigrations: Migration[] = [
  verdictsMigration,
  {
    database: 'workspace',
    name: '0260-verdicts-of-blocks',
    sql: `create index verdictsOfBlocks on verdicts (tenantId) where ${IS_BLOCK};`,
  },
  {
    database: 'workspace',
    name: '0261-who-classified',
    sql: `
      alter table verdicts add column classifiedBy text;
      alter table verdicts add column classifiedAt integer;
      update verdicts set classifiedBy = updatedBy, classifiedAt = updatedAt
      where classification != '';
      create index verdictsByTime on verdicts (tenantId, classifiedAt);
    `,
  },
];
