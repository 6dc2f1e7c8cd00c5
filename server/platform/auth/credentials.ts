import { DAY_MS } from '#contract/time.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { untilWrite } from '#server/platform/db/until-write.ts';
import { AppError } from '#server/platform/errors.ts';
import { logError } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import type { Caller, Sensor } from './caller.ts';
import { hashToken, newToken, passwordMatches } from './secrets.ts';
import { throttleOf } from './throttle.ts';
import { loadCaller } from './users.ts';

export const SESSION_MS = 14 * DAY_MS;
const LAST_USE_PRECISION_MS = 60_000;

export interface Credentials {
  username: string;
  secret: string;
  address: string;
}

type KeyCredentials = Omit<Credentials, 'address'>;

export const accountOf = (username: string): string => username.trim().toLowerCase();

/** Returns the id of the user. Unknown, deactivated and mistyped accounts get the same refusal. */
export async function checkPassword(services: Services, given: Credentials): Promise<number> {
  const attempt = { account: accountOf(given.username), address: given.address };
  const throttle = throttleOf(services);
  throttle.check(attempt);
  // Counted first, or guesses sent together would all pass while the slow hash runs.
  throttle.countFailure(attempt);

  const user = await services.workspace
    .selectFrom('users')
    .select(['id', 'passwordHash'])
    .where('email', '=', attempt.account)
    .where('active', '=', 1)
    .executeTakeFirst();
  if (!(await passwordMatches(given.secret, user?.passwordHash ?? null)) || !user) {
    throw new AppError('unauthenticated', 'The e-mail address or the password is wrong.');
  }
  throttle.forgive(attempt);
  return user.id;
}

async function noteKeyUse(
  db: WorkspaceDb,
  key: { id: number; userId: number | null },
): Promise<void> {
  const now = Date.now();
  await db.transaction().execute(async (transaction) => {
    await transaction
      .updateTable('apiKeys')
      .set({ lastUsedAt: now })
      .where('id', '=', key.id)
      .execute();
    await transaction
      .updateTable('users')
      .set({ lastActiveAt: now })
      .where('id', '=', key.userId)
      .execute();
  });
}

async function findKeyHolder(
  db: WorkspaceDb,
  given: KeyCredentials,
): Promise<Caller | Sensor | null> {
  const keyHash = hashToken(given.secret);
  const key = await untilWrite(db, `key ${keyHash}`, () =>
    db
      .selectFrom('apiKeys')
      .select(['id', 'tenantId', 'userId', 'sourceId', 'name', 'lastUsedAt'])
      .where('keyHash', '=', keyHash)
      .executeTakeFirst(),
  );
  if (!key) return null;

  let holder: Caller | Sensor | null = null;
  if (key.sourceId !== null) {
    const { tenantId, sourceId } = key;
    holder = { via: 'sensor', tenantId, sourceId, username: `sensor ${key.name}` };
  } else if (key.userId !== null) {
    holder = await loadCaller(db, key.userId, 'key');
    if (holder?.username !== accountOf(given.username)) return null;
  }
  if (Date.now() - (key.lastUsedAt ?? 0) > LAST_USE_PRECISION_MS) {
    // A full disk must not stop reads.
    await noteKeyUse(db, key).catch((error) => logError('The use of a key was not noted', error));
  }
  return holder;
}

/**
 * A person's key goes with their e-mail address; a sensor's with any user name. Wrong keys are not
 * throttled: 256 random bits cannot be guessed, and a script with a revoked key would lock out
 * everyone who shares its account or its address.
 */
export async function checkApiKey(
  db: WorkspaceDb,
  given: KeyCredentials,
): Promise<Caller | Sensor> {
  const holder = await findKeyHolder(db, given);
  if (holder) return holder;
  throw new AppError('unauthenticated', 'The user name or the API key is wrong.');
}

/** Returns the token for the cookie. */
export async function startSession(db: WorkspaceDb, userId: number): Promise<string> {
  const token = newToken();
  const now = Date.now();
  const session = {
    tokenHash: hashToken(token),
    userId,
    createdAt: now,
    expiresAt: now + SESSION_MS,
  };
  await db.transaction().execute(async (transaction) => {
    await transaction.deleteFrom('sessions').where('expiresAt', '<', now).execute();
    await transaction.insertInto('sessions').values(session).execute();
    await transaction
      .updateTable('users')
      .set({ lastActiveAt: now })
      .where('id', '=', userId)
      .execute();
  });
  return token;
}

export async function checkSession(db: WorkspaceDb, token: string): Promise<Caller | null> {
  const session = await db
    .selectFrom('sessions')
    .select('userId')
    .where('tokenHash', '=', hashToken(token))
    .where('expiresAt', '>', Date.now())
    .executeTakeFirst();
  return session ? loadCaller(db, session.userId, 'session') : null;
}

export async function endSession(db: WorkspaceDb, token: string): Promise<void> {
  await db.deleteFrom('sessions').where('tokenHash', '=', hashToken(token)).execute();
}

/** Signs a user out everywhere, except in the session whose token is `kept`. */
export async function endSessionsOf(db: WorkspaceDb, userId: number, kept = ''): Promise<void> {
  await db
    .deleteFrom('sessions')
    .where('userId', '=', userId)
    .where('tokenHash', '!=', hashToken(kept))
    .execute();
}
