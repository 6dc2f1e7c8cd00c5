import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Input } from '#contract/routes.ts';
import { DAY_MS, HOUR_MS, toIsoTime } from '#contract/time.ts';
import { openConnection } from '#server/platform/db/open.ts';
import { nameOf } from './dns-data.ts';
import { percentile, report, scratchFolder, timeMs } from './harness.ts';
import { manyEvents, OFFICE_EVENTS } from './many-events.ts';
import { type BenchServer, memoryMb, serve } from './spoor.ts';
import {
  DAYS,
  digestOf,
  FIRST_DAY,
  machineOf,
  MACHINES,
  OFFICE_DAYS,
  officeDay,
  pathOf,
  RESOLVER,
  RESOLVER_FIRST_DAY,
  RESOLVER_NAMES_A_DAY,
  serverOf,
} from './traffic-data.ts';

const RESOLVER_NAMES = DAYS * RESOLVER_NAMES_A_DAY;
/** Long enough for the server's threads to end. */
const SETTLE_MS = 120_000;

function reportDisk(dataDir: string): void {
  const connection = openConnection(dataDir, 'sightings');
  const bytes = connection
    .prepare("select sum(pgsize) from dbstat where aggregate = true and name like '%eventBlocks%'")
    .pluck()
    .get() as number;
  connection.close();
  const events = OFFICE_EVENTS + RESOLVER_NAMES;
  report('Disk of the events', bytes / events, 'bytes each', 25);
  const all = statSync(join(dataDir, 'sightings.db')).size;
  report('Disk with contacts, passive DNS, ledger and free pages', all / events, 'bytes each');
}

async function reportP95(
  label: string,
  { calls, atMostMs }: { calls: number; atMostMs?: number },
  call: (index: number) => Promise<unknown>,
): Promise<void> {
  const times: number[] = [];
  // The first call may have to start a thread.
  const first = await timeMs(() => call(calls));
  for (let index = 0; index < calls; index++) times.push(await timeMs(() => call(index)));
  const line = `${label}, p95 of ${calls} (first ${first.toFixed(0)})`;
  report(line, percentile(times, 0.95), 'ms', atMostMs);
}

function windowOf(start: number, length: number): { start: string; end: string } {
  return { start: toIsoTime(start), end: toIsoTime(start + length - 1) };
}

async function readEvents(server: BenchServer): Promise<void> {
  const find = async (input: Input<'GET /api/v1/events'>): Promise<void> =>
    assert.ok((await server.call('GET /api/v1/events', input)).total > 0);
  const machine = (call: number): string => machineOf((call * 37) % MACHINES);
  const timeline = { calls: 40, atMostMs: 300 };

  await reportP95('A day of a machine’s events', timeline, (call) => {
    const day = windowOf(FIRST_DAY + (call % OFFICE_DAYS) * DAY_MS, DAY_MS);
    return find({ machine: machine(call), size: 500, ...day });
  });
  await reportP95('A machine’s newest events, and its total', timeline, (call) =>
    find({ machine: machine(call) }),
  );
  await reportP95('The newest events of all', timeline, () => find({}));

  const values = {
    'a rare name': nameOf(300_000),
    'the most popular name': nameOf(0),
    'the most popular address': serverOf(0),
    'a URL': `http://${nameOf(0)}${pathOf(0)}`,
    'a file hash': digestOf('sha256', 0),
  };
  for (const [label, query] of Object.entries(values)) {
    await reportP95(`Events of ${label}`, { calls: 3 }, () => find({ query }));
  }
}

/** Each page's requests together, as the browser sends them. */
async function readPages(server: BenchServer): Promise<void> {
  await reportP95(
    'A machine’s page and a day of its timeline',
    { calls: 40, atMostMs: 300 },
    async (call) => {
      const address = machineOf((call * 41) % MACHINES);
      const day = { address, ...windowOf(FIRST_DAY + (call % OFFICE_DAYS) * DAY_MS, DAY_MS) };
      await server.call('GET /api/v1/machines/:address', { address, at: day.end });
      const [timeline] = await Promise.all([
        server.call('GET /api/v1/machines/:address/timeline', day),
        server.call('GET /api/v1/machines/:address/activity', day),
        server.call('GET /api/v1/matches', { machine: address, size: 3 }),
      ]);
      assert.ok(timeline.results.length > 0);
    },
  );
  await reportP95('A machine’s activity over all time', { calls: 20, atMostMs: 300 }, (call) =>
    server.call('GET /api/v1/machines/:address/activity', { address: machineOf(call * 43) }),
  );

  const end = toIsoTime(FIRST_DAY + (OFFICE_DAYS - 1) * DAY_MS);
  await reportP95('New here, a week', { calls: 10, atMostMs: 1000 }, async () => {
    const [, week] = await Promise.all([
      server.call('GET /api/v1/new-domains', { end, period: 'today', size: 1 }),
      server.call('GET /api/v1/new-domains', { end, size: 1 }),
    ]);
    assert.ok(week.total > 0);
    await server.call('GET /api/v1/new-domains', { end });
  });
}

