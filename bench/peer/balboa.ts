import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { eveLine } from '#bench/dns-data.ts';
import { scratchFolder, timeMs } from '#bench/harness.ts';
import { memoryMb } from '#bench/spoor.ts';
import { diskMb, type Figures, IMPORT_RATE, lookupFigures } from './figures.ts';
import { ask, type Target, type Workload } from './queries.ts';

const LAST_NAME = 'end-of-log.example';
const POLL_MS = 250;

const target: Target = {
  url: 'http://127.0.0.1:18080',
  headers: { 'content-type': 'application/json' },
  requestFor(by, value) {
    const entries = `entries(${by === 'name' ? 'rrname' : 'rdata'}:"${value}",limit:1000)`;
    const query = `{${entries}{rrname rrtype rdata count time_first time_last sensor_id}}`;
    return { path: '/', body: JSON.stringify({ query }) };
  },
  recordsIn(reply) {
    const { data } = reply as {
      data?: { entries?: { rrname: string; rdata: string; count: number }[] };
    };
    return (data?.entries ?? []).map(({ rrname, rdata, count }) => ({
      name: rrname,
      address: rdata,
      count,
    }));
  },
};

/** Its socket acknowledges nothing, so the clock stops when a last record can be looked up. */
async function feed(socket: string, log: string): Promise<void> {
  async function* lines(): AsyncIterable<Buffer | string> {
    yield* createReadStream(log);
    yield eveLine({
      time: Date.now(),
      client: '192.168.1.1',
      name: LAST_NAME,
      address: '192.0.2.1',
    });
  }
  await pipeline(lines, connect(socket));
  while (target.recordsIn(await ask(target, 'name', LAST_NAME)).length === 0) await sleep(POLL_MS);
}

export async function measureBalboa(log: string, workload: Workload): Promise<Figures> {
  const folder = scratchFolder();
  const [socket, feeders, store] = [
    join(folder, 'eve.sock'),
    join(folder, 'feeders.yaml'),
    join(folder, 'rocks'),
  ];
  const feeder = { name: 'eve', type: 'socket', path: socket, input_format: 'suricata_dns' };
  writeFileSync(feeders, JSON.stringify({ feeder: [feeder] }));

  const back = spawn('balboa-rocksdb', ['-d', store, '-l', '127.0.0.1', '-p', '14242'], {
    stdio: 'ignore',
  });
  await sleep(1000);
  const serving = [
    'serve',
    '-f',
    feeders,
    '-H',
    '127.0.0.1:14242',
    '-p',
    '18080',
    '-l',
    '/dev/null',
  ];
  const front = spawn('balboa', serving, { stdio: 'ignore' });
  await sleep(1000);
  try {
    const seconds = (await timeMs(() => feed(socket, log))) / 1000;
    return {
      [IMPORT_RATE]: workload.lines / seconds,
      'Import, peak memory MB': memoryMb(back.pid, 'VmHWM') + memoryMb(front.pid, 'VmHWM'),
      'Disk right after, MB': diskMb(store),
      ...(await lookupFigures(target, workload)),
    };
  } finally {
    for (const half of [front, back]) if (half.kill('SIGKILL')) await once(half, 'exit');
    rmSync(folder, { recursive: true });
  }
}
