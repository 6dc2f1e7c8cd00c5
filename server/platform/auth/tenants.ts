import type { Selectable, Updateable } from 'kysely';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';

export type Tenant = Selectable<WorkspaceTables['tenants']>;

/** Every tenant, to narrow further or to join as a subquery. */
export function selectTenants(db: WorkspaceDb) {
  return db.selectFrom('tenants').selectAll();
}

export function allTenants(db: WorkspaceDb): Promise<Tenant[]> {
  return selectTenants(db).orderBy('name').execute();
}

export async function getTenant(db: WorkspaceDb, id: number): Promise<Tenant> {
  const tenant = await selectTenants(db).where('id', '=', id).executeTakeFirst();
  if (!tenant) throw notFound(`Organization ${id}`);
  return tenant;
}

export async function updateTenant(
  db: WorkspaceDb,
  id: number,
  change: Updateable<WorkspaceTables['tenants']>,
): Promise<void> {
  await db.updateTable('tenants').set(change).where('id', '=', id).execute();
}
