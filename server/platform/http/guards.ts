import { isIP } from 'node:net';
import type { FastifyRequest } from 'fastify';
import type { Config } from '#server/platform/config.ts';
import { forbidden } from '#server/platform/errors.ts';

/**
 * Refuses names that the operator has not given the server, which stops DNS rebinding. An address
 * cannot be rebound, so any is accepted. No link is ever built from this header.
 */
export function checkHost(request: FastifyRequest, config: Config): void {
  const host = (request.headers.host ?? '').toLowerCase().replace(/:\d+$/, '');
  if (host === 'localhost' || isIP(host.replace(/^\[|\]$/g, ''))) return;
  if (host === new URL(config.baseUrl).hostname || config.allowedHosts.includes(host)) return;
  throw forbidden(
    'This server does not answer to that host name. Start it with --base-url to add one.',
  );
}

/** A write from a browser must come from our own pages. One with a key and no Origin is a script's. */
export function checkOrigin(request: FastifyRequest, config: Config, bySession: boolean): void {
  const { origin, host } = request.headers;
  if (request.method === 'GET' || request.method === 'HEAD') return;
  if (origin === undefined && !bySession) return;
  const ours = [new URL(config.baseUrl).origin, `http://${host}`, `https://${host}`];
  if (origin !== undefined && ours.includes(origin)) return;
  throw forbidden('This change did not come from a page of this server, so it was refused.');
}
