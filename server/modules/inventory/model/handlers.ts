import type { Output } from '#contract/routes.ts';
import type { inventoryRoutes } from '#contract/routes/attack-surface/inventory.ts';
import { ASSET_TYPE_LABELS, ASSET_TYPES, type AssetType } from '#contract/terms/inventory.ts';
import type { LabelKind } from '#contract/terms/labels.ts';
import { connectedTo } from '#server/modules/inventory/connections.ts';
import { idOf, readAsset, readGivenAsset } from '#server/modules/inventory/identity.ts';
import { openScope } from '#server/modules/inventory/inventories.ts';
import { assetLabels } from '#server/modules/inventory/labels.ts';
import { storedAssets } from '#server/modules/inventory/stored-assets.ts';
import type { Asset } from '#server/modules/inventory/tables.ts';
import { type LabelRecord, toLabelRecord } from '#server/modules/workspace/label-records.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { notFound } from '#server/platform/errors.ts';
import type { Call, Handlers } from '#server/platform/module.ts';
import { keyText } from '#server/records/keys.ts';
import { openView } from '#server/store/sources/view.ts';
import { readDataSet } from './data-sets.ts';
import { briefRecords, detailedRecords, fullRecord } from './records.ts';
import { toPage } from './wire.ts';

type Connected = Output<'GET /v1/globalinventory/assets/:type/connected'>;

async function namedAsset({
  services,
  caller,
  input,
}: Call<{ type: AssetType; name: string; vendor?: number }>): Promise<Asset> {
  const db = services.workspace;
  const wanted = readAsset(input.name, input.type);
  const asset = (await storedAssets(db, await openScope(db, caller, input.vendor), [wanted])).get(
    idOf(wanted),
  );
  if (!asset) throw notFound(`${ASSET_TYPE_LABELS[input.type]} ${keyText(wanted.key)}`);
  return asset;
}

function listLabels(kind: LabelKind): (call: Call<unknown>) => Promise<LabelRecord[]> {
  return async ({ services, caller }) =>
    (await assetLabels(services.workspace, caller.tenantId))
      .filter((label) => label.kind === kind)
      .map(toLabelRecord);
}

export const modelHandlers = {
  async 'GET /v1/globalinventory/assets/id/:uuid'({ services, caller, input }) {
    const asset = await services.workspace
      .selectFrom('assets')
      .selectAll()
      .where((where) => where.and({ tenantId: caller.tenantId, uuid: input.uuid.toLowerCase() }))
      .executeTakeFirst();
    if (!asset) throw notFound('The asset');
    return fullRecord(services, asset, input);
  },

  'GET /v1/globalinventory/assets/:type': async (call) =>
    fullRecord(call.services, await namedAsset(call), call.input),

  async 'GET /v1/globalinventory/assets/:type/:set'(call) {
    const { services, caller, input } = call;
    return readDataSet(
      await openView(services, caller.tenantId),
      await namedAsset(call),
      input.set,
      input,
    );
  },

  async 'GET /v1/globalinventory/assets/:type/connected'(call) {
    const { services, caller, input } = call;
    const db = services.workspace;
    const isConnected = await connectedTo(
      await openView(services, caller.tenantId),
      await namedAsset(call),
    );
    const connected = db.selectFrom('assets').select(['id', 'type']).where(isConnected);
    const all = await connected.orderBy('key').execute();
    const pages: Partial<Connected> = {};
    for (const type of ASSET_TYPES) {
      const ids = all.filter((asset) => asset.type === type).map(({ id }) => id);
      const shown = ids.slice(input.page * input.size, (input.page + 1) * input.size);
      const assets = await db
        .selectFrom('assets')
        .selectAll()
        .where(oneOf('id', shown))
        .orderBy('key')
        .execute();
      // Clients read this one list under its singular name here.
      const records = (await briefRecords(db, assets)).map((record) => ({
        ...record,
        organization: record.organizations,
      }));
      pages[type] = { ...toPage(records, ids.length, input), mark: null, facets: [] };
    }
    return pages as Connected;
  },

  async 'POST /v1/globalinventory/assets/bulk'({ services, caller, input }) {
    const db = services.workspace;
    const wanted = input.assets.map(readGivenAsset);
    const stored = await storedAssets(db, await openScope(db, caller, input.vendor), wanted);
    const assets = wanted.flatMap((asset) => stored.get(idOf(asset)) ?? []);
    return detailedRecords(services, caller.tenantId, assets, input.recent);
  },

  'GET /v1/globalinventory/tags': listLabels('tag'),
  'GET /v1/globalinventory/brands': listLabels('brand'),
  'GET /v1/globalinventory/organizations': listLabels('organization'),
} satisfies Partial<Handlers<typeof inventoryRoutes>>;
