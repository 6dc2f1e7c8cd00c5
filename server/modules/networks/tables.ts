import type { Migration } from '#server/platform/db/migrate.ts';
import type { AsRange } from '#server/records/as-range.ts';

declare module '#server/platform/db/tables.ts' {
  interface ReferenceTables {
    asRanges: AsRange & { source: number };
  }
}

export const networksMigration: Migration = {
  database: 'reference',
  name: '0050-networks',
  sql: `
    create table asRanges (
      source integer not null,
      first text not null,
      last text not null,
      asn integer not null,
      name text,
      country text,
      primary key (source, first)
    ) without rowid;
    create index asRangesByNumber on asRanges (asn);
  `,
};
