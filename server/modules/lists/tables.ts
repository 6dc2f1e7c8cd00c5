import type { Generated, Selectable } from 'kysely';
import type { IndicatorType, Tlp } from '#contract/terms/intel.ts';
import type { HoldReason, ListEvent } from '#contract/terms/lists.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';

/** A value that meets a list's rule. */
export interface Candidate {
  /** The key of the reported value. The pieces of a block that was cut share it. */
  key: string;
  value: string;
  type: IndicatorType;
  tlp: Tlp | null;
  /** Why it is there, in words. */
  why: string;
  /** The guid of the article that `why` names. */
  article: string | null;
  /** Worked out only for a rule that has a least score or a largest size. */
  score: number | null;
  reportedAt: number;
  /** The expiry that a publisher or an analyst set. */
  validUntil: number | null;
  /** When it expires or fades, and so is judged again. */
  freshUntil: number | null;
  hold: HoldReason | null;
  holdDetail: string | null;
  /** Who overruled `hold`. */
  releasedBy: string | null;
}

interface EntriesTable extends Candidate {
  listId: number;
  /** Why it no longer meets the rule. Publishing deletes such a row. */
  dropped: string | null;
  isOver: Bit;
  /** Readers get it. Only `publish.ts` sets this, together with the history. */
  isListed: Bit;
  /** It has changed in a way that publishing has not yet dealt with. */
  isPending: Bit;
}

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    lists: {
      id: Generated<number>;
      guid: string;
      tenantId: number;
      name: string;
      /** A `ListRule`, as JSON. */
      rule: string;
      secretHash: string;
      sealedSecret: string;
      createdBy: string;
      createdAt: number;
      demo: Generated<Bit>;
      /** Rises with each import or undo of intelligence. */
      imports: Generated<number>;
      /** What the entries were last worked out from: see `basis.ts`. */
      builtRule: string | null;
      basis: string | null;
      classifiedAt: Generated<number>;
      rebuiltAt: Generated<number>;
      /** Rises whenever what readers get changes. It is also the serial of the zone. */
      revision: Generated<number>;
      changedAt: number | null;
      /** A `Summary`, as JSON. */
      summary: string | null;
      error: string | null;
    };
    listEntries: EntriesTable;
    /** Keys that are to be judged again. */
    listStaleKeys: { id: Generated<number>; listId: number; key: string };
    listChanges: Pick<
      Candidate,
      'key' | 'value' | 'type' | 'tlp' | 'validUntil' | 'why' | 'article'
    > & {
      listId: number;
      /** A time in milliseconds, moved forward as far as it takes to be unique and rising. */
      position: number;
      /** The position at which the entry last entered the list. */
      enteredAt: number;
      at: number;
      event: ListEvent;
      /** No later change concerns its entry. */
      isLatest: Bit;
    };
    listReleases: { listId: number; value: string; hold: HoldReason; releasedBy: string };
    /** With no list, a block is for every list that draws on everything. */
    listBlocks: {
      id: Generated<number>;
      tenantId: number;
      listId: number | null;
      value: string;
      note: string;
      blockedBy: string;
      blockedAt: number;
      expiresAt: number | null;
    };
    /** The first time that a value was held back for being long in use. */
    listReviews: {
      id: Generated<number>;
      tenantId: number;
      listId: number;
      value: string;
      detail: string;
      at: number;
    };
    listReaders: {
      id: Generated<number>;
      listId: number;
      address: string;
      agent: string;
      format: string;
      fetches: number;
      lastAt: number;
      /** The usual time between its fetches. */
      gapMs: number;
    };
    listRehearsals: {
      id: Generated<number>;
      tenantId: number;
      /** Null for a rule that is not saved. */
      listId: number | null;
      rule: string;
      /** The list's revision and the position of the logs when it began. */
      basis: string;
      progress: Generated<number>;
      result: string | null;
      error: string | null;
      startedAt: number;
      finishedAt: number | null;
    };
  }
}

export type ListRow = Selectable<WorkspaceTables['lists']>;
export type Entry = Selectable<EntriesTable>;

const OF_TENANT = 'references tenants on delete cascade';
const OF_LIST = 'references lists on delete cascade';

export const listsMigration: Migration = {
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
