import { sql } from 'kysely';
import { DAY_MS } from '#contract/time.ts';
import type {
  EarlierFinding,
  FindingFacts,
  SurfaceAsset,
} from '#server/modules/attack-surface/tables.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

// An asset that stops counting loses its findings. Their dates are kept here, so that an asset
// that counts again gets no new due dates and repeats no alerts.

const KEPT_DAYS = 400;
const STATE = sql`subject, status, priority, exploited, lastSeen,
  raisedAt, closedAt, formerDates, fixedAt, pastFixes`;

/** A name's addresses inherit its evidence while it is away, so they get its dates too. */
export async function shelveFindings(
  db: WorkspaceDb,
  assetIds: number[],
  now: number,
): Promise<void> {
  await db
    .deleteFrom('shelvedFindings')
    .where('shelvedAt', '<', now - KEPT_DAYS * DAY_MS)
    .execute();
  await sql`
    insert or replace into shelvedFindings (tenantId, vendorId, key, shelvedAt, ${STATE})
    select tenantId, vendorId, key, ${now}, ${STATE}
    from (
      select id as assetId, key from surfaceAssets where ${oneOf('id', assetIds)}
      union
      select assetId, key from surfaceLinks where owns = 1 and ${oneOf('assetId', assetIds)}
    ) cross join findings using (assetId)`.execute(db);
}

/** Takes what is kept for these assets of one tenant off the shelf. */
export async function unshelveFindings(
  db: WorkspaceDb,
  assets: readonly SurfaceAsset[],
): Promise<(asset: SurfaceAsset, facts: FindingFacts) => EarlierFinding | undefined> {
  const places = JSON.stringify(assets.map(({ vendorId, key }) => `${vendorId} ${key}`));
  const rows = await db
    .deleteFrom('shelvedFindings')
    .where('tenantId', '=', assets[0]?.tenantId ?? 0)
    .where(
      oneOf(
        'key',
        assets.map(({ key }) => key),
      ),
    )
    .where(sql`vendorId || ' ' || key`, 'in', sql`(select value from json_each(${places}))`)
    .returningAll()
    .execute();
  const byId = new Map(rows.map((row) => [`${row.vendorId} ${row.key} ${row.subject}`, row]));

  return ({ vendorId, key }, { subject, firstSeen }) => {
    const shelved = rows.length > 0 ? byId.get(`${vendorId} ${key} ${subject}`) : undefined;
    // One that shares no evidence with the shelved finding is new.
    return shelved && firstSeen <= shelved.lastSeen ? shelved : undefined;
  };
}
