// How long a small lookup waits while someone else makes a heavy request.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXPORT_FORMATS } from '#contract/terms/exports.ts';
import {
  BUSY_ADDRESS,
  BUSY_NAMES,
  eveLine,
  MANY_RECORDS,
  manySightings,
  nameOf,
} from './dns-data.ts';
import { cachedFile, report, scaled, scratchFolder, timeMs } from './harness.ts';
import { type BenchServer, memoryMb, serve, spoor } from './spoor.ts';

const LONGEST_WAIT_MS = 250;
const PAUSE_MS = 5;
const BATCH = scaled(10_000);
const ARTIFACTS = BATCH * 10;
/** The most that an article's export holds. */
const INDICATORS = scaled(100_000);
const HOSTS = scaled(100_000);
const DOMAIN = 'estate.example';
/** The store refuses to merge more. */
const MOST_ROWS = 2_000_000;

interface Heavy {
  label: string;
  path: string;
  method?: string;
  body?: object;
  status?: number;
  /** The reply holds this text so many times. */
  holds: [text: string, times: number];
}

const numbered = <Item>(count: number, itemOf: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => itemOf(index));

/** The body stays in pieces: joining it here would delay the lookups that are being timed. */
async function send(server: BenchServer, heavy: Heavy, body: string): Promise<Buffer[]> {
  const headers = { authorization: server.authorization, 'content-length': body.length };
  const sending = request(server.url + heavy.path, { method: heavy.method, headers }).end(body);
  const [reply] = (await once(sending, 'response')) as [IncomingMessage];
  assert.equal(reply.statusCode, heavy.status ?? 200, heavy.label);
  return (await reply.toArray()) as Buffer[];
}

function occurrences(body: Buffer, text: string): number {
  let count = 0;
  for (let at = body.indexOf(text); at >= 0; at = body.indexOf(text, at + 1)) count++;
  return count;
}

async function smallLookup(server: BenchServer, call: number): Promise<void> {
  const query = nameOf((call * 7919) % MANY_RECORDS);
  assert.equal((await server.call('GET /pt/v2/dns/passive', { query })).totalRecords, 1);
}

async function measure(server: BenchServer, heavy: Heavy): Promise<void> {
  const body = heavy.body ? JSON.stringify(heavy.body) : '';
  let pieces: Buffer[] = [];
  const answered = timeMs(async () => (pieces = await send(server, heavy, body)));
  const waits: number[] = [];
  do waits.push(await timeMs(() => smallLookup(server, waits.length)));
  while (!(await Promise.race([answered, sleep(PAUSE_MS)])));

  const reply = Buffer.concat(pieces);
  const [text, times] = heavy.holds;
  assert.equal(occurrences(reply, text), times, heavy.label);
  const cost = `${((await answered) / 1000).toFixed(1)} s, ${(reply.length / 1e6).toFixed(1)} MB`;
  report(`${heavy.label} (${cost})`, Math.max(...waits), 'ms', LONGEST_WAIT_MS);
}

function lookups(): Heavy[] {
  const passive = '/pt/v2/dns/passive';
  const inBlock = MANY_RECORDS - BUSY_NAMES;
  const onBlock = (label: string, query: string, records: number): Heavy => ({
    label,
    path: `${passive}?query=10.0.0.0/8${query}`,
    ...(inBlock > MOST_ROWS
      ? { status: 413, holds: ['"code":"too_large"', 1] }
      : { holds: ['"recordHash"', records] }),
  });
  return [
    {
      label: 'The busy address, unpaged',
      path: `${passive}?query=${BUSY_ADDRESS}`,
      holds: ['"recordHash"', BUSY_NAMES],
    },
    {
      label: 'Its unique answers',
      path: `${passive}/unique?query=${BUSY_ADDRESS}`,
      holds: ['.site-', BUSY_NAMES * 2],
    },
    {
      label: "A table export's page of it",
      path: `${passive}?query=${BUSY_ADDRESS}&size=${BATCH}&sort=resolve`,
      holds: ['"recordHash"', BATCH],
    },
    onBlock('A /8, first page', '&size=25', 25),
    onBlock('A /8, unpaged', '', inBlock),
    {
      label: 'A keyword in every name',
      path: '/pt/v2/dns/search/keyword?query=site-',
      holds: ['"focusPoint"', 2000],
    },
    {
      label: `${HOSTS} subdomains`,
      path: `/pt/v2/enrichment/subdomains?query=${DOMAIN}`,
      holds: ['"host-', HOSTS],
    },
    {
      label: `A bulk lookup of ${BATCH}`,
      path: '/api/v1/lookups',
      method: 'POST',
      body: { values: numbered(BATCH, nameOf) },
      holds: ['"resolutions":1,', BATCH],
    },
  ];
}