async function readResolver(server: BenchServer): Promise<void> {
  const noon = RESOLVER_FIRST_DAY + 100 * DAY_MS + 12 * HOUR_MS;
  const listings: [string, Partial<Input<'GET /api/v1/contacts'>>, number][] = [
    ['newest', {}, RESOLVER_NAMES],
    ['filtered', { filter: nameOf(300_000) }, 1],
    ['filtered to a tenth', { filter: 'login.site' }, RESOLVER_NAMES / 10],
    ['in an hour', windowOf(noon, HOUR_MS), RESOLVER_NAMES_A_DAY / 24],
    ['in 30 days', windowOf(noon, 30 * DAY_MS), RESOLVER_NAMES_A_DAY * 30],
    ['by count', { sort: 'count' }, RESOLVER_NAMES],
    ['by name', { sort: 'peer' }, RESOLVER_NAMES],
  ];
  for (const [label, listing, total] of listings) {
    const input = { ...listing, query: RESOLVER, as: 'machine' as const };
    await reportP95(`The resolver’s contacts, ${label}`, { calls: 3, atMostMs: 500 }, async () =>
      assert.equal((await server.call('GET /api/v1/contacts', input)).total, total),
    );
  }
}

/** Names, addresses, URLs and hashes in equal parts. One in 25 is in the logs. */
async function checkReport(server: BenchServer): Promise<void> {
  const indicators = Array.from({ length: 250 }, (_, index) => {
    const site = index < 10 ? 1000 + index * 5 : -index;
    const name = index < 10 ? nameOf(site) : `unseen-${index}.example`;
    return [
      { type: 'domain' as const, value: name },
      { type: 'ip' as const, value: index < 10 ? serverOf(site) : `203.0.113.${index}` },
      { type: 'url' as const, value: `http://${name}${pathOf(site)}` },
      { type: 'hash_md5' as const, value: digestOf('md5', site) },
    ];
  }).flat();

  let seen = 0;
  const elapsed = await timeMs(async () => {
    const { guid } = await server.call('POST /api/v1/articles', { title: 'Report', indicators });
    const coverage = () => server.call('GET /api/v1/articles/:guid/coverage', { guid });
    while ((await coverage()).pending) await sleep(50);
    ({ seen } = await coverage());
  });
  assert.ok(seen >= 20);
  report(`A report of 1,000 mixed indicators, ${seen} of them seen`, elapsed / 1000, 's', 10);
}

async function postLines({ url, authorization }: BenchServer): Promise<void> {
  const lines = officeDay(OFFICE_DAYS).split('\n', 2000);
  const header = lines.splice(0, 3);
  await reportP95('A post of 20 lines', { calls: 40, atMostMs: 150 }, async () => {
    const body = [...header, ...lines.splice(0, 20), ''].join('\n');
    const options = { method: 'POST', body, headers: { authorization } };
    const response = await fetch(`${url}/api/v1/imports?wait=true`, options);
    assert.equal(((await response.json()) as { read: number }).read, 20);
  });
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await manyEvents());
  reportDisk(dataDir);
  const server = await serve(dataDir);
  report('Idle server, fresh', memoryMb(server.pid, 'VmRSS'), 'MB', 150);
  await postLines(server);
  await readEvents(server);
  await readPages(server);
  await readResolver(server);
  await checkReport(server);
  report('Server, peak memory', memoryMb(server.pid, 'VmHWM'), 'MB', 512);
  await sleep(SETTLE_MS);
  report('Idle server, afterwards', memoryMb(server.pid, 'VmRSS'), 'MB', 150);
  await server.stop();
}
