import { type Label, type LabelUse, listLabels } from '#server/modules/workspace/labels.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

/** The labels that assets can carry. EVENT tags are for alerts. */
export async function assetLabels(db: WorkspaceDb, tenantId: number): Promise<Label[]> {
  return (await listLabels(db, tenantId)).filter(({ type }) => type !== 'EVENT');
}

export async function labelUses(db: WorkspaceDb, labelIds: readonly number[]): Promise<LabelUse[]> {
  const uses = await db
    .selectFrom('assetLabels')
    .select(({ fn }) => ['labelId', fn.countAll<number>().as('count')])
    .where(oneOf('labelId', labelIds))
    .groupBy('labelId')
    .execute();
  return uses.map((use) => ({ ...use, noun: 'asset' }));
}
