import { type Generated, sql } from 'kysely';
import type { ContextReason, DatePrecision, IndicatorType, Tlp } from '#contract/terms/intel.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';
import type {
  ArticleRecord,
  RelationRecord,
  WarningEntryRecord,
  WarningRole,
} from '#server/records/intel.ts';

// Lists of text are stored as JSON.

export interface ArticleTable {
  id: Generated<number>;
  source: number;
  /** The guid that its file gave. It differs from `guid` only for a feed, which is one a source. */
  origin: string;
  guid: string;
  version: number;
  kind: ArticleRecord['kind'];
  title: string;
  publisher: string | null;
  published: number | null;
  datePrecision: DatePrecision;
  /** Articles that share it are copies of one report. */
  report: string | null;
  importedAt: number;
  tlp: Tlp | null;
  revoked: Bit;
  tags: string;
  links: string;
  cves: string;
  summary: string;
}

interface IndicatorTable {
  id: Generated<number>;
  /** See `keys.ts`. */
  key: string;
  type: IndicatorType;
  value: string;
  article: number;
  /** Which of its article's files lists it. Null if several do, or it has none. */
  file: number | null;
  /** Any contact with its host bears on it. See `placeIndicator`. */
  checkable: Bit;
  /** The prefix length of a block. */
  prefix: number | null;
  firstSeen: number | null;
  lastSeen: number | null;
  listedAt: number | null;
  validUntil: number | null;
  revoked: Bit;
  tlp: Tlp | null;
  ref: string | null;
  modified: number | null;
  /** As its file has it. An analyst's decision may overrule that: see `isAccused`. */
  context: ContextReason | null;
  heading: string | null;
  note: string;
  link: string | null;
  tags: string | null;
  samples: string | null;
}

declare module '#server/platform/db/tables.ts' {
  interface ReferenceTables {
    articles: ArticleTable;
    indicators: IndicatorTable;
    indicatorCounts: { article: number; type: IndicatorType; checkable: Bit; count: number };
    articleProfiles: { article: number; profile: string; isSubject: Bit };
    indicatorProfiles: { indicator: number; profile: string };
    profiles: { source: number; ref: string; standing: number; writtenAt: number; body: string };
    profileRelations: {
      source: number;
      fromRef: string;
      toRef: string;
      kind: RelationRecord['kind'];
      modified: number;
      revoked: Bit;
    };
    warningLists: {
      id: Generated<number>;
      source: number;
      name: string;
      version: number;
      role: WarningRole;
      description: string;
    };
    warningEntries: {
      key: string;
      list: number;
      match: WarningEntryRecord['match'];
      prefix: number | null;
    };
  }
  interface WorkspaceTables {
    articleTags: { tenantId: number; guid: string; tag: string };
  }
}

export const intelMigrations: Migration[] = [
  {
    database: 'reference',
    name: '0060-intel',
    sql: `
      create table articles (
        id integer primary key autoincrement,
        source integer not null,
        origin text not null,
        guid text not null,
        version integer not null,
        kind text not null,
        title text not null,
        publisher text,
        published integer,
        importedAt integer not null,
        tlp text,
        revoked integer not null,
        tags text not null,
        links text not null,
        cves text not null,
        summary text not null,
        unique (source, origin)
      );
      create index articlesByGuid on articles (guid);

      -- Ids only rise, so matching can go on from the last one that it saw.
      create table indicators (
        id integer primary key autoincrement,
        key text not null,
        type text not null,
        value text not null,
        article integer not null references articles on delete cascade,
        checkable integer not null,
        prefix integer,
        firstSeen integer,
        lastSeen integer,
        validUntil integer,
        revoked integer not null,
        tlp text,
        ref text,
        modified integer,
        note text not null,
        link text,
        tags text,
        samples text
      );
      -- The key of any other type holds the whole value, and repeating it would double the index.
      create unique index indicatorsByKey
        on indicators (key, type, iif(type in ('url', 'domain'), value, ''), article);
      create index indicatorsByArticle on indicators (article);
      create index indicatorsByRef on indicators (ref) where ref is not null;
      create index indicatorPrefixes on indicators (prefix) where prefix is not null;
      create index revokedIndicators on indicators (article) where revoked = 1;

      create table indicatorCounts (
        article integer not null references articles on delete cascade,
        type text not null,
        checkable integer not null,
        count integer not null,
        primary key (article, type, checkable)
      ) without rowid;

      create table articleProfiles (
        article integer not null references articles on delete cascade,
        profile text not null,
        isSubject integer not null,
        primary key (article, profile)
      ) without rowid;
      create index articlesByProfile on articleProfiles (profile);

      create table indicatorProfiles (
        indicator integer not null references indicators on delete cascade,
        profile text not null,
        primary key (indicator, profile)
      ) without rowid;
      create index indicatorsByProfile on indicatorProfiles (profile);

      create table profiles (
        source integer not null,
        ref text not null,
        standing integer not null,
        writtenAt integer not null,
        body text not null,
        primary key (source, ref)
      );
      create index profileChanges on profiles (source, writtenAt);

      create table profileRelations (
        fromRef text not null,
        toRef text not null,
        kind text not null,
        source integer not null,
        modified integer not null,
        revoked integer not null,
        primary key (fromRef, toRef, kind, source)
      ) without rowid;
      create index relationsByTarget on profileRelations (toRef);

      create table warningLists (
        id integer primary key,
        source integer not null,
        name text not null,
        version integer not null,
        role text not null,
        description text not null,
        unique (source, name)
      );

      create table warningEntries (
        key text not null,
        list integer not null references warningLists on delete cascade,
        match text not null,
        prefix integer,
        primary key (key, list, match)
      ) without rowid;
      create index warningPrefixes on warningEntries (prefix) where prefix is not null;
      create index warningSubstrings on warningEntries (list) where match = 'substring';
    `,
  },
  {
    database: 'workspace',
    name: '0060-article-tags',
    sql: `
      create table articleTags (
        tenantId integer not null references tenants on delete cascade,
        guid text not null,
        tag text not null,
        primary key (tenantId, guid, tag)
      );
    `,
  },
];

/** The third column of `indicatorsByKey`, which a query has to spell out to use it. */
export const INDEXED_VALUE = sql<string>`iif(indicators.type in ('url', 'domain'), indicators.value, '')`;

export function parseList(json: string | null): string[] {
  return json === null ? [] : (JSON.parse(json) as string[]);
}
