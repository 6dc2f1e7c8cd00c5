import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIST_FORMATS } from '#contract/terms/lists.ts';
import { nameOf } from './dns-data.ts';
import { cachedFile, report, reportLatency, scaled, scratchFolder, timeMs } from './harness.ts';
import { manyEvents, OFFICE_EVENTS } from './many-events.ts';
import { type BenchServer, memoryMb, serve, spoor } from './spoor.ts';
import { digestOf } from './traffic-data.ts';

const ENTRIES = Number(process.env.SPOOR_BENCH_ENTRIES ?? scaled(500_000));
const VISITED_SITES = 200;

/** Seven in ten are names. A few are sites that the office visits now and then. */
function entryOf(index: number): string {
  if (index < VISITED_SITES) return nameOf(1000 + index * 50);
  if (index % 10 === 0) return digestOf('sha256', 1e9 + index);
  if (index % 10 === 1) return `http://kit-${index}.example/${digestOf('md5', index).slice(0, 8)}`;
  if (index % 10 === 2) {
    return `2001:db8::${(1 + (index >> 16)).toString(16)}:${(index & 0xffff).toString(16)}`;
  }
  return `${digestOf('md5', index).slice(0, 10)}-listed.example`;
}

async function until(test: () => Promise<boolean>): Promise<void> {
  while (!(await test())) await sleep(100);
}

async function measureRehearsal(server: BenchServer, id: string): Promise<void> {
  const started = performance.now();
  const steps = new Set<number>();
  let rehearsal = await server.call('GET /api/v1/lists/:id/rehearsal', { id });
  while (rehearsal.state === 'running') {
    steps.add(rehearsal.progress);
    rehearsal = await server.call('GET /api/v1/rehearsals/:id', { id: rehearsal.id });
  }
  assert(
    rehearsal.result && rehearsal.result.requests > 0,
    rehearsal.error ?? 'It stopped nothing',
  );
  const events = OFFICE_EVENTS.toLocaleString('en');
  report(`Rehearsal against ${events} events`, (performance.now() - started) / 1000, 's', 30);
  report('Steps of progress seen', steps.size, '');
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await manyEvents());
  const file = await cachedFile(`iocs-${ENTRIES}.txt`, function* () {
    for (let index = 0; index < ENTRIES; index++) yield `${entryOf(index)}\n`;
  });
  await spoor('import', file, '--format', 'indicator-list', '--data', dataDir);
  const server = await serve(dataDir);

  const started = performance.now();
  const { id, url } = await server.call('POST /api/v1/lists', { name: 'Everything' });
  const list = () => server.call('GET /api/v1/lists/:id', { id });
  await until(async () => (await list()).state !== 'building');
  assert.equal((await list()).listed, ENTRIES);
  report(
    `Building a list of ${ENTRIES.toLocaleString('en')}`,
    (performance.now() - started) / 1000,
    's',
    60,
  );

  let etag = '';
  for (const format of LIST_FORMATS) {
    const ms = await timeMs(async () => {
      const response = await fetch(`${url}?format=${format}`);
      assert(response.ok && (await response.arrayBuffer()).byteLength > 0);
      if (format === 'domains') etag = response.headers.get('etag') ?? '';
    });
    report(`Download as ${format}`, ms, 'ms', 3000);
  }
  await reportLatency('An unchanged list', { calls: 100, atMostMs: 20 }, async () => {
    assert.equal((await fetch(`${url}`, { headers: { 'if-none-match': etag } })).status, 304);
  });
  report('Peak memory, built and downloaded', memoryMb(server.pid, 'VmHWM'), 'MB', 512);

  const clearing = await timeMs(async () => {
    await server.call('POST /pt/v2/actions/classification', {
      query: entryOf(0),
      classification: 'non_malicious',
    });
    await until(async () => (await list()).listed < ENTRIES);
  });
  report('From clearing a name until it has left', clearing / 1000, 's', 60);
  await measureRehearsal(server, id);
  report('Peak memory, rehearsed too', memoryMb(server.pid, 'VmHWM'), 'MB');
  await server.stop();
}
