import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Route } from '#contract/route.ts';
import { asList, asObject, type JsonObject } from '#server/lib/json.ts';
import { type Caller, refusal, type Sensor } from '#server/platform/auth/caller.ts';
import { AppError, forbidden } from '#server/platform/errors.ts';
import type { Exchange } from '#server/platform/module.ts';
import { Pool } from '#server/platform/pool/pool.ts';
import type { Services } from '#server/platform/services.ts';
import { sendAnswer } from './answer.ts';
import { type DeclaredRoute, type Endpoint, endpoints } from './contract-routes.ts';
import { dispatcherOf } from './dispatcher.ts';
import { checkOrigin } from './guards.ts';
import { identify, sessionCookie, sessionTokenOf } from './identify.ts';
import { isPythonClient } from './python-client.ts';
import { readInput } from './read-input.ts';
import { nextRound } from './rounds.ts';

async function admit(
  request: FastifyRequest,
  services: Services,
  { access }: Route,
): Promise<Caller | Sensor | null> {
  const caller = await identify(request, services);
  checkOrigin(request, services.config, caller?.via === 'session');
  if (access === 'public') return caller?.via === 'sensor' ? null : caller;
  if (!caller) {
    throw new AppError('unauthenticated', 'Sign in, or send your e-mail address and an API key.');
  }
  const reason = refusal(caller, access);
  if (reason) throw forbidden(reason);
  return caller;
}

/** Returns which live sources gave no whole answer, or the empty string. */
async function announceLookup(
  services: Services,
  caller: Caller | Sensor | null,
  { key, route }: DeclaredRoute,
  input: JsonObject,
  page: string | undefined,
): Promise<string> {
  if (!route.lookup || !caller || caller.via === 'sensor') return '';
  if (input[route.lookup] === undefined) return '';
  const focus = asList(input[route.lookup]).map((item) => {
    const { text, value } = asObject(item);
    return String(text ?? value ?? item);
  });
  let lacking = '';
  for (const module of services.modules) {
    lacking +=
      (await module.beforeLookup?.(services, caller, { route: key, focus, input, page })) ?? '';
  }
  return lacking;
}

function serveEndpoint(
  app: FastifyInstance,
  services: Services,
  endpoint: Endpoint,
  pool: Pool,
): void {
  const { method, path, route } = endpoint;
  const dispatch = dispatcherOf(services, pool, endpoint);

  async function answer(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    reply.header('cache-control', 'no-store, no-cache');
    await nextRound();
    const caller = await admit(request, services, route);
    const input = await readInput(request, route);
    const lacking = await announceLookup(
      services,
      caller,
      endpoint,
      input,
      request.headers.referer,
    );
    const exchange: Exchange = {
      clientAddress: request.ip,
      fromPythonClient: isPythonClient(request.headers),
      sessionToken: sessionTokenOf(request),
      setSessionToken: (token) =>
        void reply.header('set-cookie', sessionCookie(token, services.config)),
      body: request.raw,
    };
    if (lacking) reply.header('x-spoor-incomplete', lacking);
    const call = { input, caller, services, exchange };
    return sendAnswer(reply, await dispatch(call, lacking, reply.raw));
  }

  app.route({ method, url: path, handler: answer });
}

/** Serves every route of the contract with the handler that a module gives for it. */
export function serveApi(app: FastifyInstance, services: Services): void {
  const pool = new Pool(services.config);
  app.addHook('onClose', () => pool.stop());
  for (const endpoint of endpoints) serveEndpoint(app, services, endpoint, pool);
}
