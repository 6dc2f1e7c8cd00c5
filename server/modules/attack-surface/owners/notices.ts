import { sql, type SqlBool } from 'kysely';
import type { GroupRow } from '#server/modules/attack-surface/tables.ts';
import { insertRows } from '#server/modules/attack-surface/write-rows.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { NoticeReason } from './tables.ts';

export interface FixNotice extends Pick<GroupRow, 'tenantId' | 'vendorId' | 'dueAt'> {
  asset: string;
  fix: string;
  owner: string;
  reason: NoticeReason;
}

/** A query of every open fix that has an owner, most urgent first. */
export function ownedFixes(db: WorkspaceDb) {
  return db
    .selectFrom('findingGroups as fixes')
    .select(['tenantId', 'vendorId', 'assetName as asset', 'key as fix', 'owner', 'dueAt'])
    .where('kind', '=', 'fix')
    .where('owner', 'is not', null)
    .$narrowType<{ owner: string }>()
    .orderBy('rank', 'desc')
    .orderBy('assetName');
}

/** A fix that is made, passes to another owner or gets more time is news when that changes again. */
async function forgetSettled(db: WorkspaceDb, now: number): Promise<void> {
  if (!(await db.selectFrom('fixNotices').select('asset').limit(1).executeTakeFirst())) return;
  await sql`
    with evaluated as materialized (
      select id, tenantId, vendorId, name from surfaceAssets
      where name in (select asset from fixNotices))
    delete from fixNotices where (tenantId, vendorId, asset, fix, owner, reason) in (
      select told.* from evaluated cross join fixNotices as told
      where (told.tenantId, told.vendorId, asset) = (evaluated.tenantId, evaluated.vendorId, name)
        and not exists (
          select 1 from findingGroups
          where assetId = evaluated.id and kind = 'fix' and key = told.fix and owner = told.owner
            and (reason = 'assigned' or dueAt < ${now})))`.execute(db);
}

/** What owners have not been told yet. It counts as told, so pass the transaction that tells them. */
export async function takeFixNotices(db: WorkspaceDb, now: number): Promise<FixNotice[]> {
  await forgetSettled(db, now);

  let notices: FixNotice[] = [];
  for (const reason of ['assigned', 'overdue'] as const) {
    const untold = await ownedFixes(db)
      .$if(reason === 'overdue', (fixes) => fixes.where('dueAt', '<', now))
      .where(
        sql<SqlBool>`not exists (
          select 1 from fixNotices as told
          where (told.tenantId, told.vendorId, told.asset, told.fix, told.owner, reason)
            = (fixes.tenantId, fixes.vendorId, assetName, key, fixes.owner, ${reason}))`,
      )
      .execute();
    notices = notices.concat(untold.map((fix) => ({ ...fix, reason })));
  }

  const rows = notices.map(({ tenantId, vendorId, asset, fix, owner, reason }) => ({
    tenantId,
    vendorId,
    asset,
    fix,
    owner,
    reason,
  }));
  await insertRows(db, 'fixNotices', rows, 'insert or ignore');
  return notices;
}
