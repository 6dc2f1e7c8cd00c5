import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIST_FORMATS } from '#contract/terms/lists.ts';
import { nameOf } from './dns-data.ts';
import { cachedFile, report, reportLatency, scaled, scratchFolder, timeMs } from './harness.ts';
import { manyEvents, OFFICE_EVENTS } from './many-events.ts';
import {
  type BenchServer,
  cpuMs,
  editTimesDuring,
  memoryMb,
  serve,
  spoor,
  upload,
} from './spoor.ts';
import { digestOf } from './traffic-data.ts';

const ENTRIES = Number(process.env.SPOOR_BENCH_ENTRIES ?? scaled(500_000));
const VISITED_SITES = 200;
const PATIENCE_MS = 5 * 60_000;
const NEW_NAMES = 1000;
const LAST_NAME = 'zz-ours.example';

/** Seven in ten are names. A few are sites that the office visits now and then. */
function entryOf(index: number): string {
  if (index < VISITED_SITES) return nameOf(1000 + index * 50);
  if (index === VISITED_SITES) return LAST_NAME;
  if (index % 10 === 0) return digestOf('sha256', 1e9 + index);
  if (index % 10 === 1) return `http://kit-${index}.example/${digestOf('md5', index).slice(0, 8)}`;
  if (index % 10 === 2) {
    return `2001:db8::${(1 + (index >> 16)).toString(16)}:${(index & 0xffff).toString(16)}`;
  }
  return `${digestOf('md5', index).slice(0, 10)}-listed.example`;
}

async function until(test: () => Promise<boolean>): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await test())) {
    assert(performance.now() < deadline, 'The list never reached the expected state');
    await sleep(200);
  }
}

interface Subject {
  server: BenchServer;
  id: string;
  url: string;
}

async function readList({ server, id }: Subject) {
  const list = await server.call('GET /api/v1/lists/:id', { id });
  assert.equal(list.error, null);
  return list;
}

/** Times a change from its start until readers get this many more entries. */
async function reportFollowing(
  subject: Subject,
  { label, gain }: { label: string; gain: number },
  change: () => Promise<unknown>,
): Promise<void> {
  const listed = (await readList(subject)).listed + gain;
  const cpuBefore = cpuMs(subject.server.pid);
  const ms = await timeMs(async () => {
    await change();
    await until(async () => (await readList(subject)).listed === listed);
  });
  const cpuSeconds = (cpuMs(subject.server.pid) - cpuBefore) / 1000;
  report(`Following ${label} (${cpuSeconds.toFixed(1)} s of CPU)`, ms / 1000, 's', 60);
}

/** In a long history the visited sites are held back as widely used. The rehearsal needs them. */
async function releaseHeld(subject: Subject): Promise<void> {
  const { server, id } = subject;
  const { listed, held } = await readList(subject);
  assert.equal(listed + held, ENTRIES);
  if (held === 0) return;
  const asked = { id, state: 'held', size: VISITED_SITES } as const;
  const { results } = await server.call('GET /api/v1/lists/:id/entries', asked);
  assert.equal(results.filter(({ hold }) => hold === 'widely-used').length, held);
  const values = results.map(({ value }) => value);
  await reportFollowing(subject, { label: `the release of ${held} names`, gain: held }, () =>
    server.call('POST /api/v1/lists/:id/releases', { id, values }),
  );
}

async function measureServing({ server, url }: Subject): Promise<void> {
  let etag = '';
  for (const format of LIST_FORMATS) {
    let body = '';
    const ms = await timeMs(async () => {
      const response = await fetch(`${url}?format=${format}`);
      assert(response.ok);
      body = await response.text();
      if (format === 'domains') etag = response.headers.get('etag') ?? '';
    });
    const lines = body.split('\n').length - 1;
    if (format === 'zeek') assert.equal(lines, ENTRIES + 1);
    report(`Download as ${format}, ${lines.toLocaleString('en')} lines`, ms, 'ms', 3000);
  }
  await reportLatency('An unchanged list', { calls: 1000, atMostMs: 20 }, async () => {
    assert.equal((await fetch(url, { headers: { 'if-none-match': etag } })).status, 304);
  });
  report('Peak memory, built and downloaded', memoryMb(server.pid, 'VmHWM'), 'MB', 512);
}

