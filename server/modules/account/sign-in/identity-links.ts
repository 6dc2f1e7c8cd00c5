// The stored links between accounts here and people at the provider.
import type { Output } from '#contract/routes.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor, Caller } from '#server/platform/auth/caller.ts';
import { endSessionsOf } from '#server/platform/auth/credentials.ts';
import { getUser, hasPassword } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, forbidden, notFound } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Profile } from './claims.ts';

export interface Identity {
  issuer: string;
  subject: string;
}

const describe = ({ issuer, subject }: Identity): string => `${subject} at ${issuer}`;

export async function holderOf(
  db: WorkspaceDb,
  { issuer, subject }: Identity,
): Promise<number | null> {
  const link = await db
    .selectFrom('identities')
    .select('userId')
    .where((where) => where.and({ issuer, subject }))
    .executeTakeFirst();
  return link?.userId ?? null;
}

export async function addLink(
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
  const { tenantId, email } = await getUser(db, userId);
  if (!added) {
    const advice = 'Sign in with its password to link it anew. An admin can make a password link.';
    throw forbidden(`The account ${email} is tied to someone else at this provider. ${advice}`);
  }
  const detail = `${describe({ issuer, subject })}, ${proof}`;
  await audit(
    db,
    { tenantId, username: email },
    { action: 'member.link-sso', target: email, detail },
  );
}

/** Sessions may have come from the links, so all end but the one whose token is `kept`. */
export async function removeLinks(
  db: WorkspaceDb,
  actor: Actor,
  userId: number,
  kept?: string,
): Promise<boolean> {
  const removed = await db
    .deleteFrom('identities')
    .where('userId', '=', userId)
    .returningAll()
    .execute();
  const { email: target } = await getUser(db, userId);
  for (const link of removed) {
    await audit(db, actor, { action: 'member.unlink-sso', target, detail: describe(link) });
  }
  if (removed.length > 0) await endSessionsOf(db, userId, kept);
  return removed.length > 0;
}

/** An admin may shut a member out in this way, but nobody themselves. Call it in a transaction. */
export async function unlinkAccount(
  db: WorkspaceDb,
  caller: Caller,
  userId: number,
  sessionToken?: string,
): Promise<void> {
  const wasLinked = await removeLinks(db, caller, userId, sessionToken);
  if (!wasLinked) throw notFound('A link to the provider');
  if (userId !== caller.userId || (await hasPassword(db, userId))) return;
  throw conflict(
    'You have no password, so this would lock you out. Ask an admin for a password link first.',
  );
}

/** By user, what the provider calls each one who is linked. */
export async function linkLabels(db: WorkspaceDb): Promise<Map<number, string>> {
  const links = await db.selectFrom('identities').select(['userId', 'label', 'subject']).execute();
  return new Map(links.map(({ userId, label, subject }) => [userId, label || subject]));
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
