import type { Migration } from '#server/platform/db/migrate.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** `Periods` as JSON, for one source or, where that is null, for all. */
    ageingPeriods: { tenantId: number; source: number | null; periods: string };
  }
  interface ReferenceTables {
    /** The edition of a feed that was fetched at `listedAt` was still its latest at `confirmedAt`. */
    feedListings: { source: number; listedAt: number; confirmedAt: number };
  }
}

export const standingMigrations: Migration[] = [
  {
    database: 'workspace',
    name: '0262-ageing-periods',
    sql: `
      create table ageingPeriods (
        tenantId integer not null references tenants on delete cascade,
        source integer references sources on delete cascade,
        periods text not null,
        unique (tenantId, source)
      );
    `,
  },
  {
    database: 'reference',
    name: '0263-feed-listings',
    sql: `
      create table feedListings (
        source integer not null,
        listedAt integer not null,
        confirmedAt integer not null,
        primary key (source, listedAt)
      ) without rowid;

      alter table indicators add column listedAt integer;
      -- A list that a feed fetched has the time of the fetch as its version and its date.
      update indicators set listedAt = articles.version from articles
      where articles.id = article and kind = 'list' and version = published and ref is null;
    `,
  },
  {
    database: 'reference',
    name: '0264-roles-of-warning-lists',
    sql: `
      update warningLists set role = case
        when name like '%resolver%' then 'resolver'
        when name like '%shortener%' or name like '%trusted sites%' then 'platform'
        when replace(replace(replace(lower(name), ' ', ''), ',', ''), 'k', '000') not glob
          '*top[0-9][0-9][0-9][0-9][0-9][0-9]*' and name like 'top %' then 'popular'
        else role end
      where role = 'benign';
      update or ignore warningEntries set match = 'exact'
      where list in (select id from warningLists where role = 'platform');
    `,
  },
];
