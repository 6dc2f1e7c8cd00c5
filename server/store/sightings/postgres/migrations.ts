import { type Kysely, sql } from 'kysely';
import { conflict } from '#server/platform/errors.ts';

export type Flavour = 'postgresql' | 'cockroachdb';

/** Keys must sort by byte, which CockroachDB does anyway. */
function keyColumn(flavour: Flavour): string {
  return flavour === 'cockroachdb' ? 'text not null' : 'text collate "C" not null';
}

/** Each statement can run again, since CockroachDB does not change a schema in one transaction. */
function firstSchema(flavour: Flavour): string[] {
  const isCluster = flavour === 'cockroachdb';
  const key = keyColumn(flavour);
  // The oldest CockroachDB that we test has no partial indexes.
  const byTime = (side: string, flag: string): string =>
    isCluster
      ? `("${flag}", ${side}, kind, "lastSeen")`
      : `(${side}, kind, "lastSeen") where "${flag}" = 1`;
  return [
    `create table if not exists sightings (
      subject ${key}, kind ${key}, attribute ${key}, value ${key},
      source bigint not null, month bigint not null,
      "firstSeen" bigint not null, "lastSeen" bigint not null,
      count bigint not null, days bigint not null,
      "busySubject" smallint not null, "busyValue" smallint not null,
      primary key (subject, kind, attribute, value, source, month)
    )`,
    'create index if not exists by_value on sightings (value, kind, subject, attribute, source, month)',
    `create index if not exists busy_subjects on sightings ${byTime('subject', 'busySubject')}`,
    `create index if not exists busy_values on sightings ${byTime('value', 'busyValue')}`,
    `create table if not exists rollups (
      side ${key}, key ${key}, kind ${key}, tally text not null, primary key (side, key, kind)
    )`,
    `create table if not exists documents (
      kind ${key}, key ${key}, source bigint not null, hash ${key},
      "firstSeen" bigint not null, "lastSeen" bigint not null, body text not null,
      primary key (kind, key, source, hash)
    )`,
    'create index if not exists documents_by_time on documents (kind, key, "lastSeen" desc, hash)',
    `create table if not exists terms (
      "family" ${key}, key ${key}, text text not null, primary key ("family", key)
    )`,
    ...(isCluster
      ? []
      : [
          'create extension if not exists pg_trgm',
          'create index if not exists by_trigram on terms using gin (text gin_trgm_ops)',
        ]),
    `create table if not exists segments (
      source bigint not null, key ${key}, checks bytea not null, primary key (source, key)
    )`,
    `create table if not exists news (
      id bigint primary key, source bigint not null, facts bytea not null, rest text not null
    )`,
    `create table if not exists "sourceTotals" (
      source bigint primary key, records bigint not null,
      "firstSeen" bigint, "lastSeen" bigint, "updatedAt" bigint not null
    )`,
    'create table if not exists commits (id text primary key, result bigint not null, at bigint not null)',
  ];
}

/** As `0201-ledger-facets` in the embedded store. */
function ledgerFacets(): string[] {
  return [
    `alter table segments add column if not exists taken text not null default '[[0,1]]'`,
    'alter table segments add column if not exists "firstSeen" bigint not null default 0',
    'alter table segments add column if not exists "lastSeen" bigint not null default 0',
    `update segments set "lastSeen" = ${Date.now()}`,
    `update segments set taken = '[[0,3]]'
      where source in (select source from sightings where kind = 'contact')`,
    'create index if not exists segments_by_time on segments (source, "lastSeen", "firstSeen")',
  ];
}

function events(flavour: Flavour): string[] {
  const key = keyColumn(flavour);
  return [
    `create table if not exists "eventBlocks" (
      source bigint not null, day bigint not null, run bigint not null, part bigint not null,
      "firstSeen" bigint not null, "lastSeen" bigint not null,
      "firstMachine" ${key}, "lastMachine" ${key},
      "firstImport" bigint not null, "lastImport" bigint not null,
      count bigint not null, weight bigint not null, fields bigint not null,
      tallies text not null, digests bytea not null, data bytea not null,
      primary key (source, day, run, part)
    )`,
  ];
}

/** As `0203-journal` in the embedded store. */
function journal(flavour: Flavour): string[] {
  const key = keyColumn(flavour);
  return [
    `create table if not exists journal (
      id bigint primary key, source bigint not null, "importId" bigint, holds text not null,
      at bigint not null, "firstSeen" bigint not null, "lastSeen" bigint not null,
      "firstKey" ${key}, "lastKey" ${key},
      records bigint not null, bytes bigint not null, body bytea not null
    )`,
    'create index if not exists journal_by_source on journal (source, holds, id)',
    'alter table "sourceTotals" add column if not exists undone bigint not null default 0',
  ];
}

/** As `0720-line-fingerprints` in the embedded store. */
function lineFingerprints(): string[] {
  return [
    'alter table segments add column if not exists "firstDated" bigint not null default 0',
    'alter table segments add column if not exists "lastDated" bigint not null default 0',
    'alter table segments add column if not exists fingerprints bytea',
    'create index if not exists segments_by_date on segments (source, "lastDated", "firstDated")',
  ];
}

/** As `0801-unrevised-sources` in the embedded store. */
function unrevisedSources(): string[] {
  return [
    'alter table "sourceTotals" add column if not exists unrevised bigint not null default 0',
  ];
}

/** Once released, a migration is never edited: another follows it. */
const MIGRATIONS = [firstSchema, ledgerFacets, events, journal, lineFingerprints, unrevisedSources];

/** Brings the store up to this version, and checks that it belongs to this data folder. */
export async function migrate(db: Kysely<unknown>, owner: string): Promise<Flavour> {
  const server = await sql<{ version: string }>`select version() as version`.execute(db);
  const flavour = server.rows[0]?.version.includes('CockroachDB') ? 'cockroachdb' : 'postgresql';

  await sql`create table if not exists writer (
    id bigint primary key, owner text not null, version bigint not null, "lastNews" bigint not null
  )`.execute(db);
  const read = sql<{ owner: string; version: number }>`select owner, version from writer`;
  if ((await read.execute(db)).rows.length === 0) {
    await sql`insert into writer values (1, ${owner}, 0, 0) on conflict (id) do nothing`.execute(
      db,
    );
  }
  const [writer] = (await read.execute(db)).rows;
  if (writer?.owner !== owner) {
    throw conflict('The sightings store belongs to another data folder.');
  }
  if (writer.version > MIGRATIONS.length) {
    throw conflict('The sightings store was written by a newer Spoor.');
  }

  for (const [index, statementsFor] of MIGRATIONS.entries()) {
    if (index < writer.version) continue;
    for (const statement of statementsFor(flavour)) await sql.raw(statement).execute(db);
    await sql`update writer set version = ${index + 1}`.execute(db);
  }
  return flavour;
}
