import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { eveLine, nameOf, replies } from './dns-data.ts';
import { cachedFile, percentile, report, scaled, scratchFolder } from './harness.ts';
import { cpuMs, serve, upload } from './spoor.ts';

const LINES = scaled(2_000_000);
const RECORDS = scaled(500_000);
const LURES = scaled(500);
const ROUNDS = 3;

const STARTS = 'quill lark amber north cedar harbor maple silver granite willow'.split(' ');
const ENDS = 'stone spur bank wind post freight works field line gate'.split(' ');
const BRANDS = STARTS.flatMap((start) => ENDS.map((end) => start + end));

/** The log of the `import` benchmark, in which one name in 1,000 imitates a brand. */
function logWithLures(): Promise<string> {
  const lures = new Map(
    Array.from({ length: LURES }, (_, index) => [
      nameOf(index * 1000),
      `${BRANDS[index % BRANDS.length]}-login-${index}.test`,
    ]),
  );
  return cachedFile('look-alikes.json', function* () {
    for (const reply of replies(LINES, RECORDS)) {
      yield eveLine({ ...reply, name: lures.get(reply.name) ?? reply.name });
    }
  });
}

/** The server's CPU seconds, from the upload until all that follows from it can be queried. */
async function importCost(log: string, brands: string[]): Promise<number> {
  const server = await serve(scratchFolder());
  const found = () => server.call('GET /api/v1/look-alikes', { size: 1 });
  // Both sides start with their threads running.
  await server.call('POST /api/v1/inventory/seeds', { values: ['192.0.2.0/24'] });
  for (const brand of brands) {
    await server.call('POST /api/v1/look-alikes/watched', { domain: `${brand}.example` });
  }
  do await sleep(2000);
  while ((await found()).pending);

  const before = cpuMs(server.pid);
  assert.equal((await upload(server, log)).read, LINES);
  const seconds = (cpuMs(server.pid) - before) / 1000;

  const { total, pending } = await found();
  assert.deepEqual([total, pending], [brands.length > 0 ? LURES : 0, false]);
  await server.stop();
  return seconds;
}

export async function run(): Promise<void> {
  const log = await logWithLures();
  const shares: number[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const plain = await importCost(log, []);
    const watching = await importCost(log, BRANDS);
    report(`Round ${round}, CPU time of an upload with nothing watched`, plain, 's');
    report(`Round ${round}, with ${BRANDS.length} domains watched`, watching, 's');
    shares.push((watching / plain - 1) * 100);
  }
  report('Watching adds, median', percentile(shares, 0.5), '%', 5);
}
