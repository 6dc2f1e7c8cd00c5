// What people decided for an asset as a whole: how much it matters, whose it is, how long fixes may take.
import { type RawBuilder, sql } from 'kysely';
import { DAYS_TO_FIX, type Priority } from '#contract/terms/findings.ts';
import type { AssetPriority } from '#contract/terms/inventory.ts';
import type { FindingFacts, SurfaceAsset } from '#server/modules/attack-surface/tables.ts';
import {
  criticalityOf,
  labelIdsOf,
  markedKeys,
} from '#server/modules/inventory/approved-assets.ts';
import { labelField } from '#server/modules/workspace/labels.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

export interface Policy {
  criticality: AssetPriority;
  /** By a rule. An owner assigned by hand comes first. */
  owner: string | null;
  daysToFix: Record<Priority, number>;
}

/** In points of the priority score. They order the findings of one priority, and never cross two. */
const CRITICALITY_POINTS: Record<AssetPriority, number> = {
  HIGH: 20,
  MEDIUM: 10,
  NONE: 0,
  LOW: -10,
};
/** More than the distance between any two priorities. */
export const REACHED_POINTS = 10_000;

export function rankOf({ urgency, reach }: FindingFacts, { criticality }: Policy): number {
  return urgency + CRITICALITY_POINTS[criticality] + (reach ? REACHED_POINTS : 0);
}

export async function duePeriodsOf(
  db: WorkspaceDb,
  tenantId: number,
): Promise<Record<Priority, number>> {
  const chosen = db.selectFrom('duePeriods').where('tenantId', '=', tenantId);
  return (await chosen.select(['high', 'medium', 'low']).executeTakeFirst()) ?? DAYS_TO_FIX;
}

/** The policy that holds now for a row of `surfaceAssets`, as JSON. */
function currentPolicy(daysToFix: Policy['daysToFix']): RawBuilder<string> {
  // A tag says more about an asset than its brand, so tags come first.
  const owner = sql`(select owner from ownerRules
    where ownerRules.tenantId = surfaceAssets.tenantId and labelId in ${labelIdsOf('surfaceAssets')}
    order by ${labelField('kind', 'labelId')} desc, id limit 1)`;
  return sql`json_object(
    'criticality', ${criticalityOf('surfaceAssets')},
    'owner', ${owner},
    'daysToFix', json(${JSON.stringify(daysToFix)}))`;
}

/** The current policy of each of these assets of one tenant, which is noted as applied. */
export async function takePolicies(
  db: WorkspaceDb,
  assets: readonly SurfaceAsset[],
): Promise<(asset: SurfaceAsset) => Policy & { countedSince: number }> {
  const daysToFix = await duePeriodsOf(db, assets[0]?.tenantId ?? 0);
  const rows = await db
    .updateTable('surfaceAssets')
    .set({ policy: currentPolicy(daysToFix) })
    .where(
      oneOf(
        'id',
        assets.map(({ id }) => id),
      ),
    )
    .returning(['id', 'policy', 'countedSince'])
    .execute();
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ({ id }) => {
    const { policy, countedSince } = byId.get(id) as (typeof rows)[number];
    return Object.assign(JSON.parse(policy as string) as Policy, { countedSince });
  };
}

/** The ids of the assets whose findings were last stored under another policy. */
export async function assetsBehindPolicy(db: WorkspaceDb, tenantId: number): Promise<number[]> {
  const daysToFix = await duePeriodsOf(db, tenantId);
  // Most assets have no criticality and no owner rule, and theirs need not be worked out.
  const usual: Policy = { criticality: 'NONE', owner: null, daysToFix };
  const ruled = db.selectFrom('ownerRules').select('labelId').where('tenantId', '=', tenantId);
  const policy = sql<string>`iif(key in ${markedKeys(tenantId, ruled)},
    ${currentPolicy(daysToFix)}, ${JSON.stringify(usual)})`;

  const rows = await db
    .selectFrom('surfaceAssets')
    .select('id')
    .where(sql`+tenantId`, '=', tenantId)
    .where('policy', 'is not', policy)
    .execute();
  return rows.map(({ id }) => id);
}
