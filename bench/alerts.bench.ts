import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunksOf } from '#server/platform/db/sql.ts';
import { addressOf, eveLog, nameOf } from './dns-data.ts';
import { report, scaled, scratchFolder, timeMs } from './harness.ts';
import { type BenchServer, serve, spoor } from './spoor.ts';

const LINES = scaled(2_000_000);
const RECORDS = scaled(500_000);
const MONITORS = scaled(10_000);
const KEYWORDS = Math.ceil(MONITORS / 100);
/** One monitored name in ten gains a record in the import, as would be a very restless day. */
const CHANGED = Math.ceil(MONITORS / 10);
const ROUNDS = 2;

function monitoredValue(index: number): string {
  if (index < CHANGED) return nameOf(index * 50);
  if (index < CHANGED + KEYWORDS) return `brand${index.toString(36)}x`;
  return index % 4 === 0 ? addressOf(index).replace(/^10\./, '11.') : `quiet-${index}.example`;
}

async function startMonitors(server: BenchServer): Promise<void> {
  const { guid: project } = await server.call('PUT /pt/v2/project', { name: 'Watch' });
  const values = new Set(Array.from({ length: MONITORS }, (_, index) => monitoredValue(index)));
  for (const queries of chunksOf([...values], 2000)) {
    const artifacts = queries.map((query) => ({ project, query, monitor: true }));
    await server.call('PUT /pt/v2/artifact/bulk', { artifacts });
  }
  for (;;) {
    const { results, total } = await server.call('GET /api/v1/monitors', {
      sort: 'startedAt',
      size: 1,
    });
    assert.equal(total, values.size);
    if (results[0]?.startedAt) return;
    await sleep(100);
  }
}

async function folderWith(prepare: (server: BenchServer) => Promise<unknown>): Promise<string> {
  const folder = scratchFolder();
  const server = await serve(folder);
  await prepare(server);
  await server.stop();
  return folder;
}

export async function run(): Promise<void> {
  const log = await eveLog(LINES, RECORDS);
  const bare = await folderWith(() => Promise.resolve());
  const watched = await folderWith(async (server) => {
    const ms = await timeMs(() => startMonitors(server));
    report(`Starting ${MONITORS} monitors, with their baselines`, ms / 1000, 's');
  });

  // In turns, and the best of each, since the difference is small beside a machine's noise.
  const best = { bare: Infinity, watched: Infinity };
  let folder = '';
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, original] of [
      ['bare', bare],
      ['watched', watched],
    ] as const) {
      folder = scratchFolder(original);
      const { seconds } = await spoor('import', log, '--no-contacts', '--data', folder);
      best[name] = Math.min(best[name], seconds);
    }
  }

  const server = await serve(folder);
  assert.equal((await server.call('GET /pt/v2/monitor', {})).totalRecords, CHANGED);
  await server.stop();
  report('Import with no monitors', best.bare, 's');
  report(`Import with ${MONITORS} monitors, raising ${CHANGED} alerts`, best.watched, 's');
  report('Slower by', (best.watched / best.bare - 1) * 100, '%', 20);
}
