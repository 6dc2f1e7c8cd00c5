// The assets of a month: today's, and those that have stopped counting since.
import { sql } from 'kysely';
import { startOfMonth } from '#contract/time.ts';
import { firstSeenOf } from '#server/modules/attack-surface/inventory.ts';
import type { Surface } from '#server/modules/attack-surface/tables.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { throwIfCancelled } from '#server/platform/pool/cancellation.ts';
import { STORED_FINDINGS } from './fix-history.ts';
import type { ReportedAsset } from './tables.ts';

const ASSETS_AT_ONCE = 500;
const COLUMNS = ['key', 'uuid', 'type', 'name', 'countedSince', 'checks', 'checkedTimes'] as const;

/** Evidence is looked up only for the assets that Spoor had not counted by `end`. */
function selectAssets(db: WorkspaceDb, end: number) {
  const firstSeen = sql<number | null>`iif(countedSince > ${end}, ${firstSeenOf(db)}, null)`;
  return db
    .selectFrom('surfaceAssets')
    .select([...COLUMNS, firstSeen.as('firstSeen'), STORED_FINDINGS.as('findings')]);
}

/**
 * Keeps assets that are about to stop counting for the reports of earlier months. A name's
 * addresses are kept with it, because they are about to inherit its findings.
 */
export async function keepForPastMonths(
  db: WorkspaceDb,
  ids: number[],
  now: number,
): Promise<void> {
  const month = startOfMonth(now);
  const withAddresses = sql<number>`(
    select id from surfaceAssets where ${oneOf('id', ids)}
    union
    select address.id from surfaceLinks as link
      cross join surfaceAssets as host on host.id = link.assetId
      cross join surfaceAssets as address indexed by surfaceAssetsByKey
        on address.tenantId = host.tenantId and address.key = link.key
    where owns = 1 and address.vendorId = host.vendorId and ${oneOf('link.assetId', ids)}
      and host.countedSince < ${month})`;
  const leaving = selectAssets(db, 0)
    .select(['tenantId', 'vendorId', sql.val(month).as('month')])
    .where('id', 'in', withAddresses)
    .where('vendorId', '>=', 0)
    .where('countedSince', '<', month);

  await db
    .insertInto('formerAssets')
    .orIgnore()
    .columns([...COLUMNS, 'firstSeen', 'findings', 'tenantId', 'vendorId', 'month'])
    .expression(leaving)
    .execute();
}

/** A surface's assets for the month that ends at `end`, some at a time. */
export async function* assetsUntil(
  db: WorkspaceDb,
  { tenantId, vendorId }: Surface,
  end: number,
): AsyncIterable<ReportedAsset[]> {
  const former = db
    .selectFrom('formerAssets')
    .where((where) => where.and({ tenantId, vendorId }))
    .where('month', '>', end);
  const formerKeys = await former.select('key').distinct().execute();
  for (const some of chunksOf(formerKeys, ASSETS_AT_ONCE)) {
    throwIfCancelled();
    // SQLite takes the other columns from the row that has the least month.
    yield await former
      .select(({ fn }) => [...COLUMNS, 'firstSeen', 'findings', fn.min('month').as('month')])
      .where(
        oneOf(
          'key',
          some.map(({ key }) => key),
        ),
      )
      .groupBy('key')
      .execute();
  }

  const ids = await db
    .selectFrom('surfaceAssets')
    .select('id')
    .where((where) => where.and({ tenantId, vendorId }))
    .$if(formerKeys.length > 0, (query) => query.where('key', 'not in', former.select('key')))
    .orderBy('id')
    .execute();
  for (const some of chunksOf(ids, ASSETS_AT_ONCE)) {
    throwIfCancelled();
    yield await selectAssets(db, end)
      .where(
        oneOf(
          'id',
          some.map(({ id }) => id),
        ),
      )
      .execute();
  }
}
