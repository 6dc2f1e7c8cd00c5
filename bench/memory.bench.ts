// Twenty large requests at once, some paused and some abandoned, under a cap on memory.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { eveLine, nameOf } from './dns-data.ts';
import { cached, cachedFile, report, scaled, scratchFolder, timeMs } from './harness.ts';
import { addUser, type BenchServer, memoryMb, serve, spoor } from './spoor.ts';

const RECORDS = scaled(490_000);
const BATCH = scaled(10_000);
const ARTIFACTS = BATCH * 10;
const CAP_BYTES = 1024 ** 3;
const ABANDON_AFTER_MS = 1000;

/** `paused` reads only after the others have ended, and `dropped` hangs up at the first bytes. */
type Habit = 'reads' | 'paused' | 'abandoned' | 'dropped';
const HABITS: Habit[] = ['reads', 'paused', 'abandoned', 'paused', 'dropped'];

interface Large {
  path: string;
  /** A whole reply holds this text so many times. */
  holds: [text: string, times: number];
}

function fullBlock(): Promise<string> {
  return cached('full-block', async (dataDir) => {
    const log = await cachedFile('full-block.json', function* () {
      for (let record = 0; record < RECORDS; record++) {
        const address = `10.1.${(record >> 8) & 255}.${record & 255}`;
        const time = Date.UTC(2024, 2, 1) + ((record * 7919) % 500_000) * 1000;
        yield eveLine({ time, client: '192.168.1.1', name: nameOf(record), address });
      }
    });
    await spoor('import', log, '--no-contacts', '--data', dataDir);
  });
}

async function countIn(reply: IncomingMessage, text: string): Promise<number> {
  let count = 0;
  let tail = '';
  for await (const chunk of reply.setEncoding('latin1')) {
    const joined = tail + String(chunk);
    count += joined.split(text).length - 1;
    tail = joined.slice(1 - text.length);
  }
  return count;
}

/** Returns how the request ended. Anything but a whole answer or a 429 throws. */
async function ask(
  url: string,
  authorization: string,
  { holds: [text, times] }: Large,
  habit: Habit,
  resumed: Promise<unknown>,
): Promise<string> {
  const sending = request(url, { headers: { authorization }, agent: false }).end();
  if (habit === 'abandoned') {
    sending.on('error', () => {});
    await sleep(ABANDON_AFTER_MS);
    sending.destroy();
    return habit;
  }
  const [reply] = (await once(sending, 'response')) as [IncomingMessage];
  if (reply.statusCode === 429) return '429';
  assert.equal(reply.statusCode, 200);
  if (habit === 'dropped') {
    reply.destroy();
    return habit;
  }
  if (habit === 'paused') await resumed;
  assert.equal(await countIn(reply, text), times);
  return 'whole';
}

async function slowestLookupDuring(server: BenchServer, work: Promise<unknown>): Promise<number> {
  const ended = work.then(() => true);
  let slowest = 0;
  let call = 0;
  do {
    const query = nameOf((call++ * 7919) % RECORDS);
    const ms = await timeMs(() => server.call('GET /pt/v2/dns/passive', { query }));
    slowest = Math.max(slowest, ms);
  } while (!(await Promise.race([ended, sleep(50, false)])));
  return slowest;
}

async function twentyAtOnce(dataDir: string, label: string, users: string[], larges: Large[]) {
  const server = await serve(dataDir);
  // The kernel refuses the process any writable memory past this, whether it is resident or not.
  execFileSync('prlimit', ['--pid', String(server.pid), `--data=${CAP_BYTES}`]);
  // A process's first lookup also loads and compiles code, in the client as in the server.
  await server.call('GET /pt/v2/dns/passive', { query: nameOf(RECORDS - 1) });
  const unpaused: Promise<string>[] = [];
  const resumed = sleep(0).then(() => Promise.all(unpaused));
  const all = Array.from({ length: 20 }, (_, index) => {
    const habit = HABITS[index % HABITS.length] ?? 'reads';
    const large = larges[index % larges.length] as Large;
    const user = users[index % users.length] ?? '';
    const asking = ask(server.url + large.path, user, large, habit, resumed);
    if (habit !== 'paused') unpaused.push(asking);
    return asking;
  });

  const started = performance.now();
  const slowest = await slowestLookupDuring(server, Promise.all(all));
  const endings = await Promise.all(all);
  const counts = [...new Set(endings)].map(
    (ending) => `${endings.filter((each) => each === ending).length} ${ending}`,
  );
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(`  ${label}: ${counts.join(', ')}, in ${seconds} s`);
  report('Peak memory of the server', memoryMb(server.pid, 'VmHWM'), 'MB', 512);
  report('The slowest small lookup', slowest, 'ms', 250);
  await server.stop();
}

async function largeProject(dataDir: string): Promise<Large[]> {
  const server = await serve(dataDir);
  const { guid: project } = await server.call('PUT /pt/v2/project', { name: 'Large' });
  for (let start = 0; start < ARTIFACTS; start += BATCH) {
    const names = Array.from({ length: BATCH }, (_, index) => nameOf(start + index));
    const artifacts = names.map((query) => ({ project, query, tags: ['a'] }));
    await server.call('PUT /pt/v2/artifact/bulk', { artifacts });
  }
  await server.stop();
  const exported = `/api/v1/projects/${project}/export?format=`;
  return [
    { path: `/pt/v2/artifact?project=${project}`, holds: ['.site-', ARTIFACTS] },
    { path: `${exported}stix`, holds: ['.site-', ARTIFACTS * 2] },
    { path: `${exported}misp`, holds: ['.site-', ARTIFACTS] },
    { path: `${exported}csv`, holds: ['.site-', ARTIFACTS] },
  ];
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await fullBlock());
  const viewers: string[] = [];
  // Three users can hold every thread of the pool.
  while (viewers.length < 3) viewers.push(await addUser(dataDir, 'viewer'));

  const block: Large = {
    path: '/pt/v2/dns/passive?query=10.1.0.0/16',
    holds: ['"recordHash"', RECORDS],
  };
  await twentyAtOnce(dataDir, `A /16 with ${RECORDS} records`, viewers, [block]);
  const ofProject = await largeProject(dataDir);
  await twentyAtOnce(dataDir, `Lists and exports of ${ARTIFACTS} artifacts`, viewers, ofProject);
}
