import { removeLinks } from '#server/modules/account/sign-in/identity-links.ts';
import { signIn } from '#server/modules/account/sign-in/sessions.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { checkPassword, endSessionsOf } from '#server/platform/auth/credentials.ts';
import { hashPassword } from '#server/platform/auth/secrets.ts';
import { getUser, updateUser } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { AppError, invalid } from '#server/platform/errors.ts';
import type { Call, Parsed } from '#server/platform/module.ts';

/**
 * Also ends the user's sessions, reset links and link to the sign-in provider, since whoever had the
 * old password may have made them. Call it in a transaction.
 */
export async function storePassword(
  db: WorkspaceDb,
  actor: Actor,
  userId: number,
  passwordHash: string,
): Promise<void> {
  const { email } = await getUser(db, userId);
  await updateUser(db, userId, { passwordHash });
  await endSessionsOf(db, userId);
  await removeLinks(db, actor, userId);
  await db.deleteFrom('accountLinks').where('userId', '=', userId).execute();
  await audit(db, actor, { action: 'member.set-password', target: email });
}

/** Asks someone who is signed in for their password, which a stolen session does not have. */
export async function confirmPassword({
  services,
  caller,
  input,
  exchange,
}: Call<{ current: string }>): Promise<void> {
  try {
    await checkPassword(services, {
      username: caller.username,
      secret: input.current,
      address: exchange.clientAddress,
    });
  } catch (error) {
    // A 401 would read as having been signed out.
    const isWrong = error instanceof AppError && error.code === 'unauthenticated';
    throw isWrong ? invalid('This is not your current password.', 'current') : error;
  }
}

export async function changeOwnPassword(
  call: Call<Parsed<'POST /api/v1/account/password'>>,
): Promise<void> {
  const { services, caller, input, exchange } = call;
  const { userId } = caller;
  await confirmPassword(call);
  const passwordHash = await hashPassword(input.password);
  await services.workspace
    .transaction()
    .execute((db) => storePassword(db, caller, userId, passwordHash));
  if (caller.via === 'session') await signIn(services, exchange, userId);
}
