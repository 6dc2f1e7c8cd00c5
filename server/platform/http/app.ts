import { existsSync } from 'node:fs';
import { join } from 'node:path';
import staticFiles from '@fastify/static';
import fastify, { type FastifyInstance } from 'fastify';
import { AppError } from '#server/platform/errors.ts';
import { packageRoot } from '#server/platform/paths.ts';
import type { Services } from '#server/platform/services.ts';
import { serveApi } from './api.ts';
import { sendFailure } from './failures.ts';
import { checkHost } from './guards.ts';
import { meterRequests } from './request-meter.ts';
import { SECURITY_HEADERS } from './security-headers.ts';

const DASHBOARD = join(packageRoot, 'dist', 'dashboard');
const NOT_A_PAGE = /^\/+(?:api|blocklists|pt|v\d|assets)(?:\/|$)/;
const IDLE_SOCKET_MS = 5 * 60_000;

/** An asset's name changes with its content. Browsers ask for the icon at every change of page. */
function cachingOf(path: string): string {
  if (path.startsWith(join(DASHBOARD, 'assets'))) return 'public, max-age=31536000, immutable';
  return path.endsWith('.svg') ? 'public, max-age=86400' : 'no-cache';
}

async function serveDashboard(app: FastifyInstance): Promise<void> {
  const isBuilt = existsSync(join(DASHBOARD, 'index.html'));
  if (isBuilt) {
    await app.register(staticFiles, {
      root: DASHBOARD,
      wildcard: false,
      cacheControl: false,
      setHeaders: (response, path) => response.setHeader('cache-control', cachingOf(path)),
    });
  }
  app.setNotFoundHandler((request, reply) => {
    const path = request.url.split('?')[0] ?? '';
    if (NOT_A_PAGE.test(path) || !['GET', 'HEAD'].includes(request.method)) {
      throw new AppError('not_found', `There is no route ${request.method} ${path}.`);
    }
    if (!isBuilt) {
      throw new AppError('unavailable', 'The dashboard is not built. Run `npm run build`.');
    }
    return reply.sendFile('index.html');
  });
}

export interface TlsIdentity {
  cert: Buffer;
  key: Buffer;
}

export async function createApp(services: Services, tls?: TlsIdentity): Promise<FastifyInstance> {
  const { config } = services;
  const app = fastify({
    ...(tls && { https: tls }),
    trustProxy: config.trustedProxies.length > 0 && config.trustedProxies,
    connectionTimeout: IDLE_SOCKET_MS,
    frameworkErrors: sendFailure,
    routerOptions: {
      ignoreTrailingSlash: true,
      ignoreDuplicateSlashes: true,
      maxParamLength: 8192,
    },
  });

  // Bodies are read by `read-input.ts`, after the caller is admitted and whatever their label.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _body, done) => done(null));
  app.addHook('onRequest', (request, reply, done) => {
    reply.headers(SECURITY_HEADERS);
    delete request.raw.headers['content-type'];
    checkHost(request, config);
    done();
  });
  app.setErrorHandler(sendFailure);
  meterRequests(app, services);

  app.get('/healthz', async () => ({ status: 'ok' }));
  serveApi(app, services);
  for (const module of services.modules) module.serveHttp?.(app, services);
  await serveDashboard(app);
  return app;
}
