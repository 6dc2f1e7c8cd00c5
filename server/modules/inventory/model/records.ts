import { setImmediate } from 'node:timers/promises';
import type { AssetDetails } from '#contract/routes/attack-surface/asset-record.ts';
import type { AssetRecord, FullAssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import { ASSET_TYPE_LABELS } from '#contract/terms/inventory.ts';
import type { LabelKind } from '#contract/terms/labels.ts';
import { toPlainTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { explain } from '#server/modules/inventory/discovery/plan.ts';
import { RULES } from '#server/modules/inventory/discovery/rules.ts';
import { chainTo } from '#server/modules/inventory/lineage.ts';
import type { Asset } from '#server/modules/inventory/tables.ts';
import { type LabelRecord, toLabelRecord } from '#server/modules/workspace/label-records.ts';
import { type Label, labelsWithIds } from '#server/modules/workspace/labels.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { openView } from '#server/store/sources/view.ts';
import { DATA_SETS, readDataSet } from './data-sets.ts';
import { basicDetails, periodOf, readDetails } from './details.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** Adds what a higher module knows of an asset to the asset's details. */
    describeAsset?(services: Services, asset: Asset, details: AssetDetails): Promise<void>;
  }
}

const MOST_HISTORY = 500;
const LABEL_PROPERTIES = new Set(['tag', 'brand', 'organization']);

/** As existing clients know them. */
const LABELS = {
  ...ASSET_TYPE_LABELS,
  IP_ADDRESS: 'IP Address',
  IP_BLOCK: 'IP Block',
  AS: 'ASN',
  SSL_CERT: 'SSL Cert',
  Expired: 'Expired',
  Expires30: 'Expires in 30 days',
  Expires60: 'Expires in 60 days',
  Expires90: 'Expires in 90 days',
  ExpiresAfter90: 'Expires in > 90 days',
};

function toContact(text: string | null): AssetRecord['primaryContact'] {
  if (!text) return null;
  const unknown = { contactID: 0, firstName: null, lastName: null, fullName: null, userId: null };
  return { ...unknown, id: text, name: text, email: text.includes('@') ? text : null };
}

export function toRecord(asset: Asset, labels: readonly Label[] = []): AssetRecord {
  const { id, uuid, name, type, state, priority, createdAt, updatedAt } = asset;
  const ofKind = (kind: LabelKind): LabelRecord[] =>
    labels.filter((label) => label.kind === kind).map(toLabelRecord);
  return {
    id,
    uuid,
    name,
    type,
    state,
    priority,
    createdAt,
    updatedAt,
    ...periodOf(asset),
    seen: asset.lastSeen !== null,
    label: name,
    description: asset.description || name,
    removedState: asset.removedState ?? undefined,
    confidence: asset.decided && state === 'CONFIRMED' ? 'ABSOLUTE' : RULES[asset.rule].confidence,
    reason: explain(asset),
    autoConfirmed: state === 'CONFIRMED' && !asset.decided && asset.rule !== 'seed',
    decided: asset.decided === 1,
    keystone: asset.rule === 'seed',
    wildcard: name.startsWith('*.'),
    internal: asset.internal === 1,
    enterprise: asset.enterprise === 1,
    hostExcluded: false,
    vendor: asset.vendorId,
    ports: JSON.parse(asset.ports),
    components: JSON.parse(asset.components),
    tags: ofKind('tag'),
    brands: ofKind('brand'),
    organizations: ofKind('organization'),
    primaryContact: toContact(asset.primaryContact),
    secondaryContact: toContact(asset.secondaryContact),
    externalID: asset.externalID ?? undefined,
    externalMetadata: asset.externalMetadata ?? undefined,
    note: asset.note ?? undefined,
    asset: basicDetails(asset),
  };
}

async function labelsOf(db: WorkspaceDb, assets: readonly Asset[]): Promise<Map<number, Label[]>> {
  const ids = assets.map(({ id }) => id);
  const rows = await db
    .selectFrom('assetLabels')
    .selectAll()
    .where(oneOf('assetId', ids))
    .execute();
  const carriers = groupBy(rows, ({ labelId }) => labelId);

  const byAsset = new Map(ids.map((id): [number, Label[]] => [id, []]));
  for (const label of await labelsWithIds(db, [...carriers.keys()])) {
    for (const { assetId } of carriers.get(label.id) ?? []) byAsset.get(assetId)?.push(label);
  }
  return byAsset;
}

export async function briefRecords(
  db: WorkspaceDb,
  assets: readonly Asset[],
): Promise<AssetRecord[]> {
  const labels = await labelsOf(db, assets);
  return assets.map((asset) => toRecord(asset, labels.get(asset.id)));
}

export async function detailedRecords(
  services: Services,
  tenantId: number,
  assets: readonly Asset[],
  recentOnly: boolean,
): Promise<AssetRecord[]> {
  const view = { ...(await openView(services, tenantId)), reference: services.reference };
  const labels = await labelsOf(services.workspace, assets);
  const records: AssetRecord[] = [];
  for (const asset of assets) {
    const details = await readDetails(view, asset, recentOnly);
    for (const module of services.modules) await module.describeAsset?.(services, asset, details);
    records.push({ ...toRecord(asset, labels.get(asset.id)), asset: details });
    // A page may hold a thousand, and other requests should not wait for them all.
    await setImmediate();
  }
  return records;
}

async function historyOf(db: WorkspaceDb, { id }: Asset): Promise<FullAssetRecord['history']> {
  const events = await db
    .selectFrom('assetEvents')
    .selectAll()
    .where('assetId', '=', id)
    .orderBy('id', 'desc')
    .limit(MOST_HISTORY)
    .execute();
  return events.map(({ changedBy, property, at, ...event }) => {
    const [before, after] = [event.oldValue ?? undefined, event.newValue ?? undefined];
    const change = LABEL_PROPERTIES.has(property)
      ? { removed: before, added: after }
      : { oldValue: before, newValue: after };
    return { changedBy, property, updatedAt: at, reason: event.reason ?? undefined, ...change };
  });
}

async function runOf(db: WorkspaceDb, { runId }: Asset): Promise<FullAssetRecord['discoveryRun']> {
  const run = await db
    .selectFrom('discoveryRuns')
    .selectAll()
    .where('id', '=', runId)
    .executeTakeFirst();
  if (!run) return undefined;
  const fullName = `${toPlainTime(run.at)} UTC - ${run.full ? 'From the seeds' : 'From new data'}`;
  return {
    discoveryRunID: run.id,
    workspaceID: run.tenantId,
    runType: 'AUTOMATIC',
    userID: 0,
    runDate: run.at,
    assetType: null,
    fullName,
  };
}

export async function fullRecord(
  services: Services,
  asset: Asset,
  asked: { size: number; recent: boolean },
): Promise<FullAssetRecord> {
  const db = services.workspace;
  const view = await openView(services, asset.tenantId);
  const [record = toRecord(asset)] = await detailedRecords(
    services,
    asset.tenantId,
    [asset],
    asked.recent,
  );
  const data: FullAssetRecord['data'] = {};
  for (const set of DATA_SETS) {
    data[set] = await readDataSet(view, asset, set, { ...asked, page: 0 });
  }
  const ancestors = (await chainTo(db, asset)).slice(0, -1);
  return {
    ...record,
    data,
    history: await historyOf(db, asset),
    auditTrail: ancestors.map((link) => ({
      name: link.name,
      type: link.type,
      uuid: link.uuid,
      description: explain(link),
    })),
    discoveryRun: await runOf(db, asset),
    _meta: { labels: LABELS },
  };
}
