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

/** Loads the marks for a run, and leaves a row by which `saveMarks` sees that they still stand. */
export async function claimMarks(db: WorkspaceDb, id: SourceId): Promise<Marks> {
  await db
    .insertInto('liveMarks')
    .values({ tenantId: id.tenantId, name: id.name, marks: '[]' })
    .onConflict((existing) => existing.doNothing())
    .execute();
  return loadMarks(db, id);
}

/**
 * Returns false if they were forgotten during the run. The source's data or its address has then
 * changed, and an ETag that outlived its data would stop that data from being fetched again.
 */
export async function saveMarks(db: WorkspaceDb, id: SourceId, marks: Marks): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('liveMarks')
    .set({ marks: JSON.stringify([...marks]) })
    .where((where) => where.and({ tenantId: id.tenantId, name: id.name }))
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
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

/** Makes a feed fetch everything, and at once. */
export async function refetchFeed(db: WorkspaceDb, id: SourceId): Promise<void> {
  await forgetMarks(db, id);
  await db
    .updateTable('liveSources')
    .set({ nextRunAt: null })
    .where((where) => where.and(id))
    .execute();
}
