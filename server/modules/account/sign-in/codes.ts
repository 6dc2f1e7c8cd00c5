import { Secret, TOTP } from 'otpauth';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor, Caller } from '#server/platform/auth/caller.ts';
import { endSessionsOf } from '#server/platform/auth/credentials.ts';
import { hashToken, newToken } from '#server/platform/auth/secrets.ts';
import { type Attempt, throttleOf } from '#server/platform/auth/throttle.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, invalid } from '#server/platform/errors.ts';
import type { Call } from '#server/platform/module.ts';
import { openSecret, sealSecret } from '#server/platform/outbound/secrets.ts';
import type { Services } from '#server/platform/services.ts';

const RECOVERY_CODES = 10;
const RECOVERY_CODE_LENGTH = 20;

const bare = (code: string): string => code.toLowerCase().replace(/[\s-]/g, '');

function secretOf(db: WorkspaceDb, userId: number) {
  return db.selectFrom('codeSecrets').selectAll().where('userId', '=', userId).executeTakeFirst();
}

export async function usesCodes(db: WorkspaceDb, userId: number): Promise<boolean> {
  return typeof (await secretOf(db, userId))?.lastStep === 'number';
}

/** Each 30-second step is accepted once, so a code that was watched cannot be used again. */
async function spendAppCode(
  { workspace, config }: Services,
  userId: number,
  code: string,
): Promise<boolean> {
  const stored = await secretOf(workspace, userId);
  const secret = stored && openSecret(config.dataDir, stored.sealed);
  if (!secret) return false;
  const [app, timestamp] = [new TOTP({ secret }), Date.now()];
  const drift = app.validate({ token: code, timestamp, window: 1 });
  if (drift === null) return false;

  const lastStep = app.counter({ timestamp }) + drift;
  const { numUpdatedRows } = await workspace
    .updateTable('codeSecrets')
    .set({ lastStep })
    .where('userId', '=', userId)
    .where((where) => where('lastStep', 'is', null).or('lastStep', '<', lastStep))
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

async function spendRecoveryCode(db: WorkspaceDb, userId: number, code: string): Promise<boolean> {
  const { numDeletedRows } = await db
    .deleteFrom('recoveryCodes')
    .where((where) => where.and({ userId, hash: hashToken(code) }))
    .executeTakeFirstOrThrow();
  return numDeletedRows > 0;
}

/** Uses up a code from the app or a recovery code. Wrong ones count like wrong passwords. */
export async function spendCode(
  services: Services,
  userId: number,
  given: string,
  attempt: Attempt,
): Promise<void> {
  const throttle = throttleOf(services);
  throttle.check(attempt);
  throttle.countFailure(attempt);
  const code = bare(given);
  const isRight = /^\d{6}$/.test(code)
    ? await spendAppCode(services, userId, code)
    : await spendRecoveryCode(services.workspace, userId, code);
  if (!isRight) throw invalid('This code is wrong, or has already been used.', 'code');
  throttle.forgive(attempt);
}

/** The second step of a sign-in, for those who have turned it on. */
export async function requireCode(
  services: Services,
  userId: number,
  code: string | undefined,
  attempt: Attempt,
): Promise<void> {
  if (!(await usesCodes(services.workspace, userId))) return;
  if (!code) throw invalid('Enter the code from your authenticator app.', 'code');
  await spendCode(services, userId, code, attempt);
}

export async function newAppSecret(
  services: Services,
  caller: Caller,
): Promise<{ setupKey: string; uri: string }> {
  const { userId } = caller;
  const app = new TOTP({
    issuer: 'Spoor',
    label: caller.username,
    secret: new Secret({ size: 20 }),
  });
  const sealed = sealSecret(services.config.dataDir, app.secret.base32);
  await services.workspace.transaction().execute(async (db) => {
    if (await usesCodes(db, userId)) throw conflict('One-time codes are on. Turn them off first.');
    await db.replaceInto('codeSecrets').values({ userId, sealed }).execute();
  });
  return { setupKey: app.secret.base32, uri: app.toString() };
}

/**
 * Ends the user's other sessions, which never gave a code. Returns the recovery codes: they are too
 * random to guess, so a fast hash stores them.
 */
export async function turnCodesOn(
  { services, caller, input: { code }, exchange }: Call<{ code: string }>,
  attempt: Attempt,
): Promise<string[]> {
  const { userId } = caller;
  if (await usesCodes(services.workspace, userId)) throw conflict('One-time codes are already on.');
  await spendCode(services, userId, code, attempt);
  const codes = Array.from({ length: RECOVERY_CODES }, () =>
    newToken().slice(0, RECOVERY_CODE_LENGTH),
  );
  await services.workspace.transaction().execute(async (db) => {
    await db
      .insertInto('recoveryCodes')
      .values(codes.map((each) => ({ userId, hash: hashToken(each) })))
      .execute();
    await endSessionsOf(db, userId, exchange.sessionToken);
    await audit(db, caller, { action: 'member.turn-codes-on', target: caller.username });
  });
  return codes.map((each) => each.replace(/(.{5})(?!$)/g, '$1-'));
}

export function turnCodesOff(
  workspace: WorkspaceDb,
  actor: Actor,
  user: { id: number; email: string },
): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    await db.deleteFrom('codeSecrets').where('userId', '=', user.id).execute();
    await audit(db, actor, { action: 'member.turn-codes-off', target: user.email });
  });
}
