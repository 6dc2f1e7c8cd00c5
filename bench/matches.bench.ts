import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFile, reportLatency, scaled, scratchFolder } from './harness.ts';
import { type BenchServer, serve, spoor } from './spoor.ts';

const MATCHES = scaled(5000);
const BUSY_MATCHES = 100;
const MACHINES = scaled(2000);
const MONTHS = ['2024-01', '2024-02', '2024-03'];
const POST_LINES = 20;
const POSTS = { calls: 40, atMostMs: 150 };

const listed = (index: number): string => `listed-${index}.example`;
const machineOf = (index: number): string => `10.0.${index >> 8}.${index & 255}`;

function query(machine: number, rrname: string, timestamp: string): string {
  const ends = { src_ip: machineOf(machine), src_port: 40000, dest_ip: '10.9.0.53', dest_port: 53 };
  const dns = { type: 'query', rrname, rrtype: 'A' };
  return `${JSON.stringify({ timestamp, event_type: 'dns', ...ends, dns })}\n`;
}

function* oneQueryEach(): Iterable<string> {
  for (let index = 0; index < MATCHES; index++) {
    yield query(0, listed(index), '2024-01-01T00:00:00Z');
  }
}

function* busyMonths(): Iterable<string> {
  for (const month of MONTHS) {
    for (let machine = 0; machine < MACHINES; machine++) {
      for (let index = 0; index < BUSY_MATCHES; index++) {
        yield query(machine, listed(index), `${month}-10T10:00:00Z`);
      }
    }
  }
}

let clock = Date.parse('2024-03-20T00:00:00Z');

/** The worst case: each line asks for another of the busiest indicators, and one is a new machine. */
async function post(server: BenchServer, authorization: string, round: number): Promise<void> {
  const lines = Array.from({ length: POST_LINES }, (_, line) => {
    const machine = line === 0 ? MACHINES + round : line;
    const name = listed((round * POST_LINES + line) % BUSY_MATCHES);
    return query(machine, name, new Date((clock += 1000)).toISOString());
  });
  const response = await fetch(`${server.url}/api/v1/imports?file=eve.json&wait=true`, {
    method: 'POST',
    headers: { authorization, 'content-type': 'application/octet-stream' },
    body: lines.join(''),
  });
  assert.equal(response.status, 200, await response.text());
}

async function addStranger(folder: string): Promise<string> {
  const user = ['user', 'add', `${randomUUID()}@example.com`, '--role', 'admin', '--org', 'Other'];
  const { output } = await spoor(...user, '--json', '--data', folder);
  const { username, apiKey } = JSON.parse(output) as Record<string, string>;
  return `Basic ${btoa(`${username}:${apiKey}`)}`;
}

async function measure(state: string, files: string[], matches: number): Promise<void> {
  const folder = scratchFolder();
  const server = await serve(folder);
  for (const file of files) await spoor('import', file, '--data', folder);
  assert.equal((await server.call('GET /api/v1/matches', { size: 1 })).total, matches);

  const tenants = { own: server.authorization, 'another tenant’s': await addStranger(folder) };
  for (const [whose, authorization] of Object.entries(tenants)) {
    // The first post starts the thread that imports.
    await post(server, authorization, POSTS.calls);
    const label = `${state}: ${whose} post`;
    await reportLatency(label, POSTS, (round) => post(server, authorization, round));
  }
  await server.stop();
}

export async function run(): Promise<void> {
  const list = join(scratchFolder(), 'indicators.txt');
  writeFileSync(list, Array.from({ length: MATCHES }, (_, index) => listed(index)).join('\n'));
  const quiet = await cachedFile('matches-quiet.json', oneQueryEach);
  const busy = await cachedFile('matches-busy.json', busyMonths);

  await measure('No matches', [], 0);
  await measure(`${MATCHES} matches`, [list, quiet], MATCHES);
  await measure(`${BUSY_MATCHES} on ${MACHINES} machines`, [list, quiet, busy], MATCHES);
}
