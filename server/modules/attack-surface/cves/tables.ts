import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';
import type { CveRecord, CvssScores } from '#server/records/vulnerabilities.ts';

/** Of two versions of a record, the one with the greater `edition` is kept. */
interface Published {
  id: string;
  source: number;
  edition: string;
}

declare module '#server/platform/db/tables.ts' {
  interface ReferenceTables {
    cves: Published &
      CvssScores & {
        origin: CveRecord['origin'];
        rejected: Bit;
        reserved: number | null;
        published: number | null;
        modified: number | null;
        exploitedSince: number | null;
        description: string;
        /** These three are JSON. */
        cwes: string;
        links: string;
        applicability: string;
      };
    /** Which CVEs may concern a product. It only finds candidates, so a leftover row does no harm. */
    cveTerms: { term: string; source: number; id: string };
    kev: Published & { added: number; record: string };
    supportDates: Published & { record: string };
    epss: Published & { probability: number; percentile: number | null; scored: number | null };
  }
}

export const cvesMigration: Migration = {
  database: 'reference',
  name: '0080-cves',
  sql: `
    create table cves (
      id text not null,
      source integer not null,
      origin text not null,
      edition text not null,
      rejected integer not null,
      cvss2 real,
      cvss3 real,
      cvss4 real,
      reserved integer,
      published integer,
      modified integer,
      exploitedSince integer,
      cwes text not null,
      description text not null,
      links text not null,
      applicability text not null,
      primary key (id, source, origin)
    );
    create index cvesBySource on cves (source);
    create table cveTerms (
      term text not null,
      source integer not null,
      id text not null,
      primary key (term, source, id)
    ) without rowid;
    create table kev (
      id text not null,
      source integer not null,
      edition text not null,
      added integer not null,
      record text not null,
      primary key (id, source)
    );
    create table epss (
      id text not null,
      source integer not null,
      edition text not null,
      probability real not null,
      percentile real,
      scored integer,
      primary key (id, source)
    ) without rowid;
    create index epssBySource on epss (source);
  `,
};

export const supportDatesMigration: Migration = {
  database: 'reference',
  name: '0401-support-dates',
  sql: `
    create table supportDates (
      id text not null,
      source integer not null,
      edition text not null,
      record text not null,
      primary key (id, source)
    );
  `,
};

/** Marks the records that 0.1.0 read, which left out the ranges that it did not understand. */
export const IS_OUTDATED = "edition not like '% ~%'";

export const outdatedCvesMigration: Migration = {
  database: 'reference',
  name: '0430-outdated-cves',
  sql: `create index outdatedCves on cves (source) where ${IS_OUTDATED};`,
};
