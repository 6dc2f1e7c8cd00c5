import type { signInRoutes } from '#contract/routes/workspace/sign-in.ts';
import { type Attempt, throttleOf } from '#server/platform/auth/throttle.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Call, Handlers } from '#server/platform/module.ts';
import { newAppSecret, spendCode, turnCodesOff, turnCodesOn, usesCodes } from './codes.ts';
import { userOf } from './identities.ts';
import { beginSignOn, finishSignOn } from './provider.ts';
import { describeSession, signIn } from './sessions.ts';

/** A leaked API key must not be enough to lock its owner out. */
function browserAttempt({ caller, exchange }: Call<unknown>): Attempt {
  if (caller.via !== 'session') {
    throw invalid('One-time codes are managed in the dashboard, not with a key.');
  }
  return { account: caller.username, address: exchange.clientAddress };
}

export const signInHandlers: Handlers<typeof signInRoutes> = {
  'POST /api/v1/sso/start': ({ services }) => beginSignOn(services),

  async 'POST /api/v1/sso/finish'({ services, input, exchange }) {
    // Each try makes Spoor call the provider, so failures are limited like any others.
    const address = exchange.clientAddress;
    const attempt = { account: `sign-on from ${address}`, address };
    throttleOf(services).check(attempt);
    throttleOf(services).countFailure(attempt);
    const identity = await finishSignOn(services, input.ticket, input.query);
    throttleOf(services).forgive(attempt);
    const userId = await userOf(services.workspace, identity);
    return describeSession(services, await signIn(services, exchange, userId));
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
