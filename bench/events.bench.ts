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
const STARTING_MS = 10_000;

function reportDisk(dataDir: string): void {
  const connection = openConnection(dataDir, 'sightings');
  const bytes = connection
    .prepare(
      `select sum(pgsize) from sqlite_schema cross join dbstat using (name)
      where tbl_name = 'eventBlocks' and aggregate = true`,
    )
    .pluck()
    .get() as number;
  connection.close();
  const events = OFFICE_EVENTS + RESOLVER_NAMES;
  report('Disk of the events', bytes / events, 'bytes each', 25);
  const all = statSync(join(dataDir, 'sightings.db')).size;
  report('Disk with contacts, passive DNS, ledger and free pages', all / events, 'bytes each');
}

type Post = () => Promise<void>;

interface Calls {
  calls: number;
  atMostMs?: number;
  beforeEach?(): Promise<void>;
}

async function reportP95(
  label: string,
  { calls, atMostMs, beforeEach }: Calls,
  call: (index: number) => Promise<unknown>,
): Promise<void> {
  const times: number[] = [];
  // The first call may have to start a thread.
  const first = await timeMs(() => call(calls));
  for (let index = 0; index < calls; index++) {
    await beforeEach?.();
    times.push(await timeMs(() => call(index)));
  }
  const line = `${label}, p95 of ${calls} (first ${first.toFixed(0)})`;
  report(line, percentile(times, 0.95), 'ms', atMostMs);
}

/** Spreads the calls over all the months. */
const dayOf = (call: number): number => (call * 7) % OFFICE_DAYS;

function windowOf(start: number, length: number): { start: string; end: string } {
  return { start: toIsoTime(start), end: toIsoTime(start + length - 1) };
}

async function readEvents(server: BenchServer): Promise<void> {
  const find = async (input: Input<'GET /api/v1/events'>): Promise<void> =>
    assert.ok((await server.call('GET /api/v1/events', input)).total > 0);
  const machine = (call: number): string => machineOf((call * 37) % MACHINES);
  const timeline = { calls: 40, atMostMs: 300 };

  await reportP95('A day of a machine’s events', timeline, (call) => {
    const day = windowOf(FIRST_DAY + dayOf(call) * DAY_MS, DAY_MS);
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
    await reportP95(`Events of ${label}`, { calls: 1 }, () => find({ query }));
  }
}

/** Each page's requests together, as the browser sends them. */
async function readPages(server: BenchServer): Promise<void> {
  async function openMachine(address: string, window: { start?: string; end?: string }) {
    await server.call('GET /api/v1/machines/:address', { address, at: window.end });
    const [timeline, activity] = await Promise.all([
      server.call('GET /api/v1/machines/:address/timeline', { address, ...window }),
      server.call('GET /api/v1/machines/:address/activity', { address, ...window }),
      server.call('GET /api/v1/matches', { machine: address, size: 3 }),
    ]);
    assert.ok(timeline.results.length > 0 && activity.total > 0);
  }
  const pages = { calls: 40, atMostMs: 300 };
  await reportP95('A machine’s page, over all time', pages, (call) =>
    openMachine(machineOf(call * 43), {}),
  );
  await reportP95('A machine’s page, and a day of its timeline', pages, (call) =>
    openMachine(machineOf(call * 41), windowOf(FIRST_DAY + dayOf(call) * DAY_MS, DAY_MS)),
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

async function readResolver(server: BenchServer, post: Post): Promise<void> {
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
  // A post empties the server's caches, as a live sensor's would.
  const calls = { calls: 3, atMostMs: 500, beforeEach: post };
  for (const [label, listing, total] of listings) {
    const input = { ...listing, query: RESOLVER, as: 'machine' as const };
    await reportP95(`The resolver’s contacts, ${label}`, calls, async () =>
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

/** Returns what posts the next 20 lines of today. */
function sensorOf({ url, authorization }: BenchServer): Post {
  const lines = officeDay(OFFICE_DAYS).split('\n', 2000);
  const header = lines.splice(0, 3);
  return async () => {
    const body = [...header, ...lines.splice(0, 20), ''].join('\n');
    const options = { method: 'POST', body, headers: { authorization } };
    const response = await fetch(`${url}/api/v1/imports?wait=true`, options);
    assert.equal(((await response.json()) as { read: number }).read, 20);
  };
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await manyEvents());
  reportDisk(dataDir);
  const server = await serve(dataDir);
  await sleep(STARTING_MS);
  report('Idle server, fresh', memoryMb(server.pid, 'VmRSS'), 'MB', 150);
  const post = sensorOf(server);
  await reportP95('A post of 20 lines', { calls: 40, atMostMs: 150 }, post);
  // First, so that the machines have matches.
  await checkReport(server);
  await readEvents(server);
  await readPages(server);
  await readResolver(server, post);
  report('Server, peak memory', memoryMb(server.pid, 'VmHWM'), 'MB', 512);
  await sleep(SETTLE_MS);
  report('Idle server, afterwards', memoryMb(server.pid, 'VmRSS'), 'MB', 150);
  await server.stop();
}
