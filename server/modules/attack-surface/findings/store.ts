import { groupBy } from '#server/lib/group-by.ts';
import type {
  FindingFacts,
  FindingRow,
  GroupRow,
  RaiseReason,
  SurfaceAsset,
  TriageRow,
} from '#server/modules/attack-surface/tables.ts';
import { insertRows } from '#server/modules/attack-surface/write-rows.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { undoingSince } from '#server/store/undo/under-way.ts';
import { withFormerPlace } from './former-places.ts';
import { groupsOf } from './groups.ts';
import { assetsBehindPolicy, rankOf, takePolicies } from './policy.ts';
import { unshelveFindings } from './shelf.ts';
import { hasLapsed, nextState, raiseReason } from './status.ts';

/** Without `facts`, the asset keeps its findings and only their triage is applied anew. */
export interface AssetFindings {
  asset: SurfaceAsset;
  facts?: FindingFacts[];
}

const ASSETS_A_TRANSACTION = 100;

type NewRow = Omit<FindingRow, 'id'>;

/** Returns a way to find the triage of any finding of these assets, which are all one tenant's. */
export async function readTriage(
  db: WorkspaceDb,
  assets: readonly Pick<SurfaceAsset, 'tenantId' | 'name'>[],
): Promise<
  (asset: Pick<SurfaceAsset, 'vendorId' | 'name'>, subject: string) => TriageRow | undefined
> {
  const rows = await db
    .selectFrom('triage')
    .selectAll()
    .where('tenantId', '=', assets[0]?.tenantId ?? 0)
    .where(
      oneOf(
        'asset',
        assets.map(({ name }) => name),
      ),
    )
    .execute();
  const byId = new Map(rows.map((row) => [`${row.vendorId} ${row.asset} ${row.subject}`, row]));
  return ({ vendorId, name }, subject) => byId.get(`${vendorId} ${name} ${subject}`);
}

function differs(row: NewRow, earlier: FindingRow): boolean {
  return (Object.keys(row) as (keyof NewRow)[]).some((field) => row[field] !== earlier[field]);
}

/** Brings the findings of some assets of one tenant up to date. Call it inside a transaction. */
export async function storeFindings(
  db: WorkspaceDb,
  assets: readonly AssetFindings[],
  now: number,
): Promise<void> {
  const ofAssets = oneOf(
    'assetId',
    assets.map(({ asset }) => asset.id),
  );
  const stored = await db.selectFrom('findings').selectAll().where(ofAssets).execute();
  const storedByAsset = groupBy(stored, ({ assetId }) => assetId);
  const triageOf = await readTriage(
    db,
    assets.map(({ asset }) => asset),
  );
  const shelvedOf = await unshelveFindings(
    db,
    assets.flatMap(({ asset, facts }) => (facts ? asset : [])),
  );

  const policyOf = await takePolicies(
    db,
    assets.map(({ asset }) => asset),
  );

  const undoneFrom = await undoingSince(db);
  const added: NewRow[] = [];
  const changed: FindingRow[] = [];
  const gone = new Set(stored.map(({ id }) => id));
  const groups: GroupRow[] = [];
  const raised: { assetId: number; subject: string; reason: RaiseReason; at: number }[] = [];

  for (const { asset, facts } of assets) {
    const { id: assetId, tenantId, vendorId } = asset;
    const policy = policyOf(asset);
    const before = new Map(storedByAsset.get(assetId)?.map((row) => [row.subject, row]));
    const rows = (facts ?? [...before.values()]).map((each) => {
      const { subject } = each;
      const current = before.get(subject);
      const earlier = current ?? shelvedOf(asset, each);
      const triage = triageOf(asset, subject);
      const state = nextState(each, triage, earlier, now, undoneFrom);
      // New due periods do not make a past fix late, or on time.
      const wasMended = state.closedAt !== null && current?.priority === each.priority;
      const row = Object.assign({ assetId, tenantId, vendorId }, each, state, {
        owner: state.owner ?? policy.owner,
        rank: rankOf(each, policy),
        daysToFix: wasMended ? current.daysToFix : policy.daysToFix[each.priority],
        formerPlaces: null as string | null,
      });
      if (current) row.formerPlaces = withFormerPlace(current, row, policy.countedSince, now);
      const isBack = state.status === 'open' && hasLapsed(triage, earlier, now);
      const reason = isBack ? 'reopened' : raiseReason(each, state.status, earlier);
      const isNews = reason && !(undoneFrom && earlier);
      if (isNews && row.priority === 'high') raised.push({ assetId, subject, reason, at: now });

      if (!current) added.push(row);
      else gone.delete(current.id);
      if (current && differs(row, current)) changed.push({ ...current, ...row });
      return row;
    });
    groups.push(...groupsOf({ ...asset, owner: policy.owner }, rows));
  }

  await db
    .deleteFrom('findings')
    .where(oneOf('id', [...gone]))
    .execute();
  await insertRows(db, 'findings', changed, 'insert or replace');
  await insertRows(db, 'findings', added);
  await db.deleteFrom('findingGroups').where(ofAssets).execute();
  await insertRows(db, 'findingGroups', groups);
  await insertRows(db, 'raisedFindings', raised);
}

/** Stores the findings of these assets anew, under today's decisions. Call it in a transaction. */
export async function applyDecisions(db: WorkspaceDb, assetIds: number[]): Promise<void> {
  const assets = await db
    .selectFrom('surfaceAssets')
    .selectAll()
    .where(oneOf('id', assetIds))
    .execute();
  await storeFindings(
    db,
    assets.map((asset) => ({ asset })),
    Date.now(),
  );
}

/** Follows changes of criticality, labels, owner rules and due periods, for at most so many assets. */
export async function applyPolicies(
  workspace: WorkspaceDb,
  tenantId: number,
  most = Infinity,
): Promise<void> {
  const behind = (await assetsBehindPolicy(workspace, tenantId)).slice(0, most);
  for (const ids of chunksOf(behind, ASSETS_A_TRANSACTION)) {
    await workspace.transaction().execute((db) => applyDecisions(db, ids));
  }
}
