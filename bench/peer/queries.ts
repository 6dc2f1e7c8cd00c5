import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { addressOf, nameOf } from '#bench/dns-data.ts';
import { percentile, scratchFolder, timeMs } from '#bench/harness.ts';

const SEQUENTIAL_REQUESTS = 1000;
const CYCLED_REQUESTS = 5000;

export type By = 'name' | 'address';

/** How to ask one server for the records of a name or an address. */
export interface Target {
  url: string;
  headers: Record<string, string>;
  requestFor(by: By, value: string): { path: string; body?: string };
  recordsIn(reply: unknown): { name: string; address: string; count: number }[];
}

export interface Workload {
  lines: number;
  records: number;
}

const sampled = (index: number, { records }: Workload): number => (index * 104_729) % records;
const valueOf = (by: By, record: number): string =>
  by === 'name' ? nameOf(record) : addressOf(record);

export function ask(target: Target, by: By, value: string, agent?: Agent): Promise<unknown> {
  const { path, body } = target.requestFor(by, value);
  const options = { method: body ? 'POST' : 'GET', headers: target.headers, agent };
  return new Promise((resolve, reject) => {
    request(target.url + path, options, (reply) => resolve(json(reply)))
      .on('error', reject)
      .end(body);
  });
}

/** The p99 of requests on one connection, each of whose answers is checked against the generator. */
export async function checkedLatencyMs(
  target: Target,
  by: By,
  workload: Workload,
): Promise<number> {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const times: number[] = [];
  for (let index = 0; index < SEQUENTIAL_REQUESTS; index++) {
    const record = sampled(index + CYCLED_REQUESTS, workload);
    let reply: unknown;
    times.push(
      await timeMs(async () => (reply = await ask(target, by, valueOf(by, record), agent))),
    );
    assert.deepEqual(
      target.recordsIn(reply).filter(({ name }) => name === nameOf(record)),
      [
        {
          name: nameOf(record),
          address: addressOf(record),
          count: workload.lines / workload.records,
        },
      ],
    );
  }
  agent.destroy();
  return percentile(times, 0.99);
}

function wrkScript(target: Target, by: By, workload: Workload): string {
  const quote = JSON.stringify;
  const headers = Object.entries(target.headers).map(
    ([name, value]) => `wrk.headers[${quote(name)}] = ${quote(value)}`,
  );
  const requests = Array.from({ length: CYCLED_REQUESTS }, (_, index) => {
    const { path, body } = target.requestFor(by, valueOf(by, sampled(index, workload)));
    return body ? `{"POST", ${quote(path)}, ${quote(body)}}` : `{"GET", ${quote(path)}}`;
  });
  return `${headers.join('\n')}
    local asked, position, threads = {${requests.join(',\n')}}, 0, {}
    answered = 0
    function setup(thread) table.insert(threads, thread) end
    function request()
      position = position % #asked + 1
      return wrk.format(asked[position][1], asked[position][2], nil, asked[position][3])
    end
    function response(status, headers, body)
      if body:find('"count"', 1, true) then answered = answered + 1 end
    end
    function done(summary) print("answered " .. threads[1]:get("answered") / summary.duration * 1e6) end`;
}

/** Replies a second over eight connections. Only one that holds a record counts. */
export async function lookupsPerSecond(
  target: Target,
  by: By,
  workload: Workload,
): Promise<number> {
  const script = join(scratchFolder(), 'lookups.lua');
  writeFileSync(script, wrkScript(target, by, workload));
  const { stdout } = await promisify(execFile)('wrk', [
    '-t1',
    '-c8',
    '-d4s',
    '-s',
    script,
    target.url,
  ]);
  return Number(/answered (\S+)/.exec(stdout)?.[1]);
}
