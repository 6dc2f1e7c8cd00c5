import { asWord, isObject } from '#server/lib/json.ts';
import type { LabelRename } from '#server/modules/workspace/labels.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { readOperator } from './operators.ts';

const isSameWord = (given: unknown, word: string): boolean =>
  typeof given === 'string' && given.toLowerCase() === word.toLowerCase();

/** A filter on part of a name is a pattern, not a reference to one label, so it stays as written. */
function renameIn(filter: unknown, renames: readonly LabelRename[]): unknown {
  if (!isObject(filter)) return filter;
  const ofField = renames.filter(({ before }) => isSameWord(asWord(filter.name), before.kind));
  if (ofField.length === 0 || readOperator(filter.operator).test !== 'EQ') return filter;
  const rename = (value: unknown): unknown =>
    ofField.find(({ before }) => isSameWord(value, before.name))?.name ?? value;
  const { value } = filter;
  return { ...filter, value: Array.isArray(value) ? value.map(rename) : rename(value) };
}

/** Saved searches name their tags, brands and organizations, so they follow a rename. */
export async function renameInSavedSearches(
  db: WorkspaceDb,
  tenantId: number,
  renames: readonly LabelRename[],
): Promise<void> {
  const ofAssets = renames.filter(({ before }) => before.type !== 'EVENT');
  const searches = db.selectFrom('savedAssetSearches').select(['id', 'filters']);
  for (const { id, filters: stored } of await searches.where('tenantId', '=', tenantId).execute()) {
    const filters = JSON.stringify(JSON.parse(stored, (_, part) => renameIn(part, ofAssets)));
    if (filters === stored) continue;
    await db.updateTable('savedAssetSearches').set({ filters }).where('id', '=', id).execute();
  }
}
