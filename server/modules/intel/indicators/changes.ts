// Triggers log the key of each indicator that is added, changed or removed, by whatever import,
// edit or undo, so that matches and lists can judge those keys alone.
import { type Generated, sql } from 'kysely';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import { rangeOfKey } from './keys.ts';

declare module '#server/platform/db/tables.ts' {
  interface ReferenceTables {
    indicatorChanges: {
      id: Generated<number>;
      key: string;
      article: number | null;
      /** Set for a choice of role, which bears on no other tenant. */
      tenantId: number | null;
      /** 1 if added, -1 if removed, 2 if its standing changed. A key that a feed lists again sums to 0. */
      effect: number;
    };
  }
}

const LOG = 'insert into indicatorChanges (key, article, effect)';

/** Of two sources' copies of an article only one is shown, so a change to either bears on both. */
const logCopies = (row: 'old' | 'new', effect: string): string => `${LOG}
  select key, article, ${effect} from articles cross join indicators on article = articles.id
  where guid = ${row}.guid;`;

const changeLog: Migration = {
  database: 'reference',
  name: '0740-indicator-changes',
  sql: `
    create table indicatorChanges (
      id integer primary key autoincrement,
      key text not null,
      article integer,
      effect integer not null
    );

    create trigger logAddedIndicator after insert on indicators begin
      ${LOG} values (new.key, new.article, 1);
    end;
    create trigger logRemovedIndicator after delete on indicators begin
      ${LOG} values (old.key, old.article, -1);
    end;
    create trigger logChangedIndicator after update on indicators begin
      ${LOG} values (new.key, new.article, 2 * ((old.revoked, old.validUntil, old.tlp, old.context)
        is not (new.revoked, new.validUntil, new.tlp, new.context)));
    end;
    create trigger logRoleDecision after insert on roleDecisions begin
      ${LOG} values (new.key, null, 2);
    end;

    create trigger logAddedArticle after insert on articles begin ${logCopies('new', '0')} end;
    create trigger logRemovedArticle after delete on articles begin ${logCopies('old', '0')} end;
    create trigger logChangedArticle after update on articles begin
      ${logCopies('new', '2 * ((old.revoked, old.tlp) is not (new.revoked, new.tlp))')}
    end;
  `,
};

const changesOfTenants: Migration = {
  database: 'reference',
  name: '0791-indicator-changes-of-tenants',
  sql: `
    alter table indicatorChanges add column tenantId integer;
    drop trigger logRoleDecision;
    create trigger logRoleDecision after insert on roleDecisions begin
      insert into indicatorChanges (key, tenantId, effect) values (new.key, new.tenantId, 2);
    end;
  `,
};

const stated = (row: 'old' | 'new'): string =>
  'article file firstSeen lastSeen validUntil revoked tlp ref modified context heading note link tags samples'
    .split(' ')
    .map((column) => `${row}.${column}`)
    .join();

/** A download moves the dates of all that it lists, and one day's move changes no standing. */
const quietDownloads: Migration = {
  database: 'reference',
  name: '0810-quiet-downloads',
  sql: `
    drop trigger logChangedIndicator;
    create trigger logChangedIndicator after update on indicators
    when (${stated('old')}) is not (${stated('new')})
      or not coalesce(new.listedAt - old.listedAt between 0 and 86400000, new.listedAt is old.listedAt)
    begin
      ${LOG} values (new.key, new.article, 2 * ((old.revoked, old.validUntil, old.tlp, old.context)
        is not (new.revoked, new.validUntil, new.tlp, new.context)));
    end;

    drop trigger logChangedArticle;
    create trigger logChangedArticle after update on articles
    when new.version is not new.published
      or (old.guid, old.title, old.publisher, old.tags, old.revoked, old.tlp)
        is not (new.guid, new.title, new.publisher, new.tags, new.revoked, new.tlp)
    begin
      ${logCopies('new', '2 * ((old.revoked, old.tlp) is not (new.revoked, new.tlp))')}
    end;
  `,
};

export const indicatorChangesMigrations = [changeLog, changesOfTenants, quietDownloads];

function changesAfter({ db, sourceIds, tenantId }: IntelView, after: number) {
  const hidden = db
    .selectFrom('articles')
    .select('id')
    .where(({ not }) => not(oneOf('source', sourceIds)));
  return db
    .selectFrom('indicatorChanges')
    .where('id', '>', after)
    .where(sql`coalesce(tenantId, ${tenantId})`, '=', tenantId)
    .where(sql`coalesce(article, 0)`, 'not in', hidden);
}

/** The id of the latest change that bears on the tenant, or `after` if there is no later one. */
export async function lastChangeFor(intel: IntelView, after: number): Promise<number> {
  const latest = changesAfter(intel, after).select('id').orderBy('id', 'desc').limit(1);
  return (await latest.executeTakeFirst())?.id ?? after;
}

/** The id of the latest change that is still logged, or 0. */
export async function lastIndicatorChange(db: ReferenceDb): Promise<number> {
  const { id } = await db
    .selectFrom('indicatorChanges')
    .select(({ fn }) => fn.max<number | null>('id').as('id'))
    .executeTakeFirstOrThrow();
  return id ?? 0;
}

/** The keys that changed after the change with this id. Those that a feed only listed again come last. */
export async function changedKeys(
  intel: IntelView,
  after: number,
  limit: number,
): Promise<string[]> {
  const rows = await changesAfter(intel, after)
    .select('key')
    .groupBy('key')
    .orderBy(sql`sum(effect) = 0`)
    .orderBy('key')
    .limit(limit)
    .execute();
  return rows.map(({ key }) => key);
}

/** The reported keys that lie beneath these names and within these blocks. */
export async function keysBeneath(db: ReferenceDb, keys: string[], limit: number) {
  const ranges = JSON.stringify(keys.map(rangeOfKey));
  const { rows } = await sql<{ key: string }>`
    select distinct indicators.key from json_each(${ranges}) as range cross join indicators
    where indicators.key between range.value ->> 'from' and range.value ->> 'to'
    limit ${limit}`.execute(db);
  return rows.map(({ key }) => key);
}

export async function forgetIndicatorChanges(db: ReferenceDb, upTo: number): Promise<void> {
  const read = db.selectFrom('indicatorChanges').select('id').where('id', '<=', upTo);
  // Even a delete that finds nothing would wait for an import's lock.
  if (!(await read.limit(1).executeTakeFirst())) return;
  await db
    .transaction()
    .execute((change) => change.deleteFrom('indicatorChanges').where('id', '<=', upTo).execute());
}
