// Who a person at the provider is here. The issuer and the subject decide, once they are linked.
import { acceptInvitation, findInvitation } from '#server/modules/account/links.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { getUser, userWithEmail } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, forbidden } from '#server/platform/errors.ts';
import type { Profile } from './claims.ts';
import { addLink, holderOf, type Identity, removeLinks } from './identity-links.ts';
import type { SignOn } from './provider.ts';

const HOW_TO_LINK =
  'Open your invitation’s link, or sign in with your password and link it under Settings → Single sign-on.';

async function checkIsFree(db: WorkspaceDb, identity: Identity, { label }: Profile): Promise<void> {
  if ((await holderOf(db, identity)) === null) return;
  const who = label || 'That account';
  throw conflict(`${who} at the provider is already linked to another account here.`);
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
  caller: Caller,
  sessionToken?: string,
): Promise<void> {
  const { userId } = caller;
  const profile = await signOn.readProfile();
  await workspace.transaction().execute(async (db) => {
    if ((await holderOf(db, signOn)) === userId) return;
    await checkIsFree(db, signOn, profile);
    await removeLinks(db, caller, userId, sessionToken);
    await addLink(db, userId, { ...signOn, ...profile }, 'while signed in');
  });
}
