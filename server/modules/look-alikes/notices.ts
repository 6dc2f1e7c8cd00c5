// Each site is told of once when it appears, and once when it comes alive.
import { sql, type SqlBool } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import { bit, chunksOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { detailsOf } from './scoring/assess.ts';
import type { LookAlikeRow } from './tables.ts';

const hasNotice = (event: 'appeared' | 'alive') => sql<SqlBool>`exists (
  select 1 from lookAlikeNotices as notice
  where notice.tenantId = lookAlikes.tenantId and notice.site = lookAlikes.site
    and notice.event = ${event})`;

/** A query of the likely look-alikes that nobody has cleared, most dangerous first. */
export function worrying(db: WorkspaceDb, tenantId: number) {
  return db
    .selectFrom('lookAlikes')
    .where((where) => where.and({ tenantId, hidden: 0, likely: 1 }))
    .where('state', 'in', ['new', 'hostile'])
    .orderBy('danger', 'desc')
    .orderBy('key');
}

/** Returns whether there are new ones. `isOldNews` keeps a site's first notice from alerting. */
export async function updateNotices(
  workspace: WorkspaceDb,
  tenantId: number,
  isOldNews: (row: LookAlikeRow) => boolean,
): Promise<boolean> {
  await sql`
    delete from lookAlikeNotices as notice where tenantId = ${tenantId} and not exists (
      select 1 from lookAlikes
      where tenantId = notice.tenantId and site = notice.site and not hidden
        and (notice.event = 'appeared' or everAlive))`.execute(workspace);

  const untold = await worrying(workspace, tenantId)
    .selectAll()
    .select(hasNotice('appeared').as('hasAppeared'))
    .where(sql<SqlBool>`(not ${hasNotice('appeared')} or alive and not ${hasNotice('alive')})`)
    .execute();

  const notices = [...groupBy(untold, ({ site }) => site)].flatMap(([site, rows]) => {
    const [{ name, hasAppeared }] = rows;
    const alive = rows.find((row) => row.alive);
    const appeared = { event: 'appeared' as const, name, quiet: bit(rows.every(isOldNews)) };
    const cameAlive = alive && {
      event: 'alive' as const,
      name: alive.name,
      quiet: bit(!hasAppeared),
    };
    return [...(hasAppeared ? [] : [appeared]), ...(cameAlive ? [cameAlive] : [])].map(
      (notice) => ({ tenantId, site, ...notice }),
    );
  });
  if (notices.length === 0) return false;

  await workspace.transaction().execute(async (db) => {
    for (const some of chunksOf(notices)) {
      await db.insertInto('lookAlikeNotices').values(some).orIgnore().execute();
    }
  });
  return true;
}

/** The notices to alert on, each with its look-alike as that is now. */
export async function noticesAfter(db: WorkspaceDb, id: number, limit: number) {
  const rows = await db
    .selectFrom('lookAlikeNotices as notice')
    .innerJoin('lookAlikes', (join) =>
      join
        .onRef('lookAlikes.tenantId', '=', 'notice.tenantId')
        .onRef('lookAlikes.site', '=', 'notice.site')
        .onRef('lookAlikes.name', '=', 'notice.name'),
    )
    .selectAll('lookAlikes')
    .select(['notice.id', 'event'])
    .where('notice.id', '>', id)
    .where('quiet', '=', 0)
    .orderBy('notice.id')
    .limit(limit)
    .execute();
  return rows.map((row) => ({ ...row, ...detailsOf(row) }));
}

export type Notice = Awaited<ReturnType<typeof noticesAfter>>[number];

/** The ids of the notices whose evidence is still stored. */
export async function standingNotices(db: WorkspaceDb): Promise<Set<number>> {
  const rows = await db.selectFrom('lookAlikeNotices').select('id').execute();
  return new Set(rows.map(({ id }) => id));
}
