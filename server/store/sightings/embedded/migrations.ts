import type { Migration } from '#server/platform/db/migrate.ts';

export const sightingsMigrations: Migration[] = [
  {
    database: 'sightings',
    name: '0001-sightings',
    sql: `
      create table sightings (
        subject text not null,
        kind text not null,
        attribute text not null,
        value text not null,
        source integer not null,
        month integer not null,
        firstSeen integer not null,
        lastSeen integer not null,
        count integer not null,
        days integer not null,
        busySubject integer not null,
        busyValue integer not null,
        primary key (subject, kind, attribute, value, source, month)
      ) without rowid;

      -- An index would be filled in the order of subjects, at a page read and written for each row.
      -- This table is filled once a batch, in its own order.
      create table valueIndex (
        value text not null,
        kind text not null,
        subject text not null,
        attribute text not null,
        source integer not null,
        month integer not null,
        primary key (value, kind, subject, attribute, source, month)
      ) without rowid;
      create view sightingsByValue as
        select * from valueIndex
        left join sightings using (subject, kind, attribute, value, source, month);
      create trigger unindexValue after delete on sightings begin
        delete from valueIndex
        where (value, kind, subject, attribute, source, month)
          = (old.value, old.kind, old.subject, old.attribute, old.source, old.month);
      end;

      -- Only keys with many rows are indexed by time, so seeing any other again moves no index entry.
      create index busySubjects on sightings (subject, kind, lastSeen) where busySubject = 1;
      create index busyValues on sightings (value, kind, lastSeen) where busyValue = 1;

      create table rollups (
        side text not null,
        key text not null,
        kind text not null,
        tally text not null,
        primary key (side, key, kind)
      );

      create table documents (
        kind text not null,
        key text not null,
        source integer not null,
        hash text not null,
        firstSeen integer not null,
        lastSeen integer not null,
        body text not null,
        primary key (kind, key, source, hash)
      );
      create index documentsByTime on documents (kind, key, lastSeen desc, hash);

      create table terms (
        family text not null,
        key text not null,
        primary key (family, key)
      ) without rowid;
      create table termBlocks (id integer primary key, keys text not null);
      create virtual table nameTerms using fts5
        (text, tokenize = trigram, detail = none, content = '', columnsize = 0);
      create virtual table registrationTerms using fts5
        (text, tokenize = trigram, detail = none, content = '', columnsize = 0);
      create virtual table certificateTerms using fts5
        (text, tokenize = trigram, detail = none, content = '', columnsize = 0);

      create table segments (
        source integer not null,
        key text not null,
        checks blob not null,
        primary key (source, key)
      );

      create table news (
        id integer primary key,
        source integer not null,
        facts blob not null,
        rest text not null
      );

      create table writer (lastNews integer not null);
      insert into writer values (0);

      create table sourceTotals (
        source integer primary key,
        records integer not null,
        firstSeen integer,
        lastSeen integer,
        updatedAt integer not null
      );
    `,
  },
  {
    database: 'sightings',
    name: '0201-ledger-facets',
    // 0.1.0 did not note what it took from a line. Contacts count as taken (3) in a source that
    // holds any, so that none is counted twice; otherwise only the records do (1).
    sql: `
      alter table segments add column taken text not null default '[[0,1]]';
      alter table segments add column firstSeen integer not null default 0;
      alter table segments add column lastSeen integer not null default 0;
      update segments set lastSeen = unixepoch() * 1000;
      update segments set taken = '[[0,3]]'
      where source in (select source from sightings where kind = 'contact');
      create index segmentsByTime on segments (source, lastSeen, firstSeen, key);
    `,
  },
  {
    database: 'sightings',
    name: '0203-journal',
    sql: `
      create table journal (
        id integer primary key,
        source integer not null,
        importId integer,
        holds text not null,
        at integer not null,
        firstSeen integer not null,
        lastSeen integer not null,
        firstKey text not null,
        lastKey text not null,
        records integer not null,
        bytes integer not null,
        body blob not null
      );
      create index journalBySource on journal (source, holds);
      alter table sourceTotals add column undone integer not null default 0;
    `,
  },
  {
    database: 'sightings',
    name: '0330-events',
    sql: `
      create table eventBlocks (
        source integer not null,
        day integer not null,
        run integer not null,
        part integer not null,
        firstSeen integer not null,
        lastSeen integer not null,
        firstMachine text not null,
        lastMachine text not null,
        firstImport integer not null,
        lastImport integer not null,
        count integer not null,
        weight integer not null,
        fields integer not null,
        tallies text not null,
        digests blob not null,
        data blob not null,
        primary key (source, day, run, part)
      );
      -- Each row fills pages of its own, so choosing blocks must not need the table.
      create index eventBlocksByDay on eventBlocks
        (source, day, run, part, firstSeen, lastSeen, firstMachine, lastMachine, count, weight, fields);
    `,
  },
  {
    database: 'sightings',
    name: '0720-line-fingerprints',
    sql: `
      alter table segments add column firstDated integer not null default 0;
      alter table segments add column lastDated integer not null default 0;
      alter table segments add column fingerprints blob;
      create index segmentsByDate on segments (source, lastDated, firstDated, key);
    `,
  },
  {
    database: 'sightings',
    name: '0801-unrevised-sources',
    sql: 'alter table sourceTotals add column unrevised integer not null default 0',
  },
];
