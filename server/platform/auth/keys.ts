import type { WorkspaceDb } from '#server/platform/db/tables.ts';

/** A tenant's keys without their hashes, newest first. */
export function selectKeys(db: WorkspaceDb, tenantId: number) {
  return db
    .selectFrom('apiKeys')
    .select(['id', 'userId', 'sourceId', 'name', 'createdAt', 'lastUsedAt'])
    .where('tenantId', '=', tenantId)
    .orderBy('id', 'desc');
}

export async function deleteKey(db: WorkspaceDb, id: number): Promise<void> {
  await db.deleteFrom('apiKeys').where('id', '=', id).execute();
}
