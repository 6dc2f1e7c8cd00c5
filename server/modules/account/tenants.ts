import type { OneTimeLink, Tenant } from '#contract/routes/workspace/members.ts';
import { QUOTA_NAMES, QUOTA_SCOPES } from '#contract/terms/quotas.ts';
import { toIsoTime } from '#contract/time.ts';
import { loadCounts, loadLimits, setLimit } from '#server/modules/quotas/quotas.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import {
  allTenants,
  getTenant,
  selectTenants,
  updateTenant,
} from '#server/platform/auth/tenants.ts';
import { ensureTenant, usersOf } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { createLink } from './links.ts';
import { EVERY_USE } from './quota-uses.ts';

// What the operator does to a tenant goes into that tenant's audit log, where its admins see it.

export async function listTenants(db: WorkspaceDb): Promise<Tenant[]> {
  const tenants: Tenant[] = [];
  for (const row of await allTenants(db)) {
    tenants.push({
      ...row,
      members: (await usersOf(db, row.id)).filter(({ active }) => active).length,
      createdAt: toIsoTime(row.createdAt),
      counts: (await loadCounts(db, { tenantId: row.id, userId: null }, EVERY_USE)).organization,
      limits: await loadLimits(db, row.id),
    });
  }
  return tenants;
}

async function checkNameIsFree(db: WorkspaceDb, name: string, ownId?: number): Promise<void> {
  const holder = await selectTenants(db).where('name', '=', name).executeTakeFirst();
  if (holder && holder.id !== ownId) throw conflict(`There is already a tenant "${name}".`, 'name');
}

export function createTenant(
  { workspace, config }: Services,
  { username }: Caller,
  { name, email }: Parsed<'POST /api/v1/tenants'>,
): Promise<OneTimeLink & { id: number }> {
  return workspace.transaction().execute(async (db) => {
    await checkNameIsFree(db, name);
    const actor = { tenantId: await ensureTenant(db, name), username };
    await audit(db, actor, { action: 'tenant.create', target: name });
    const link = await createLink(db, config.baseUrl, actor, { email, role: 'admin' });
    return { ...link, id: actor.tenantId };
  });
}

export function inviteAdmin(
  { workspace, config }: Services,
  { username }: Caller,
  { id, email }: Parsed<'POST /api/v1/tenants/:id/invitations'>,
): Promise<OneTimeLink> {
  return workspace.transaction().execute(async (db) => {
    await getTenant(db, id);
    return createLink(db, config.baseUrl, { tenantId: id, username }, { email, role: 'admin' });
  });
}

export function changeTenant(
  workspace: WorkspaceDb,
  { username }: Caller,
  { id: tenantId, name, ...given }: Parsed<'POST /api/v1/tenants/:id'>,
): Promise<void> {
  const actor = { tenantId, username };
  return workspace.transaction().execute(async (db) => {
    const { name: target } = await getTenant(db, tenantId);
    if (name && name !== target) {
      await checkNameIsFree(db, name, tenantId);
      await updateTenant(db, tenantId, { name });
      await audit(db, actor, { action: 'tenant.rename', target, detail: name });
    }
    const before = await loadLimits(db, tenantId);
    for (const scope of QUOTA_SCOPES) {
      for (const quota of QUOTA_NAMES) {
        const value = given[scope][quota];
        if (value === undefined || value === before[scope][quota]) continue;
        await setLimit(db, { tenantId, scope, name: quota, value });
        const detail = `${scope} ${quota}: ${value}`;
        await audit(db, actor, { action: 'tenant.set-quota', target, detail });
      }
    }
  });
}
