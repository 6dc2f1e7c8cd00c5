import { audit } from '#server/platform/auth/audit.ts';
import { createUser, getUser, userWithEmail } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { forbidden } from '#server/platform/errors.ts';
import type { Identity } from './provider.ts';

/** With invitations from two organizations, only a link can say which one is meant. */
async function acceptInvitation(
  db: WorkspaceDb,
  email: string,
  name: string,
): Promise<number | null> {
  const invitations = await db
    .selectFrom('accountLinks')
    .select(['id', 'tenantId', 'role'])
    .where('email', '=', email)
    .where('expiresAt', '>', Date.now())
    .execute();
  const [invitation] = invitations;
  if (!invitation?.role || invitations.length > 1) return null;
  const { id, tenantId, role } = invitation;
  await db.deleteFrom('accountLinks').where('id', '=', id).execute();
  await audit(
    db,
    { tenantId, username: email },
    { action: 'member.join', target: email, detail: role },
  );
  return createUser(db, { tenantId, email, role, name });
}

/** The first sign-on goes by verified address; from then on the provider's own id decides. */
async function linkIdentity(
  db: WorkspaceDb,
  { issuer, subject, email, name }: Identity,
): Promise<number> {
  if (!email) throw forbidden('The provider did not give a verified e-mail address.');
  const account = await userWithEmail(db, email);
  const userId = account?.id ?? (await acceptInvitation(db, email, name));
  if (!userId) throw forbidden(`There is no account for ${email}. Ask an admin for an invitation.`);
  const linked = await db
    .insertInto('identities')
    .values({ issuer, subject, userId })
    .onConflict((taken) => taken.doNothing())
    .returning('userId')
    .executeTakeFirst();
  if (!linked) throw forbidden(`The account ${email} is tied to someone else at this provider.`);
  return userId;
}

/** The active user behind an identity. */
export function userOf(workspace: WorkspaceDb, identity: Identity): Promise<number> {
  const { issuer, subject } = identity;
  return workspace.transaction().execute(async (db) => {
    const known = db
      .selectFrom('identities')
      .select('userId')
      .where((where) => where.and({ issuer, subject }));
    const userId = (await known.executeTakeFirst())?.userId ?? (await linkIdentity(db, identity));
    const user = await getUser(db, userId);
    if (!user.active) throw forbidden('This account has been deactivated.');
    return userId;
  });
}

/** The provider through which a user has signed on, if any. */
export async function issuerOf(db: WorkspaceDb, userId: number): Promise<string | null> {
  const identity = db.selectFrom('identities').select('issuer').where('userId', '=', userId);
  return (await identity.executeTakeFirst())?.issuer ?? null;
}
