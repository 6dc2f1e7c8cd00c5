import type { Generated } from 'kysely';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

declare module '#server/platform/db/tables.ts' {
  interface ReferenceTables {
    /** The lists and reports that people imported. Several may make one article. */
    articleFiles: {
      id: Generated<number>;
      article: number;
      source: number;
      /** Derived from its content. */
      guid: string;
      name: string;
      pathTitle: string | null;
      importedAt: number;
      /** A later edition has taken its place. */
      replaced: Generated<Bit>;
      /** Its `ArticleRecord`, as JSON. */
      record: string;
    };
  }
}

export const articleFilesMigration: Migration = {
  database: 'reference',
  name: '0310-article-files',
  sql: `
    alter table articles add column datePrecision text not null default 'day';
    alter table articles add column report text;
    create index articlesByReport on articles (report) where report is not null;
    alter table indicators add column file integer;

    create table articleFiles (
      id integer primary key autoincrement,
      article integer not null references articles on delete cascade,
      source integer not null,
      guid text not null,
      name text not null,
      pathTitle text,
      importedAt integer not null,
      replaced integer not null default 0,
      record text not null,
      unique (guid, source)
    );
    create index filesByArticle on articleFiles (article);
    create index filesByName on articleFiles (source, name);
  `,
};
