import type { Migration } from '#server/platform/db/migrate.ts';

declare module '#server/platform/db/tables.ts' {
  interface ReferenceTables {
    /** A domain's latest rank, and when it was first and last in an imported list. */
    rankings: { source: number; name: string; rank: number; firstSeen: number; lastSeen: number };
    /** When the import of a source's latest list began. */
    rankingLists: { source: number; importedAt: number };
  }
}

export const rankingsMigration: Migration = {
  database: 'reference',
  name: '0092-rankings',
  sql: `
    create table rankings (
      source integer not null,
      name text not null,
      rank integer not null,
      firstSeen integer not null,
      lastSeen integer not null,
      primary key (source, name)
    ) without rowid;
    create table rankingLists (source integer primary key, importedAt integer not null);
  `,
};
