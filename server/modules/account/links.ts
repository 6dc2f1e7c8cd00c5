import type { Selectable } from 'kysely';
import { pages } from '#contract/pages.ts';
import type { Role } from '#contract/route.ts';
import type { Invitation, OneTimeLink } from '#contract/routes/workspace/members.ts';
import { DAY_MS, toIsoTime } from '#contract/time.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { hashPassword, hashToken, newToken } from '#server/platform/auth/secrets.ts';
import { getTenant } from '#server/platform/auth/tenants.ts';
import { checkEmailIsFree, createUser } from '#server/platform/auth/users.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { AppError, invalid, notFound } from '#server/platform/errors.ts';
import { storePassword } from './passwords.ts';

const INVITATION_MS = 7 * DAY_MS;
const RESET_MS = DAY_MS;

type Link = Selectable<WorkspaceTables['accountLinks']> & { organization: string };
type Purpose = { role: Role } | { userId: number };

/**
 * An invitation into the actor's tenant, or a password reset. It replaces any earlier link for
 * the address. Call it in a transaction.
 */
export async function createLink(
  db: WorkspaceDb,
  baseUrl: string,
  actor: Actor,
  target: { email: string } & Purpose,
): Promise<OneTimeLink> {
  const { tenantId, username: createdBy } = actor;
  const { email } = target;
  const isInvitation = 'role' in target;
  if (isInvitation) await checkEmailIsFree(db, email);
  const token = newToken();
  const expiresAt = Date.now() + (isInvitation ? INVITATION_MS : RESET_MS);

  await db
    .deleteFrom('accountLinks')
    .where((where) => where.and({ tenantId, email }).or('expiresAt', '<', Date.now()))
    .execute();
  await db
    .insertInto('accountLinks')
    .values({ ...target, tenantId, createdBy, expiresAt, tokenHash: hashToken(token) })
    .execute();
  const entry = isInvitation
    ? { action: 'member.invite', detail: target.role }
    : { action: 'member.reset-password' };
  await audit(db, actor, { ...entry, target: email });
  return { link: baseUrl + pages.join(token), expiresAt: toIsoTime(expiresAt) };
}

export async function findLink(db: WorkspaceDb, token: string): Promise<Link> {
  const link = await db
    .selectFrom('accountLinks')
    .selectAll()
    .where('tokenHash', '=', hashToken(token))
    .where('expiresAt', '>', Date.now())
    .executeTakeFirst();
  if (link) return { ...link, organization: (await getTenant(db, link.tenantId)).name };
  throw new AppError(
    'not_found',
    'This link has been used or has expired. Ask an admin for a new one.',
  );
}

/** A password link does not count: it must not be a way round one-time codes. */
export async function findInvitation(db: WorkspaceDb, token: string): Promise<Link> {
  const link = await findLink(db, token);
  if (link.userId === null) return link;
  throw invalid('This link sets a password. It is not an invitation.');
}

/** Uses an invitation up, and returns the id of the new user. Call it in a transaction. */
export async function acceptInvitation(
  db: WorkspaceDb,
  { id, tenantId, email, role }: Pick<Link, 'id' | 'tenantId' | 'email' | 'role'>,
  person: { name: string; passwordHash?: string },
): Promise<number> {
  await db.deleteFrom('accountLinks').where('id', '=', id).execute();
  const entry = { action: 'member.join', target: email, detail: role ?? '' };
  await audit(db, { tenantId, username: email }, entry);
  return createUser(db, { ...person, tenantId, email, role: role ?? 'viewer' });
}

/** Returns the id of the user, new or old, whose password has been set. */
export async function redeemLink(
  workspace: WorkspaceDb,
  { token, password, name }: { token: string; password: string; name: string },
): Promise<number> {
  // Checked before the slow hash, so that only the holder of a link can make us work.
  await findLink(workspace, token);
  const passwordHash = await hashPassword(password);

  return workspace.transaction().execute(async (db) => {
    const link = await findLink(db, token);
    const { tenantId, email, userId } = link;
    if (userId === null) return acceptInvitation(db, link, { name, passwordHash });
    await storePassword(db, { tenantId, username: email }, userId, passwordHash);
    return userId;
  });
}

export async function listInvitations(db: WorkspaceDb, tenantId: number): Promise<Invitation[]> {
  const rows = await db
    .selectFrom('accountLinks')
    .select(['id', 'email', 'role', 'createdBy', 'expiresAt'])
    .where('tenantId', '=', tenantId)
    .where('role', 'is not', null)
    .$narrowType<{ role: Role }>()
    .where('expiresAt', '>', Date.now())
    .orderBy('email')
    .execute();
  return rows.map((row) => ({ ...row, expiresAt: toIsoTime(row.expiresAt) }));
}

export function withdrawInvitation(
  workspace: WorkspaceDb,
  actor: Actor,
  id: number,
): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    const link = await db
      .deleteFrom('accountLinks')
      .where((where) => where.and({ id, tenantId: actor.tenantId }))
      .where('role', 'is not', null)
      .returning('email')
      .executeTakeFirst();
    if (!link) throw notFound(`Invitation ${id}`);
    await audit(db, actor, { action: 'member.withdraw-invitation', target: link.email });
  });
}
