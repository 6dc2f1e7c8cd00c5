// A workspace in daily use: its sensors, feeds, scans, list and people.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { scaled, scratchFolder, timeMs } from '#bench/harness.ts';
import { type BenchServer, serve } from '#bench/spoor.ts';
import { DOMAIN, scanXml } from '#bench/surface-data.ts';
import { EVENTS_A_DAY, MACHINES, queryLog, trafficLog } from '#bench/traffic-data.ts';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { DAY_MS } from '#contract/time.ts';
import { type Clock, shiftedClock } from './clock.ts';
import { type Feeds, startFeeds, VISITED } from './feeds.ts';

export const SENSORS = ['sensor-1', 'sensor-2', 'sensor-3', 'sensor-4', 'sensor-5'];
const CAP_BYTES = 1024 ** 3;
/** Each host brings its address, which makes twice as many assets. */
const HOSTS = scaled(5000);

export interface Office {
  server: BenchServer;
  clock: Clock;
  feeds: Feeds;
  list: { id: string; url: string; etag: string };
  events: number;
}

/** Unless told not to wait, it answers once matches, findings and alerts are current. */
export async function post(
  { url, authorization }: BenchServer,
  source: string,
  body: string,
  wait = true,
): Promise<void> {
  const address = `${url}/api/v1/imports?wait=${wait}&source=${source}`;
  const response = await fetch(address, { method: 'POST', headers: { authorization }, body });
  const record = (await response.json()) as ImportRecord;
  assert.ok(response.ok && !record.error, JSON.stringify(record));
}

/** Making up a log blocks this thread, which must then notice the idle sockets that have closed. */
export async function noticeClosedSockets(): Promise<void> {
  await sleep(1);
  await setImmediate();
}

/** Posts what a sensor saw in the last span of time, and returns how long that took. */
export async function postTraffic(office: Office, sensor: number, spanMs: number): Promise<number> {
  const start = office.clock.now() - spanMs;
  const events = scaled((EVENTS_A_DAY * spanMs) / DAY_MS / SENSORS.length);
  const share = MACHINES / SENSORS.length;
  const machines: [number, number] = [sensor * share, (sensor + 1) * share - 1];
  const log = trafficLog({ seed: `${sensor} ${office.events}`, start, spanMs, events, machines });
  office.events += events;
  await noticeClosedSockets();
  return timeMs(() => post(office.server, SENSORS[sensor] ?? '', log));
}

export async function postScan({ server, clock }: Office): Promise<void> {
  const scan = [...scanXml(HOSTS, Math.floor(clock.now() / 1000))].join('');
  await noticeClosedSockets();
  await post(server, 'nmap', scan);
}

export async function fetchList({ list }: Office): Promise<void> {
  const response = await fetch(list.url, { headers: { 'if-none-match': list.etag } });
  assert.ok([200, 304].includes(response.status));
  await response.arrayBuffer();
  list.etag = response.headers.get('etag') ?? '';
}

/** Waits until no job, or none of this name, is running or due. */
export async function settle({ server }: Office, only?: string): Promise<void> {
  for (; ; await sleep(250)) {
    const { jobs } = await server.call('GET /api/v1/status', {});
    assert.deepEqual(
      jobs.filter(({ error }) => error),
      [],
    );
    const awaited = jobs.filter(({ name }) => !only || name === only);
    if (awaited.every(({ state, waiting }) => state !== 'running' && waiting === 0)) return;
  }
}

export async function openOffice(start: number): Promise<Office> {
  const clock = shiftedClock(start);
  const feeds = await startFeeds();
  const server = await serve(scratchFolder(), [`--allow-outbound=${feeds.host}`]);
  // The kernel refuses the process any writable memory past this, whether it is resident or not.
  execFileSync('prlimit', ['--pid', String(server.pid), `--data=${CAP_BYTES}`]);

  await feeds.follow(server);
  await post(server, SENSORS[0] ?? '', queryLog(VISITED, clock.now()));
  await server.call('POST /api/v1/inventory/seeds', { values: [DOMAIN] });
  const { id, url } = await server.call('POST /api/v1/lists', { name: 'Everything' });
  const office = { server, clock, feeds, list: { id, url: url ?? '', etag: '' }, events: 0 };
  await postScan(office);
  await settle(office);
  return office;
}
