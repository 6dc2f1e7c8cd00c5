import type { FastifyInstance } from 'fastify';
import { logInfo } from '#server/platform/log.ts';
import { perInstance, type Services } from '#server/platform/services.ts';

export interface RequestCounts {
  /** By method and declared path, then by status. */
  byRoute: Map<string, Map<number, number>>;
  /** How many took longer than the bound before and no longer than this one. */
  durations: { boundMs: number; count: number }[];
  totalMs: number;
}

const BOUNDS_MS = [5, 25, 100, 250, 1000, 5000, Infinity];

export const requestCounts = perInstance<RequestCounts>(() => ({
  byRoute: new Map(),
  durations: BOUNDS_MS.map((boundMs) => ({ boundMs, count: 0 })),
  totalMs: 0,
}));

/** Counts and logs by the declared path. The real one may hold a token, or what was looked up. */
export function meterRequests(app: FastifyInstance, services: Services): void {
  const counts = requestCounts(services);
  app.addHook('onResponse', (request, { statusCode: status, elapsedTime }, done) => {
    const route = `${request.method} ${request.routeOptions.url ?? '*'}`;
    const statuses = counts.byRoute.get(route) ?? new Map<number, number>();
    counts.byRoute.set(route, statuses.set(status, (statuses.get(status) ?? 0) + 1));
    const bucket = counts.durations.find(({ boundMs }) => elapsedTime <= boundMs);
    if (bucket) bucket.count++;
    counts.totalMs += elapsedTime;
    if (services.config.logRequests) {
      logInfo('Request', { route, status, ms: Math.round(elapsedTime), client: request.ip });
    }
    done();
  });
}
