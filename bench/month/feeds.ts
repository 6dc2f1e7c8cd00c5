// Four lists on loopback. Each hour replaces one value in 200, and keeps those that the office visits.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { nameOf } from '#bench/dns-data.ts';
import { scaled } from '#bench/harness.ts';
import type { BenchServer } from '#bench/spoor.ts';
import { digestOf } from '#bench/traffic-data.ts';

const NAMES = ['first', 'second', 'third', 'fourth'];
const VALUES_A_FEED = scaled(200_000) / NAMES.length;
const REPLACED = Math.ceil(VALUES_A_FEED / 200);

/** Sites that a few machines visit each day. */
export const VISITED = Array.from({ length: scaled(5000) }, (_, index) => nameOf(2000 + index));
/** Listed all month, and asked for only to time an alert. */
export const UNVISITED = Array.from({ length: 24 }, (_, index) => `implant-${index}.example`);

function valueOf(feed: number, index: number): string {
  const digest = digestOf('sha256', index * NAMES.length + feed + 1e9);
  if (index % 10 === 0) return digest;
  if (index % 10 === 1) return `http://kit-${digest.slice(0, 10)}.example/gate.php`;
  return `${digest.slice(0, 12)}-listed.example`;
}

function listOf(feed: number, edition: number): string {
  const lasting = [...VISITED, ...UNVISITED].filter((_, index) => index % NAMES.length === feed);
  const passing = Array.from({ length: VALUES_A_FEED - lasting.length }, (_, index) =>
    valueOf(feed, edition * REPLACED + index),
  );
  return `${[...lasting, ...passing].join('\n')}\n`;
}

export interface Feeds {
  host: string;
  follow(server: BenchServer): Promise<void>;
  /** Publishes the changes of so many hours, and waits until Spoor has fetched them all. */
  change(server: BenchServer, hours: number): Promise<void>;
  stop(): void;
}

export async function startFeeds(): Promise<Feeds> {
  let edition = 0;
  const publisher = createServer((request, response) => {
    const feed = Number(request.url?.slice(1));
    const etag = `"${edition}"`;
    if (request.headers['if-none-match'] === etag) response.writeHead(304).end();
    else response.writeHead(200, { etag }).end(listOf(feed, edition));
  });
  await once(publisher.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(publisher.address() as AddressInfo).port}`;

  async function successes(server: BenchServer): Promise<(string | null)[]> {
    const { results } = await server.call('GET /api/v1/live-sources', {});
    const feeds = NAMES.map((name) => results.find((source) => source.name === name));
    for (const feed of feeds) assert.equal(feed?.error, null);
    return feeds.map((feed) => feed?.lastSuccessAt ?? null);
  }

  async function fetchAll(server: BenchServer): Promise<void> {
    const before = await successes(server);
    for (const name of NAMES) await server.call('POST /api/v1/live-sources/:name/run', { name });
    while ((await successes(server)).some((at, feed) => at === before[feed])) await sleep(250);
  }

  return {
    host,
    async follow(server) {
      // Nothing but these four may be asked.
      for (const { name } of (await server.call('GET /api/v1/live-sources', {})).results) {
        await server.call('POST /api/v1/live-sources/:name', { name, enabled: false });
      }
      await server.call('PUT /api/v1/contact', { level: 'third-parties' });
      for (const [feed, name] of NAMES.entries()) {
        const address = `http://${host}/${feed}`;
        const format = 'indicator-list';
        await server.call('POST /api/v1/feeds', { name, address, format, everyHours: 1 });
      }
      await fetchAll(server);
    },
    change(server, hours) {
      edition += hours;
      return fetchAll(server);
    },
    stop: () => void publisher.close(),
  };
}
