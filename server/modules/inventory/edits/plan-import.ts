import { type AssetState, STATE_LABELS } from '#contract/terms/inventory.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { type Identity, idOf } from '#server/modules/inventory/identity.ts';
import type { Rejected } from '#server/modules/inventory/rejections.ts';
import { storedAssets } from '#server/modules/inventory/stored-assets.ts';
import type { Asset, InventoryRef } from '#server/modules/inventory/tables.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { AssetEntry } from './asset-file.ts';
import type { Edit } from './properties.ts';

interface ImportPlan {
  /** Assets that get the same edit. */
  groups: { edit: Edit; assets: Identity[] }[];
  rejected: Rejected[];
}

/** The part of an edit that would change the asset. Writing the rest would pin its state. */
function differenceOf({ columns, labels }: Edit, asset: Asset, carried: number[]): Edit {
  const changed = Object.entries(columns).filter(
    ([name, value]) => asset[name as keyof typeof columns] !== value,
  );
  return {
    columns: Object.fromEntries(changed),
    labels: labels.filter((edit) => edit.labels.some(({ id }) => !carried.includes(id))),
  };
}

function givesState({ edit: { columns } }: AssetEntry): boolean {
  return Boolean(columns.state ?? columns.removedState);
}

/**
 * A sheet changes only what it says, and `state` is for the assets that are new. A bare list also
 * gives that state to those that nobody has decided on, as that is all that a list can mean.
 */
export async function planImport(
  db: WorkspaceDb,
  scope: InventoryRef,
  entries: readonly AssetEntry[],
  state: AssetState,
): Promise<ImportPlan> {
  const stored = await storedAssets(
    db,
    scope,
    entries.map(({ asset }) => asset),
  );
  const ids = [...stored.values()].map(({ id }) => id);
  const carried = await db
    .selectFrom('assetLabels')
    .selectAll()
    .where(oneOf('assetId', ids))
    .execute();
  const labelsOf = groupBy(carried, ({ assetId }) => assetId);
  const groups = new Map<string, ImportPlan['groups'][number]>();
  const rejected: Rejected[] = [];
  const stated = new Set(entries.filter(givesState).map(({ asset }) => idOf(asset)));

  function editFor(entry: AssetEntry): Edit {
    const { position, asset, edit, isBare } = entry;
    const known = stored.get(idOf(asset));
    const withState = { ...edit, columns: { state, ...edit.columns } };
    // Another row about the same asset may give its state.
    if (!known) return stated.has(idOf(asset)) && !givesState(entry) ? edit : withState;
    if (isBare && !known.decided && !known.removedState) return withState;
    const status = known.removedState ?? known.state;
    if (isBare && status !== state) {
      const message = `${known.name} stays “${STATE_LABELS[status]}”, as decided before. Edit the asset to change that.`;
      rejected.push({ position, message });
    }
    return differenceOf(edit, known, labelsOf.get(known.id)?.map(({ labelId }) => labelId) ?? []);
  }

  for (const entry of entries) {
    const edit = editFor(entry);
    if (Object.keys(edit.columns).length + edit.labels.length === 0) continue;
    const key = JSON.stringify(edit);
    const group = groups.get(key) ?? { edit, assets: [] };
    groups.set(key, group);
    group.assets.push(entry.asset);
  }
  return { groups: [...groups.values()], rejected };
}
