import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { SourceId } from './catalogue.ts';

/** How far a feed or a watched folder has been read. */
export type Marks = Map<string, string>;

export async function loadMarks(db: WorkspaceDb, { tenantId, name }: SourceId): Promise<Marks> {
  const row = await db
    .selectFrom('liveMarks')
    .select('marks')
    .where((where) => where.and({ tenantId, name }))
    .executeTakeFirst();
  return new Map(JSON.parse(row?.marks ?? '[]'));
}

export async function saveMarks(db: WorkspaceDb, id: SourceId, marks: Marks): Promise<void> {
  const row = { tenantId: id.tenantId, name: id.name, marks: JSON.stringify([...marks]) };
  await db.replaceInto('liveMarks').values(row).execute();
}

/** Makes the next run fetch everything. */
export async function forgetMarks(db: WorkspaceDb, { tenantId, name }: SourceId): Promise<void> {
  const id = { tenantId, name };
  await db
    .deleteFrom('liveMarks')
    .where((where) => where.and(id))
    .execute();
  await db
    .updateTable('liveSources')
    .set({ lastSuccessAt: null, lastResult: null })
    .where((where) => where.and(id))
    .execute();
}
