import type { Member, OneTimeLink } from '#contract/routes/workspace/members.ts';
import { unlinkAccount } from '#server/modules/account/sign-in/identity-links.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { endSessionsOf } from '#server/platform/auth/credentials.ts';
import { updateUser, usersOf } from '#server/platform/auth/users.ts';
import { bit } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, forbidden, notFound } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { createLink } from './links.ts';

export async function listMembers(db: WorkspaceDb, tenantId: number): Promise<Member[]> {
  return (await usersOf(db, tenantId)).map((row) => ({
    ...row,
    operator: row.operator === 1,
    active: row.active === 1,
    lastActiveAt: isoOrNull(row.lastActiveAt),
  }));
}

/** Nobody edits someone who stands above them. */
function editableMember(members: readonly Member[], caller: Caller, id: number): Member {
  const member = members.find((each) => each.id === id);
  if (!member) throw notFound(`Member ${id}`);
  if (member.operator && !caller.operator) {
    throw forbidden(`${member.email} is the operator, whose account an admin cannot change.`);
  }
  return member;
}

const isAdmin = ({ role, active }: Member): boolean => active && role === 'admin';

export function changeMember(
  workspace: WorkspaceDb,
  caller: Caller,
  { id, ...change }: Parsed<'POST /api/v1/members/:id'>,
): Promise<Member> {
  return workspace.transaction().execute(async (db) => {
    const members = await listMembers(db, caller.tenantId);
    const before = editableMember(members, caller, id);
    const member = { ...before, ...change };
    const { email, role, active } = member;
    const stepsDown = isAdmin(before) && !isAdmin(member);
    if (stepsDown && members.filter(isAdmin).length === 1) {
      throw conflict(`${email} is the last admin. Make someone else an admin first.`);
    }
    if (member.operator && !active) throw conflict('The operator cannot be deactivated.');

    await updateUser(db, id, { role, active: bit(active) });
    // A link that they made earlier must not give back what they have lost.
    if (stepsDown) await db.deleteFrom('accountLinks').where('createdBy', '=', email).execute();
    if (!active) {
      await endSessionsOf(db, id);
      await db.deleteFrom('accountLinks').where('userId', '=', id).execute();
    }
    if (role !== before.role) {
      const detail = `${before.role} to ${role}`;
      await audit(db, caller, { action: 'member.change-role', target: email, detail });
    }
    if (active !== before.active) {
      const action = active ? 'member.reactivate' : 'member.deactivate';
      await audit(db, caller, { action, target: email });
    }
    return member;
  });
}

export function unlinkMember(
  workspace: WorkspaceDb,
  caller: Caller,
  id: number,
  sessionToken?: string,
): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    editableMember(await listMembers(db, caller.tenantId), caller, id);
    await unlinkAccount(db, caller, id, sessionToken);
  });
}

export function startPasswordReset(
  services: Services,
  caller: Caller,
  id: number,
): Promise<OneTimeLink> {
  return services.workspace.transaction().execute(async (db) => {
    const { email, active } = editableMember(await listMembers(db, caller.tenantId), caller, id);
    if (!active) throw conflict(`${email} is deactivated. Reactivate the account first.`);
    return createLink(db, services.config.baseUrl, caller, { email, userId: id });
  });
}