async function measureRehearsal({ server, id }: Subject): Promise<void> {
  const [started, cpuBefore] = [performance.now(), cpuMs(server.pid)];
  const steps = new Set<number>();
  let rehearsal = await server.call('GET /api/v1/lists/:id/rehearsal', { id });
  while (rehearsal.state === 'running') {
    steps.add(rehearsal.progress);
    rehearsal = await server.call('GET /api/v1/rehearsals/:id', { id: rehearsal.id });
  }
  const seconds = (performance.now() - started) / 1000;
  const cpuSeconds = ((cpuMs(server.pid) - cpuBefore) / 1000).toFixed(1);
  assert(rehearsal.result, rehearsal.error ?? undefined);
  const { requests, byEntry } = rehearsal.result;
  const visited = new Set(Array.from({ length: VISITED_SITES }, (_, index) => entryOf(index)));
  assert(requests > 0 && byEntry.every(({ value }) => visited.has(value)));

  const events = OFFICE_EVENTS.toLocaleString('en');
  report(`Rehearsal against ${events} events (${cpuSeconds} s of CPU)`, seconds, 's', 30);
  report('Requests that it would have stopped', requests, '');
  report('Steps of progress seen', steps.size, '');
}

async function measureFollowing(subject: Subject): Promise<void> {
  const { server } = subject;
  const verdict = { query: entryOf(0), classification: 'non_malicious' } as const;
  await reportFollowing(subject, { label: 'an all-clear', gain: -1 }, () =>
    server.call('POST /pt/v2/actions/classification', verdict),
  );

  const file = await cachedFile('new-iocs.txt', () =>
    Array.from({ length: NEW_NAMES }, (_, index) => `new-${index}.example\n`),
  );
  let id = 0;
  await reportFollowing(subject, { label: `${NEW_NAMES} new names`, gain: NEW_NAMES }, async () => {
    ({ id } = await upload(server, file, '&file=new-iocs.txt'));
  });
  await reportFollowing(subject, { label: 'their undo', gain: -NEW_NAMES }, () =>
    server.call('DELETE /api/v1/imports/:id', { id }),
  );

  // A new asset may bear on any entry, so all are judged again.
  await reportFollowing(subject, { label: 'a new asset', gain: -1 }, () =>
    server.call('POST /api/v1/inventory/seeds', { values: [LAST_NAME] }),
  );
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await manyEvents());
  const file = await cachedFile(`listed-iocs-${ENTRIES}.txt`, function* () {
    for (let index = 0; index < ENTRIES; index++) yield `${entryOf(index)}\n`;
  });
  const imported = await spoor('import', file, '--format', 'indicator-list', '--data', dataDir);
  report('Importing and matching the indicators', imported.seconds, 's');
  const server = await serve(dataDir);

  const [started, cpuBefore] = [performance.now(), cpuMs(server.pid)];
  const { id, url } = await server.call('POST /api/v1/lists', { name: 'Everything' });
  assert(url);
  const subject = { server, id, url };
  await until(async () => (await readList(subject)).state === 'ready');
  const cpuSeconds = ((cpuMs(server.pid) - cpuBefore) / 1000).toFixed(1);
  const building = `Building a list of ${ENTRIES.toLocaleString('en')} (${cpuSeconds} s of CPU)`;
  report(building, (performance.now() - started) / 1000, 's', 60);

  await releaseHeld(subject);
  await measureServing(subject);
  await measureRehearsal(subject);
  await measureFollowing(subject);

  const deleting = server.call('DELETE /api/v1/lists/:id', { id }).then(() => sleep(5000));
  const edits = await editTimesDuring(server, deleting);
  report('The slowest edit while the list is deleted', Math.max(...edits), 'ms', 100);
  report('Peak memory, rehearsed and followed too', memoryMb(server.pid, 'VmHWM'), 'MB');
  await server.stop();
}
