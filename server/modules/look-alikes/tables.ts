import type { Generated, Selectable } from 'kysely';
import type { Classification } from '#contract/terms/classification.ts';
import type { LookAlikeState } from '#contract/terms/look-alikes.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Key } from '#server/records/keys.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** A domain that was added, or a seed or a brand that was switched off. */
    watchChoices: { tenantId: number; domain: string; watched: Bit };

    /** Every stored name that resembles a watched one. The follower keeps it current. */
    lookAlikes: {
      tenantId: number;
      key: Key;
      name: string;
      unicodeName: string | null;
      /** The registered domain. */
      domain: string;
      /** The name or its shortest parent that still resembles. Alerts are once for each site. */
      site: string;
      /** Our own names and popular sites are kept hidden, since they may stop being either. */
      hidden: Bit;
      resembles: string;
      score: number;
      likely: Bit;
      danger: number;
      /** It resolves or takes mail. */
      alive: Bit;
      everAlive: Bit;
      firstSeen: number;
      lastSeen: number;
      /** `Details` as JSON. */
      details: string;
      state: LookAlikeState;
      markedOn: string | null;
      markedBy: string | null;
    };

    lookAlikeMarks: {
      tenantId: number;
      name: string;
      state: Exclude<LookAlikeState, 'new'>;
      markedBy: string;
      /** The name's classification before and after the mark, so that it can be taken back. */
      before: Classification;
      after: Classification;
    };

    /** What a tenant's history was last scored against. */
    lookAlikeBases: {
      tenantId: number;
      /** A JSON list. */
      watched: string;
      /** The contact level for which searches were planned. */
      level: string | null;
      lastIndicator: number;
      assetRevision: number;
      classifiedAt: number;
      refreshedAt: number;
    };

    /** What alerts are raised from. A row lasts for as long as its evidence does. */
    lookAlikeNotices: {
      id: Generated<number>;
      tenantId: number;
      site: string;
      event: 'appeared' | 'alive';
      name: string;
      /** It is old news, or another notice already tells it. */
      quiet: Bit;
    };

    /** What Spoor asks by itself: certificate search about a brand, or DNS about a name. */
    lookAlikeQuestions: {
      tenantId: number;
      search: 'certificates' | 'permutations';
      subject: string;
      /** Of those that are due, the lowest goes first. */
      rank: number;
      dueAt: number;
      askedAt: number | null;
      error: string | null;
      /** The name's latest `Resolution` as JSON, and when it came. */
      answer: string | null;
      answeredAt: number | null;
      /** When the name first had any record, and when it first had an address or a mail server. */
      foundAt: number | null;
      aliveAt: number | null;
      /** The follower has yet to read the answer. */
      unread: Generated<Bit>;
    };
  }
}

export type LookAlikeRow = Selectable<WorkspaceTables['lookAlikes']>;
export type Question = Selectable<WorkspaceTables['lookAlikeQuestions']>;

export const lookAlikesMigration: Migration = {
  database: 'workspace',
  name: '0770-look-alikes',
  sql: `
    create table watchChoices (
      tenantId integer not null references tenants on delete cascade,
      domain text not null,
      watched integer not null,
      primary key (tenantId, domain)
    ) without rowid;

    create table lookAlikes (
      tenantId integer not null references tenants on delete cascade,
      key text not null,
      name text not null,
      unicodeName text,
      domain text not null,
      site text not null,
      hidden integer not null,
      resembles text not null,
      score real not null,
      likely integer not null,
      danger integer not null,
      alive integer not null,
      everAlive integer not null,
      firstSeen integer not null,
      lastSeen integer not null,
      details text not null,
      state text not null,
      markedOn text,
      markedBy text,
      primary key (tenantId, key)
    );
    create index lookAlikesByDomain on lookAlikes (tenantId, domain);
    create index lookAlikesBySite on lookAlikes (tenantId, site);

    create table lookAlikeMarks (
      tenantId integer not null references tenants on delete cascade,
      name text not null,
      state text not null,
      markedBy text not null,
      before text not null,
      after text not null,
      primary key (tenantId, name)
    ) without rowid;

    create table lookAlikeBases (
      tenantId integer primary key references tenants on delete cascade,
      watched text not null,
      level text,
      lastIndicator integer not null,
      assetRevision integer not null,
      classifiedAt integer not null,
      refreshedAt integer not null
    );

    create table lookAlikeNotices (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      site text not null,
      event text not null,
      name text not null,
      quiet integer not null,
      unique (tenantId, site, event)
    );

    create table lookAlikeQuestions (
      tenantId integer not null references tenants on delete cascade,
      search text not null,
      subject text not null,
      rank integer not null,
      dueAt integer not null,
      askedAt integer,
      error text,
      answer text,
      answeredAt integer,
      foundAt integer,
      aliveAt integer,
      unread integer not null default 0,
      primary key (tenantId, search, subject)
    ) without rowid;
    create index lookAlikeQuestionsDue on lookAlikeQuestions (dueAt);
    create index lookAlikeQuestionsUnread on lookAlikeQuestions (tenantId) where unread = 1;

    insert into jobs (name, payload, state, runAt)
      select 'catch-up', 'null', 'queued', 0 from tenants
      where not exists (select 1 from jobs where name = 'catch-up' and state = 'queued' and runAt = 0)
      limit 1;
  `,
};
