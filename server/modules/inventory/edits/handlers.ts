import type { inventoryRoutes } from '#contract/routes/attack-surface/inventory.ts';
import type { AssetType } from '#contract/terms/inventory.ts';
import { connectedTo } from '#server/modules/inventory/connections.ts';
import {
  type Identity,
  idOf,
  readGivenAsset,
  requireOwnable,
} from '#server/modules/inventory/identity.ts';
import { openScope } from '#server/modules/inventory/inventories.ts';
import { assetLabels } from '#server/modules/inventory/labels.ts';
import { readEach, type Rejected } from '#server/modules/inventory/rejections.ts';
import { listedBy, readQuery } from '#server/modules/inventory/search/filters.ts';
import { storedAssets } from '#server/modules/inventory/stored-assets.ts';
import type { InventoryRef } from '#server/modules/inventory/tables.ts';
import { MAX_TABLE_BYTES, readTable } from '#server/modules/inventory/uploaded-table.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { AppError, checkUnchanged, invalid, notFound } from '#server/platform/errors.ts';
import { readBody } from '#server/platform/http/read-input.ts';
import type { Handlers, Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { keyText } from '#server/records/keys.ts';
import { openView } from '#server/store/sources/view.ts';
import { ASSET_LAYOUT, readAssetRows } from './asset-file.ts';
import { Editor } from './editor.ts';
import { planImport } from './plan-import.ts';
import { readEdit } from './properties.ts';
import { describeRejected, findTask, listTasks, recordTask } from './tasks.ts';

type Update = Parsed<'POST /v1/globalinventory/update'>;

const MOST_CASCADES = 1000;

function readAssets(
  { assets = [], failOnError }: Update,
  check: (asset: Identity) => void,
): { accepted: Identity[]; rejected: Rejected[] } {
  const entries = assets.map((asset, index) => ({ ...asset, position: `assets.${index}` }));
  const read = readEach(entries, (entry) => {
    const asset = readGivenAsset(entry);
    check(asset);
    return asset;
  });
  if (failOnError && read.rejected.length > 0) {
    throw invalid(describeRejected(read.rejected), 'assets');
  }
  return read;
}

async function chooseAssets(
  { workspace: db }: Services,
  scope: InventoryRef,
  input: Update,
): Promise<{ ids: number[]; skipped: Rejected[] }> {
  if (!input.assets) {
    if (!input.query) {
      throw invalid('Give the assets to edit, or a query that finds them.', 'assets');
    }
    const matching = db
      .selectFrom('assets')
      .select('id')
      .where(listedBy(readQuery(scope, input.query)));
    return {
      ids: (await matching.execute()).map(({ id }) => id).sort((a, b) => a - b),
      skipped: [],
    };
  }
  const { accepted, rejected } = readAssets(input, () => {});
  const stored = await storedAssets(db, scope, accepted);
  const entries = accepted.map((asset) => ({ asset, position: asset.type }));
  const found = readEach(entries, ({ asset }) => {
    const id = stored.get(idOf(asset))?.id;
    if (id === undefined) throw notFound(keyText(asset.key));
    return id;
  });
  if (input.failOnError && found.rejected.length > 0) {
    throw new AppError('not_found', describeRejected(found.rejected));
  }
  return { ids: [...new Set(found.accepted)], skipped: [...rejected, ...found.rejected] };
}

async function checkTextsUnchanged(
  { workspace: db }: Services,
  ids: number[],
  previous: Update['previous'],
): Promise<void> {
  if (!previous) return;
  const texts = db.selectFrom('assets').select(['note', 'primaryContact', 'externalID']);
  for (const { note, primaryContact, externalID } of await texts
    .where(oneOf('id', ids))
    .execute()) {
    const current = {
      note: note ?? '',
      primaryContact: primaryContact ?? '',
      externalID: externalID ?? '',
    };
    checkUnchanged('The asset', current, previous);
  }
}

function requireFewEnough(count: number, types: readonly AssetType[]): void {
  if (types.length === 0 || count <= MOST_CASCADES) return;
  throw invalid(
    `An edit reaches the connected assets of at most ${MOST_CASCADES} assets.`,
    'targetAssetTypes',
  );
}

/** The assets of these types that are connected to those given, and not among them. */
async function connectedIds(
  services: Services,
  { tenantId }: InventoryRef,
  ids: number[],
  types: AssetType[],
): Promise<number[]> {
  if (types.length === 0) return [];
  const assets = services.workspace.selectFrom('assets');
  const view = await openView(services, tenantId);
  const connected = new Set<number>();
  for (const asset of await assets.selectAll().where(oneOf('id', ids)).execute()) {
    const found = assets
      .select('id')
      .where(await connectedTo(view, asset))
      .where('type', 'in', types);
    for (const { id } of await found.execute()) connected.add(id);
  }
  for (const id of ids) connected.delete(id);
  return [...connected];
}

export const editHandlers = {
  async 'POST /v1/globalinventory/assets/add'({ services, caller, input }) {
    const db = services.workspace;
    const startedAt = Date.now();
    const scope = await openScope(db, caller, input.vendor);
    const confirmation = input.confirm ? [{ name: 'state', value: 'CONFIRMED' }] : [];
    const edit = readEdit(
      [...confirmation, ...input.properties],
      await assetLabels(db, scope.tenantId),
    );
    const { accepted, rejected } = readAssets(input, requireOwnable);
    requireFewEnough(accepted.length, input.targetAssetTypes);

    const editor = new Editor(db, caller, scope);
    const { ids } = await editor.add(accepted, edit);
    const connected = await connectedIds(services, scope, ids, input.targetAssetTypes);
    await editor.update(connected, edit);
    const updated = ids.length + connected.length;
    return recordTask(db, caller, {
      name: 'GlobalInventoryAddTask',
      startedAt,
      input,
      updated,
      skipped: rejected,
    });
  },

  async 'POST /v1/globalinventory/update'({ services, caller, input }) {
    const db = services.workspace;
    const startedAt = Date.now();
    const scope = await openScope(db, caller, input.vendor);
    if (input.properties.length === 0) {
      throw invalid('Give at least one property to set.', 'properties');
    }
    const edit = readEdit(input.properties, await assetLabels(db, scope.tenantId));
    const { ids, skipped } = await chooseAssets(services, scope, input);
    requireFewEnough(ids.length, input.targetAssetTypes);
    await checkTextsUnchanged(services, ids, input.previous);

    const all = [...ids, ...(await connectedIds(services, scope, ids, input.targetAssetTypes))];
    await new Editor(db, caller, scope).update(all, edit);
    return recordTask(db, caller, {
      name: 'GlobalInventoryUpdateTask',
      startedAt,
      input,
      updated: all.length,
      skipped,
    });
  },

  async 'POST /api/v1/inventory/import'({ services: { workspace: db }, caller, input, exchange }) {
    const scope = await openScope(db, caller, input.vendor);
    const file = { name: input.file, bytes: await readBody(exchange.body, MAX_TABLE_BYTES) };
    const rows = await readTable(file, ASSET_LAYOUT);
    const read = readAssetRows(rows, await assetLabels(db, scope.tenantId));
    const { groups, rejected } = await planImport(db, scope, read.entries, input.state);
    const editor = new Editor(db, caller, scope);
    const outcome = { added: 0, updated: 0, rejected: [...read.rejected, ...rejected] };
    for (const { assets, edit } of groups) {
      const { ids, added } = await editor.add(assets, edit);
      outcome.added += added;
      outcome.updated += ids.length - added;
    }
    return outcome;
  },

  'GET /v1/globalinventory/tasks': ({ services, caller }) =>
    listTasks(services.workspace, caller.tenantId),
  'GET /v1/globalinventory/task/:id': ({ services, caller, input }) =>
    findTask(services.workspace, caller.tenantId, input.id),
  'POST /v1/globalinventory/task/:id/cancel': ({ services, caller, input }) =>
    findTask(services.workspace, caller.tenantId, input.id),
} satisfies Partial<Handlers<typeof inventoryRoutes>>;
