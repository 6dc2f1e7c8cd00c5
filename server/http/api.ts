import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { download } from '#contract/fields.ts';
import { type Route, splitRouteKey } from '#contract/route.ts';
import { type Caller, refusal, type Sensor } from '#server/auth/caller.ts';
import { AppError, forbidden } from '#server/errors.ts';
import { asList, asObject, type JsonObject } from '#server/importers/json.ts';
import type { Call, Exchange } from '#server/module.ts';
import type { Services } from '#server/services.ts';
import { type DeclaredRoute, declaredRoutes } from './contract-routes.ts';
import { checkOrigin } from './guards.ts';
import { identify, sessionCookie, sessionTokenOf } from './identify.ts';
import { unlessEmpty } from './incomplete.ts';
import { readInput } from './read-input.ts';

type Handler = (call: Call<JsonObject, Caller | Sensor | null>) => Promise<unknown>;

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
  const focus = asList(input[route.lookup]).map((item) => String(asObject(item).text ?? item));
  let lacking = '';
  for (const module of services.modules) {
    lacking +=
      (await module.beforeLookup?.(services, caller, { route: key, focus, input, page })) ?? '';
  }
  return lacking;
}

function sendResult(reply: FastifyReply, route: Route, result: unknown): FastifyReply {
  // Parsing drops every field that the contract does not list, so no secret leaves by accident.
  if (route.output !== download) {
    return reply.type('application/json').send(JSON.stringify(route.output.parse(result)));
  }
  const { fileName, type, body } = download.parse(result);
  const safeName = fileName.replace(/[^\w.-]+/g, '-');
  return reply
    .type(type)
    .header('content-disposition', `attachment; filename="${safeName}"`)
    .send(body);
}

function serveRoute(
  app: FastifyInstance,
  services: Services,
  declared: DeclaredRoute,
  handler: Handler,
): void {
  const { key, route } = declared;

  async function answer(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    reply.header('cache-control', 'no-store, no-cache');
    const caller = await admit(request, services, route);
    const input = await readInput(request, route);
    const lacking = await announceLookup(
      services,
      caller,
      declared,
      input,
      request.headers.referer,
    );
    const exchange: Exchange = {
      legacyPrefix: request.routeOptions.url?.startsWith('/v2/') ?? false,
      clientAddress: request.ip,
      sessionToken: sessionTokenOf(request),
      setSessionToken: (token) =>
        void reply.header('set-cookie', sessionCookie(token, services.config)),
      body: request.raw,
    };
    const answering = handler({ input, caller, services, exchange });
    if (lacking) reply.header('x-spoor-incomplete', lacking);
    return sendResult(reply, route, await (lacking ? unlessEmpty(answering, lacking) : answering));
  }

  for (const { method, path } of [key, ...(route.aliases ?? [])].map(splitRouteKey)) {
    const urls = path.startsWith('/pt/v2/') ? [path, path.slice('/pt'.length)] : [path];
    for (const url of urls) app.route({ method, url, handler: answer });
  }
}

/** Serves every route of the contract with the handler that a module gives for it. */
export function serveApi(app: FastifyInstance, services: Services): void {
  const handlers = new Map(
    services.modules.flatMap((module) => Object.entries(module.handlers ?? {})),
  );
  for (const declared of declaredRoutes) {
    const handler = handlers.get(declared.key) as Handler | undefined;
    if (!handler) throw new Error(`No module handles ${declared.key}`);
    serveRoute(app, services, declared, handler);
  }
}
