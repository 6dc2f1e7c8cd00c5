import type { Generated } from 'kysely';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

declare module '#server/platform/db/tables.ts' {
  interface ReferenceTables {
    /** One batch of reference records, kept so that it can be rolled back and stored again. */
    journalBatches: {
      id: Generated<number>;
      source: number;
      importId: number | null;
      now: number;
      restores: Bit;
      at: number;
      added: number;
      bytes: number;
      /** Compressed JSON, as are the changes. */
      records: Uint8Array;
    };
    journalChanges: { batch: number; part: number; changes: Uint8Array };
    /** How many records undoing has taken from a source in all. */
    undoneTotals: { source: number; records: number };
    /** See `kept-files.ts`. */
    keptFiles: {
      id: Generated<number>;
      source: number;
      importId: number;
      at: number;
      digest: string;
      /** How it was imported, as JSON. */
      settings: string;
    };
    keptContent: { digest: string; part: number; gzip: Uint8Array };
  }
}

export const UNDO_TABLES = [
  'journalBatches',
  'journalChanges',
  'undoneTotals',
  'keptFiles',
  'keptContent',
];

export const referenceJournalMigration: Migration = {
  database: 'reference',
  name: '0204-journal',
  sql: `
    create table journalBatches (
      id integer primary key autoincrement,
      source integer not null,
      importId integer,
      now integer not null,
      restores integer not null,
      at integer not null,
      added integer not null,
      bytes integer not null,
      records blob not null
    );
    create index journalBatchesBySource on journalBatches (source, importId);
    create table journalChanges (
      batch integer not null references journalBatches on delete cascade,
      part integer not null,
      changes blob not null,
      primary key (batch, part)
    );
    create table undoneTotals (source integer primary key, records integer not null);
    create table keptFiles (
      id integer primary key,
      source integer not null,
      importId integer not null,
      at integer not null,
      digest text not null,
      settings text not null
    );
    create index keptFilesByDigest on keptFiles (digest);
    create table keptContent (
      digest text not null,
      part integer not null,
      gzip blob not null,
      primary key (digest, part)
    );
  `,
};
