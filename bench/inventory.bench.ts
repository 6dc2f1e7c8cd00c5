import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eveLine, manySightings } from './dns-data.ts';
import {
  cachedFile,
  percentile,
  report,
  reportLatency,
  scaled,
  scratchFolder,
  timeMs,
} from './harness.ts';
import { type BenchServer, editTimesDuring, memoryMb, serve, spoor } from './spoor.ts';

const DOMAIN = 'estate.example';
const SEEDS = [DOMAIN, '2001:db8:1::/48'];
/** Four hosts share an address, so hosts and addresses together make 100,000 assets. */
const HOSTS = scaled(80_000);
const ASSETS = HOSTS + Math.ceil(HOSTS / 4) + SEEDS.length;
const EDITED = Math.ceil(HOSTS / 8);
const SEARCH = 'POST /v1/globalinventory/search';

function hostLine(host: number): string {
  const machine = Math.floor(host / 4) + 1;
  const address = `2001:db8:1::${machine.toString(16)}`;
  const name = `h${host}.team${host % 8}.${DOMAIN}`;
  return eveLine({
    time: Date.UTC(2024, 2, 1) + host * 1000,
    client: '192.168.1.1',
    name,
    address,
  }).replaceAll('"A"', '"AAAA"');
}

async function discovered(server: BenchServer): Promise<void> {
  while ((await server.call('GET /api/v1/inventory/status', {})).discovering) await sleep(100);
}

async function measureSearches(server: BenchServer): Promise<void> {
  const team = { name: 'name', operator: 'CONTAINS', value: '.team3.' };
  const edit = {
    query: team,
    properties: [
      { name: 'priority', value: 'HIGH' },
      { name: 'tag', value: 'bench' },
    ],
  };
  await server.call('POST /v0/workspace/tag', { tags: [{ name: 'bench', color: 'red' }] });
  const editMs = await timeMs(async () =>
    assert.equal((await server.call('POST /v1/globalinventory/update', edit)).updated, EDITED),
  );
  report(`Bulk edit of ${EDITED.toLocaleString('en')} assets`, editMs, 'ms', 2000);

  const searches = [
    ['all assets', undefined, ASSETS],
    ['by text', team, EDITED],
    ['by tag', { name: 'tag', operator: 'EQ', value: 'bench' }, EDITED],
    ['by type', { name: 'type', operator: 'EQ', value: 'HOST' }, HOSTS],
  ] as const;
  for (const [label, filters, total] of searches) {
    await reportLatency(
      `Search with facets, ${label}`,
      { calls: 30, atMostMs: 200 },
      async (call) => {
        const page = await server.call(SEARCH, {
          filters,
          page: call % 3,
          sort: call % 2 ? 'lastSeen' : 'name',
        });
        assert.equal(page.totalElements, total);
      },
    );
  }
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await manySightings());
  const estate = await cachedFile('estate.json', function* () {
    for (let host = 0; host < HOSTS; host++) yield hostLine(host);
  });
  await spoor('import', estate, '--no-contacts', '--data', dataDir);
  const server = await serve(dataDir);

  const discovery = timeMs(async () => {
    await server.call('POST /api/v1/inventory/seeds', { values: SEEDS });
    await discovered(server);
  });
  const edits = await editTimesDuring(server, discovery);
  assert.equal((await server.call('GET /api/v1/inventory/status', {})).approved, ASSETS);
  report(`Discovery of ${ASSETS.toLocaleString('en')} assets`, (await discovery) / 1000, 's', 60);
  report('Peak memory of the server', memoryMb(server.pid, 'VmHWM'), 'MB', 512);
  report('An edit during discovery, p99', percentile(edits, 0.99), 'ms', 100);
  await measureSearches(server);

  const small = join(scratchFolder(), 'eve.json');
  writeFileSync(small, Array.from({ length: 100 }, (_, index) => hostLine(HOSTS + index)).join(''));
  const { seconds } = await spoor('import', small, '--no-contacts', '--data', dataDir);
  assert.equal((await server.call('GET /api/v1/inventory/status', {})).approved, ASSETS + 125);
  report('Importing 100 more hosts, from start to exit', seconds, 's');
  await server.stop();
}
