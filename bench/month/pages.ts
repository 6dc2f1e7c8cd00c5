import { nameOf } from '#bench/dns-data.ts';
import type { BenchServer } from '#bench/spoor.ts';
import { machineOf, serverOf } from '#bench/traffic-data.ts';
import { DAY_MS, toIsoTime } from '#contract/time.ts';

export interface Visit {
  server: BenchServer;
  list: string;
  now: number;
  /** Each turn looks at other values, so that no cache answers. */
  turn: number;
}

const siteOf = (turn: number): number => 300 + turn;

/** What each page asks for first. */
export const PAGES: Record<string, (visit: Visit) => Promise<unknown>[]> = {
  Overview: ({ server }) => [
    server.call('GET /api/v1/alerts', { size: 5 }),
    server.call('GET /api/v1/matches', { size: 5 }),
    server.call('GET /api/v1/network', {}),
    server.call('GET /api/v1/sources', {}),
  ],
  'A name': ({ server, turn }) => [
    server.call('GET /pt/v2/dns/passive', { query: nameOf(siteOf(turn)) }),
    server.call('GET /pt/v2/reputation', { query: nameOf(siteOf(turn)) }),
    server.call('GET /api/v1/contacts', { query: nameOf(siteOf(turn)) }),
  ],
  'An address': ({ server, turn }) => [
    server.call('GET /pt/v2/dns/passive', { query: serverOf(siteOf(turn)) }),
    server.call('GET /api/v1/seen', { query: serverOf(siteOf(turn)) }),
  ],
  'A machine': ({ server, now, turn }) => {
    const address = machineOf(1 + turn * 37);
    const day = { address, start: toIsoTime(now - DAY_MS), end: toIsoTime(now) };
    return [
      server.call('GET /api/v1/machines/:address', { address }),
      server.call('GET /api/v1/machines/:address/timeline', day),
      server.call('GET /api/v1/machines/:address/activity', day),
    ];
  },
  Machines: ({ server }) => [server.call('GET /api/v1/machines', {})],
  'New here': ({ server }) => [server.call('GET /api/v1/new-domains', {})],
  Matches: ({ server }) => [server.call('GET /api/v1/matches', {})],
  'A match': ({ server, turn }) => [
    server
      .call('GET /api/v1/matches', { page: 1 + turn, size: 1 })
      .then(({ results }) => server.call('GET /api/v1/matches/:id', { id: results[0]?.id ?? 0 })),
  ],
  Alerts: ({ server }) => [server.call('GET /api/v1/alerts', {})],
  'A list': ({ server, list: id }) => [
    server.call('GET /api/v1/lists/:id', { id }),
    server.call('GET /api/v1/lists/:id/entries', { id }),
    server.call('GET /api/v1/lists/:id/history', { id }),
  ],
  Priorities: ({ server }) => [
    server.call('GET /api/v1/attack-surface/summary', {}),
    server.call('GET /api/v1/attack-surface/fixes', {}),
  ],
  Imports: ({ server }) => [server.call('GET /api/v1/imports', {})],
};
