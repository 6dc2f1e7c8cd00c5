import type { Migration } from '#server/platform/db/migrate.ts';

const OF_TENANT = 'references tenants on delete cascade';
const OF_LIST = 'references lists on delete cascade';

const lists: Migration = {
  database: 'workspace',
  name: '0500-lists',
  sql: `
    create table lists (
      id integer primary key autoincrement,
      guid text not null unique,
      tenantId integer not null ${OF_TENANT},
      name text not null collate nocase,
      rule text not null,
      secretHash text not null,
      sealedSecret text not null,
      createdBy text not null,
      createdAt integer not null,
      demo integer not null default 0,
      imports integer not null default 0,
      builtRule text,
      basis text,
      classifiedAt integer not null default 0,
      rebuiltAt integer not null default 0,
      revision integer not null default 1,
      changedAt integer,
      summary text,
      error text,
      unique (tenantId, name)
    );

    create table listEntries (
      listId integer not null ${OF_LIST},
      key text not null,
      value text not null,
      type text not null,
      tlp text,
      why text not null,
      article text,
      score integer,
      reportedAt integer not null,
      validUntil integer,
      freshUntil integer,
      hold text,
      holdDetail text,
      releasedBy text,
      dropped text,
      isOver integer not null,
      isListed integer not null,
      isPending integer not null,
      primary key (listId, key, value)
    ) without rowid;
    create index listEntriesByExpiry on listEntries (listId, freshUntil) where freshUntil is not null;
    create index pendingListEntries on listEntries (listId) where isPending = 1;

    create table listStaleKeys (
      id integer primary key autoincrement,
      listId integer not null ${OF_LIST},
      key text not null,
      unique (listId, key)
    );

    create table listChanges (
      listId integer not null ${OF_LIST},
      position integer not null,
      enteredAt integer not null,
      at integer not null,
      event text not null,
      key text not null,
      value text not null,
      type text not null,
      tlp text,
      validUntil integer,
      why text not null,
      article text,
      isLatest integer not null,
      primary key (listId, position)
    ) without rowid;
    create index latestListChanges on listChanges (listId, value) where isLatest = 1;
    create index listStays on listChanges (listId, enteredAt) where isLatest = 1 or event = 'left';

    create table listReleases (
      listId integer not null ${OF_LIST},
      value text not null,
      hold text not null,
      releasedBy text not null,
      primary key (listId, value)
    ) without rowid;

    create table listBlocks (
      id integer primary key autoincrement,
      tenantId integer not null ${OF_TENANT},
      listId integer ${OF_LIST},
      value text not null,
      note text not null,
      blockedBy text not null,
      blockedAt integer not null,
      expiresAt integer
    );
    create index listBlocksByValue on listBlocks (tenantId, value);

    create table listReviews (
      id integer primary key autoincrement,
      tenantId integer not null ${OF_TENANT},
      listId integer not null ${OF_LIST},
      value text not null,
      detail text not null,
      at integer not null,
      unique (tenantId, value)
    );

    create table listReaders (
      id integer primary key autoincrement,
      listId integer not null ${OF_LIST},
      address text not null,
      agent text not null,
      format text not null,
      fetches integer not null,
      lastAt integer not null,
      gapMs integer not null,
      unique (listId, address, agent, format)
    );

    create table listRehearsals (
      id integer primary key autoincrement,
      tenantId integer not null ${OF_TENANT},
      listId integer ${OF_LIST},
      rule text not null,
      basis text not null,
      progress real not null default 0,
      result text,
      error text,
      startedAt integer not null,
      finishedAt integer
    );
  `,
};

const sweeps: Migration = {
  database: 'workspace',
  name: '0741-list-sweeps',
  sql: `
    alter table lists add column deleted integer not null default 0;
    alter table lists add column stamp text;
    alter table lists add column changesRead integer not null default 0;
    alter table lists add column sweptTo text;
  `,
};

const copyDates: Migration = {
  database: 'workspace',
  name: '0790-list-copy-dates',
  sql: `
    alter table lists add column articlesSeen text;
    alter table lists add column copyDates text not null default '{}';
  `,
};

const historySize: Migration = {
  database: 'workspace',
  name: '0813-list-history-size',
  sql: `
    alter table lists add column historySize integer not null default 0;
    update lists set historySize = (select count(*) from listChanges where listId = lists.id);
  `,
};

export const listMigrations = [lists, sweeps, copyDates, historySize];
