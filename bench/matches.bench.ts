// What a sensor's small post costs, however many matches there are and however long their history.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { addressOf, eveLine, nameOf } from './dns-data.ts';
import { percentile, report, scaled, scratchFolder, timeMs } from './harness.ts';
import { addUser, type BenchServer, cpuMs, serve } from './spoor.ts';

const MATCHES = scaled(5000);
const BUSY_MATCHES = scaled(100);
const MACHINES = scaled(2000);
const MONTHS = 3;
const POSTS = 20;
const LINES = 20;
const MONTH_MS = 31 * 86_400_000;

const machineOf = (index: number): string => `192.168.${index >> 8}.${index & 255}`;

function lineOf(record: number, machine: number, time = Date.now()): string {
  const address = addressOf(record);
  return eveLine({ time, client: machineOf(machine), name: nameOf(record), address });
}

function linesOf(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join('');
}

/** Answers once matches, findings and alerts are current. */
async function post(url: string, authorization: string, body: string): Promise<void> {
  const address = `${url}/api/v1/imports?wait=true`;
  const response = await fetch(address, { method: 'POST', headers: { authorization }, body });
  const { read, warnings } = (await response.json()) as ImportRecord;
  assert.deepEqual([read, warnings], [body.split('\n').length - 1, []]);
}

let newMachine = MACHINES;

/** The worst case: each line is about a different match, and comes from a machine that is new. */
async function reportPosts(server: BenchServer, label: string, user = server.authorization) {
  const smallPost = () => {
    const machine = ++newMachine;
    const body = linesOf(LINES, (record) => lineOf(record, machine));
    return post(server.url, user, body);
  };
  await smallPost();

  const times: number[] = [];
  const cpuBefore = cpuMs(server.pid);
  while (times.length < POSTS) times.push(await timeMs(smallPost));
  const cpu = Math.round((cpuMs(server.pid) - cpuBefore) / POSTS);
  report(`${label}, median (${cpu} ms of CPU)`, percentile(times, 0.5), 'ms', 150);
}

async function listAndSee(server: BenchServer): Promise<void> {
  const seen = linesOf(MATCHES, (record) => lineOf(record, 1));
  await post(server.url, server.authorization, seen);
  const indicators = Array.from({ length: MATCHES }, (_, record) => ({
    type: 'domain' as const,
    value: nameOf(record),
  }));
  await server.call('POST /api/v1/articles', { title: 'Report', indicators });
  const matches = () => server.call('GET /api/v1/matches', { size: 1 });
  while ((await matches()).pending) await sleep(200);
  assert.equal((await matches()).total, MATCHES);
}

async function addHistory({ url, authorization }: BenchServer): Promise<void> {
  for (let month = 0; month < MONTHS; month++) {
    const time = Date.now() - month * MONTH_MS;
    const ofMachine = (index: number) =>
      lineOf(index % BUSY_MATCHES, Math.floor(index / BUSY_MATCHES), time);
    await post(url, authorization, linesOf(BUSY_MATCHES * MACHINES, ofMachine));
  }
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder();
  const server = await serve(dataDir);
  const otherTenant = await addUser(dataDir, 'admin', '--org', 'Another');

  await reportPosts(server, 'A post with no matches');
  await listAndSee(server);
  await reportPosts(server, `With ${MATCHES} matches`);
  await addHistory(server);
  await reportPosts(server, `With ${BUSY_MATCHES} of them on ${MACHINES} machines`);
  await reportPosts(server, 'A post of another tenant', otherTenant);

  const { results } = await server.call('GET /api/v1/matches', {
    sort: 'machineCount',
    order: 'desc',
  });
  assert.equal(results[0]?.machineCount, MACHINES + 3 * (POSTS + 1));
  await server.stop();
}
