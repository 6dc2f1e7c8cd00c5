import type { authRoutes, Session } from '#contract/routes/workspace/auth.ts';
import { demoState, requestDemo } from '#server/modules/demo/demo.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import {
  accountOf,
  checkPassword,
  endSession,
  startSession,
} from '#server/platform/auth/credentials.ts';
import { createOperator } from '#server/platform/auth/setup.ts';
import { hasUsers, loadCaller } from '#server/platform/auth/users.ts';
import { openApiDocument } from '#server/platform/http/openapi.ts';
import type { Exchange, Handlers } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { requireCode } from './codes.ts';

export async function describeSession(services: Services, caller: Caller | null): Promise<Session> {
  return {
    user: caller && {
      id: caller.userId,
      email: caller.username,
      name: caller.name,
      role: caller.role,
      operator: caller.operator,
      organization: caller.tenantName,
    },
    needsSetup: !caller && !(await hasUsers(services.workspace)),
    demo: caller !== null && (await demoState(services.workspace, caller.tenantId)) !== 'absent',
    singleSignOn: services.config.sso !== null,
    demoSignIn: services.config.demoSignIn,
  };
}

/** Sets the session cookie for a user whose credentials have been checked. */
export async function signIn(
  services: Services,
  exchange: Exchange,
  userId: number,
): Promise<Caller | null> {
  exchange.setSessionToken(await startSession(services.workspace, userId));
  return loadCaller(services.workspace, userId, 'session');
}

export const sessionHandlers: Handlers<typeof authRoutes> = {
  'GET /api/v1/session': ({ services, caller }) => describeSession(services, caller),

  async 'POST /api/v1/session'({ services, input, exchange }) {
    const userId = await checkPassword(services, {
      username: input.email,
      secret: input.password,
      address: exchange.clientAddress,
    });
    const attempt = { account: accountOf(input.email), address: exchange.clientAddress };
    await requireCode(services, userId, input.code, attempt);
    return describeSession(services, await signIn(services, exchange, userId));
  },

  async 'DELETE /api/v1/session'({ services, exchange }) {
    if (exchange.sessionToken) await endSession(services.workspace, exchange.sessionToken);
    exchange.setSessionToken(null);
    return { success: true };
  },

  async 'POST /api/v1/setup'({ services, input, exchange }) {
    const caller = await signIn(services, exchange, await createOperator(services, input));
    if (caller && input.demo) await requestDemo(services, caller);
    return describeSession(services, caller);
  },

  'GET /api/v1/openapi.json': async ({ services }) => openApiDocument(services.config.baseUrl),
};