async function measureProject(server: BenchServer): Promise<void> {
  const { guid: project } = await server.call('PUT /pt/v2/project', { name: 'Large' });
  const batchFrom = (start: number) => ({
    artifacts: numbered(BATCH, (index) => ({ project, query: nameOf(start + index), tags: ['a'] })),
  });
  for (let start = BATCH; start < ARTIFACTS; start += BATCH) {
    await server.call('PUT /pt/v2/artifact/bulk', batchFrom(start));
  }
  const requests: Heavy[] = [
    {
      label: `Adding ${BATCH} artifacts`,
      path: '/pt/v2/artifact/bulk',
      method: 'PUT',
      body: batchFrom(0),
      holds: ['"success":true', BATCH],
    },
    {
      label: `${ARTIFACTS} artifacts, unpaged`,
      path: `/pt/v2/artifact?project=${project}`,
      holds: ['.site-', ARTIFACTS],
    },
    ...EXPORT_FORMATS.map((format): Heavy => ({
      label: `Their export as ${format}`,
      path: `/api/v1/projects/${project}/export?format=${format}`,
      holds: ['.site-', ARTIFACTS * (format === 'stix' ? 2 : 1)],
    })),
    {
      label: 'Deleting their project',
      path: `/pt/v2/project?project=${project}`,
      method: 'DELETE',
      holds: ['"name":"Large"', 1],
    },
  ];
  for (const heavy of requests) await measure(server, heavy);
}

async function measureArticle(server: BenchServer): Promise<void> {
  const { articles } = await server.call('GET /pt/v2/articles', { values: false });
  const article = `/api/v1/articles/${articles[0]?.guid}`;
  const paths: [label: string, path: string, listed: number][] = [
    [`${INDICATORS} indicators, unpaged`, '/pt/v2/articles/indicators', INDICATORS],
    ['Their article', `/pt/v2/articles/${articles[0]?.guid}`, Math.min(INDICATORS, 10_000)],
    ['A page of them by value', `${article}/indicators?sort=value&page=10`, 25],
    ['Their export as stix', `${article}/export?format=stix`, INDICATORS * 2],
  ];
  for (const [label, path, listed] of paths) {
    await measure(server, { label, path, holds: ['.listed.test', listed] });
  }
}

async function measureInventory(server: BenchServer): Promise<void> {
  await server.call('POST /api/v1/inventory/seeds', { values: [DOMAIN] });
  while ((await server.call('GET /api/v1/inventory/status', {})).discovering) await sleep(100);
  const size = Math.min(HOSTS, 1000);
  const filters = { name: 'type', operator: 'EQ', value: 'HOST' };
  await measure(server, {
    label: "An inventory export's page, in detail",
    path: '/v1/globalinventory/search',
    method: 'POST',
    body: { size, filters },
    holds: ['"name":"host-', size],
  });
  await measure(server, {
    label: `Editing ${HOSTS} assets`,
    path: '/v1/globalinventory/update',
    method: 'POST',
    body: { query: filters, properties: [{ name: 'priority', value: 'HIGH' }] },
    holds: [`"updated":${HOSTS}}`, 1],
  });
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await manySightings());
  const estate = await cachedFile('heavy-estate.json', () =>
    numbered(HOSTS, (host) =>
      eveLine({
        time: Date.UTC(2024, 2, 1),
        client: '192.168.1.1',
        name: `host-${host}.${DOMAIN}`,
        // Four hosts an address: many more would be taken for a wildcard.
        address: `198.18.${host >> 10}.${(host >> 2) & 255}`,
      }),
    ),
  );
  const list = await cachedFile('heavy-blocklist.txt', () =>
    numbered(INDICATORS, (index) => `name-${index}.listed.test\n`),
  );
  await spoor('import', estate, list, '--no-contacts', '--data', dataDir);

  const server = await serve(dataDir);
  for (let call = 0; call < 100; call++) await smallLookup(server, call);
  console.log('  The slowest small lookup during each request, with its own time and size:');
  for (const heavy of lookups()) await measure(server, heavy);
  await measureProject(server);
  await measureArticle(server);
  await measureInventory(server);
  report('Peak memory of the server', memoryMb(server.pid, 'VmHWM'), 'MB');
  await server.stop();
}
