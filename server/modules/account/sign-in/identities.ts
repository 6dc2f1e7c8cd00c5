// Who a person at the provider is here. The issuer and the subject decide, once they are linked.
import type { Output } from '#contract/routes.ts';
import { acceptInvitation, findInvitation } from '#server/modules/account/links.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { endSessionsOf } from '#server/platform/auth/credentials.ts';
import { getUser, hasPassword, userWithEmail } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, forbidden, notFound } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Profile } from './claims.ts';
import type { SignOn } from './provider.ts';

type Identity = Pick<SignOn, 'issuer' | 'subject'>;

const HOW_TO_LINK =
  'Open your invitation’s link, or sign in with your password and link it under Settings → Single sign-on.';

async function holderOf(db: WorkspaceDb, { issuer, subject }: Identity): Promise<number | null> {
  const link = await db
    .selectFrom('identities')
    .select('userId')
    .where((where) => where.and({ issuer, subject }))
    .executeTakeFirst();
  return link?.userId ?? null;
}

async function checkIsFree(db: WorkspaceDb, identity: Identity, { label }: Profile): Promise<void> {
  if ((await holderOf(db, identity)) === null) return;
  const who = label || 'That account';
  throw conflict(`${who} at the provider is already linked to another account here.`);
}

async function auditLink(
  db: WorkspaceDb,
  userId: number,
  action: string,
  detail: string,
): Promise<void> {
  const { tenantId, email } = await getUser(db, userId);
  await audit(db, { tenantId, username: email }, { action, target: email, detail });
}

const describe = ({ issuer, subject }: Identity): string => `${subject} at ${issuer}`;

async function addLink(
  db: WorkspaceDb,
  userId: number,
  { issuer, subject, label }: Identity & Profile,
  proof: string,
): Promise<void> {
  const added = await db
    .insertInto('identities')
    .values({ issuer, subject, userId, label, linkedAt: Date.now() })
    .onConflict((taken) => taken.doNothing())
    .returning('userId')
    .executeTakeFirst();
  if (!added) {
    const { email } = await getUser(db, userId);
    const advice = 'Sign in with its password to link it anew. An admin can make a password link.';
    throw forbidden(`The account ${email} is tied to someone else at this provider. ${advice}`);
  }
  await auditLink(db, userId, 'member.link-sso', `${describe({ issuer, subject })}, ${proof}`);
}

/** Sessions may have come from the links, so all end but the one whose token is `kept`. */
async function removeLinks(db: WorkspaceDb, userId: number, kept?: string): Promise<boolean> {
  const removed = await db
    .deleteFrom('identities')
    .where('userId', '=', userId)
    .returningAll()
    .execute();
  for (const link of removed) await auditLink(db, userId, 'member.unlink-sso', describe(link));
  if (removed.length > 0) await endSessionsOf(db, userId, kept);
  return removed.length > 0;
}

/** With invitations from two organizations, only a link can say which one is meant. */
async function userWithAddress(db: WorkspaceDb, { email, name }: Profile): Promise<number> {
  if (!email) {
    const problem = 'Your account at the provider is not linked to one here';
    throw forbidden(`${problem}, and it did not give a verified e-mail address. ${HOW_TO_LINK}`);
  }
  const account = await userWithEmail(db, email);
  if (account) return account.id;

  const [invitation, another] = await db
    .selectFrom('accountLinks')
    .select(['id', 'tenantId', 'email', 'role'])
    .where('email', '=', email)
    .where('expiresAt', '>', Date.now())
    .execute();
  if (another) throw forbidden(`${email} has several invitations. Open the link of one.`);
  if (invitation?.role) return acceptInvitation(db, invitation, { name });
  throw forbidden(`There is no account for ${email}. Ask an admin for an invitation.`);
}

async function checkIsActive(db: WorkspaceDb, userId: number): Promise<number> {
  if ((await getUser(db, userId)).active) return userId;
  throw forbidden('This account has been deactivated.');
}

/** The active user behind a sign-on. The first one links them, if the address is verified. */
export async function userOf(workspace: WorkspaceDb, signOn: SignOn): Promise<number> {
  const holder = await holderOf(workspace, signOn);
  if (holder !== null) return checkIsActive(workspace, holder);

  const profile = await signOn.readProfile();
  return workspace.transaction().execute(async (db) => {
    const userId = await checkIsActive(db, await userWithAddress(db, profile));
    await addLink(db, userId, { ...signOn, ...profile }, 'by verified address');
    return userId;
  });
}

/** The secret link is the proof, so the account gets the invited address, whatever the provider says. */
export async function joinBySignOn(
  workspace: WorkspaceDb,
  signOn: SignOn,
  token: string,
): Promise<number> {
  const profile = await signOn.readProfile();
  return workspace.transaction().execute(async (db) => {
    const invitation = await findInvitation(db, token);
    await checkIsFree(db, signOn, profile);
    const userId = await acceptInvitation(db, invitation, { name: profile.name });
    await addLink(db, userId, { ...signOn, ...profile }, 'by invitation');
    return userId;
  });
}

/** It replaces the user's earlier link. */
export async function linkAccount(
  workspace: WorkspaceDb,
  signOn: SignOn,
  { userId }: Caller,
  sessionToken?: string,
): Promise<void> {
  const profile = await signOn.readProfile();
  await workspace.transaction().execute(async (db) => {
    if ((await holderOf(db, signOn)) === userId) return;
    await checkIsFree(db, signOn, profile);
    await removeLinks(db, userId, sessionToken);
    await addLink(db, userId, { ...signOn, ...profile }, 'while signed in');
  });
}

export function unlinkAccount(
  workspace: WorkspaceDb,
  { userId }: Caller,
  sessionToken?: string,
): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    if (!(await removeLinks(db, userId, sessionToken))) throw notFound('A link to the provider');
    if (await hasPassword(db, userId)) return;
    throw conflict(
      'You have no password, so this would lock you out. Ask an admin for a password link first.',
    );
  });
}

export async function describeLinks(
  db: WorkspaceDb,
  userId: number,
): Promise<Output<'GET /api/v1/account/sso'>> {
  const links = await db
    .selectFrom('identities')
    .selectAll()
    .where('userId', '=', userId)
    .execute();
  return {
    hasPassword: await hasPassword(db, userId),
    links: links.map((link) => ({ ...link, linkedAt: isoOrNull(link.linkedAt) })),
  };
}

/** The provider through which a user has signed on, if any. */
export async function issuerOf(db: WorkspaceDb, userId: number): Promise<string | null> {
  const identity = db.selectFrom('identities').select('issuer').where('userId', '=', userId);
  return (await identity.executeTakeFirst())?.issuer ?? null;
}
