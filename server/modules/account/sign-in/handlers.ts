import type { signInRoutes } from '#contract/routes/workspace/sign-in.ts';
import { findInvitation } from '#server/modules/account/links.ts';
import { confirmPassword } from '#server/modules/account/passwords.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { type Attempt, throttleOf } from '#server/platform/auth/throttle.ts';
import { forbidden, invalid } from '#server/platform/errors.ts';
import type { Call, Handlers } from '#server/platform/module.ts';
import {
  newAppSecret,
  requireCode,
  spendCode,
  turnCodesOff,
  turnCodesOn,
  usesCodes,
} from './codes.ts';
import { joinBySignOn, linkAccount, userOf } from './identities.ts';
import { describeLinks, unlinkAccount } from './identity-links.ts';
import { beginSignOn, finishSignOn } from './provider.ts';
import { describeSession, signIn } from './sessions.ts';

/** A leaked API key must not be enough to lock its owner out, or to sign in as them. */
function checkIsBrowser({ via }: Caller, what: string): void {
  if (via !== 'session') throw invalid(`${what} managed in the dashboard, not with a key.`);
}

function browserAttempt({ caller, exchange }: Call<unknown>): Attempt {
  checkIsBrowser(caller, 'One-time codes are');
  return { account: caller.username, address: exchange.clientAddress };
}

export const signInHandlers: Handlers<typeof signInRoutes> = {
  async 'POST /api/v1/sso/start'({ services, input: { invitation } }) {
    if (invitation === undefined) return beginSignOn(services);
    await findInvitation(services.workspace, invitation);
    return beginSignOn(services, { invitation });
  },

  async 'POST /api/v1/sso/finish'({ services, caller, input, exchange }) {
    // Each try makes Spoor call the provider, so failures are limited like any others.
    const address = exchange.clientAddress;
    const attempt = { account: `sign-on from ${address}`, address };
    throttleOf(services).check(attempt);
    throttleOf(services).countFailure(attempt);
    const signOn = await finishSignOn(services, input.ticket, input.query);
    throttleOf(services).forgive(attempt);

    const { workspace } = services;
    const { binding } = signOn;
    if (binding && 'userId' in binding) {
      if (caller?.via !== 'session' || caller.userId !== binding.userId) {
        throw forbidden('You are no longer signed in to the account that was to be linked.');
      }
      await linkAccount(workspace, signOn, caller, exchange.sessionToken);
      return describeSession(services, caller);
    }
    const userId = binding
      ? await joinBySignOn(workspace, signOn, binding.invitation)
      : await userOf(workspace, signOn);
    return describeSession(services, await signIn(services, exchange, userId));
  },

  'GET /api/v1/account/sso': ({ services, caller }) =>
    describeLinks(services.workspace, caller.userId),

  // A link outlasts the session and skips one-time codes, so it takes all that a sign-in does.
  async 'POST /api/v1/account/sso'(call) {
    const { services, caller, input } = call;
    checkIsBrowser(caller, 'Single sign-on is');
    await confirmPassword(call);
    await requireCode(services, caller.userId, input.code, browserAttempt(call));
    return beginSignOn(services, { userId: caller.userId });
  },

  async 'DELETE /api/v1/account/sso'({ services, caller, exchange }) {
    checkIsBrowser(caller, 'Single sign-on is');
    await services.workspace
      .transaction()
      .execute((db) => unlinkAccount(db, caller, caller.userId, exchange.sessionToken));
    return { success: true };
  },

  async 'GET /api/v1/account/codes'({ services: { workspace }, caller: { userId } }) {
    const left = await workspace
      .selectFrom('recoveryCodes')
      .select('hash')
      .where('userId', '=', userId)
      .execute();
    return { enabled: await usesCodes(workspace, userId), recoveryCodesLeft: left.length };
  },

  async 'PUT /api/v1/account/codes'(call) {
    browserAttempt(call);
    return newAppSecret(call.services, call.caller);
  },

  'POST /api/v1/account/codes': async (call) => ({
    recoveryCodes: await turnCodesOn(call, browserAttempt(call)),
  }),

  async 'DELETE /api/v1/account/codes'(call) {
    const { services, caller, input } = call;
    await spendCode(services, caller.userId, input.code, browserAttempt(call));
    await turnCodesOff(services.workspace, caller, { id: caller.userId, email: caller.username });
    return { success: true };
  },
};
