import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addAdmin, spawnServer } from '#testing/command.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';
import { queueJob } from './job.ts';
import { Lane } from './lane.ts';
import { JobRunner } from './runner.ts';

const LINES = 320_000;
const NAMES = 1000;
const PATIENCE = { timeout: 50_000, interval: 10 };

const longLog = () =>
  Array.from({ length: LINES }, (_, line) =>
    eveReply(1_709_290_800 + line, [`h${line % NAMES}.long.example`, 'A', '192.0.2.1']),
  ).join('');

/** An instance whose failing jobs print nothing. */
async function startSilently() {
  const instance = await startInstance();
  onTestFinished(() => instance.stop());
  const quiet = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => quiet.mockRestore());
  return instance;
}

test('an import survives a cancel and a killed server, and so does an acknowledged edit', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'spoor-recovery-'));
  const asAdmin = await addAdmin(dataDir);
  let server = await spawnServer(dataDir);
  onTestFinished(async () => {
    await server.kill();
    rmSync(dataDir, { recursive: true });
  });
  const call = (...args) => asAdmin(server).call(...args);
  const until = (id, expected) =>
    vi.waitFor(async () => {
      const record = await call('GET /api/v1/imports/:id', { id });
      expect(record).toMatchObject(expected);
      return record;
    }, PATIENCE);
  const file = longLog();

  const first = await call('POST /api/v1/imports', {}, { file });
  await until(first.id, { state: 'running' });
  await call('POST /api/v1/imports/:id/cancel', first);
  expect((await until(first.id, { state: 'cancelled' })).read).toBeLessThan(LINES);

  const second = await call('POST /api/v1/imports', {}, { file });
  await until(second.id, { state: 'running', format: 'suricata' });
  await call('POST /pt/v2/actions/tags', { query: 'kept.example', tags: ['kept'] });
  await server.kill('SIGKILL');
  server = await spawnServer(dataDir);

  expect((await until(second.id, { state: 'done' })).known).toBeGreaterThan(100_000);
  const { results } = await call('GET /pt/v2/dns/passive', { query: '192.0.2.1' });
  expect(results.map(({ count }) => count)).toEqual(Array(NAMES).fill(LINES / NAMES));
  expect(await call('GET /pt/v2/actions/tags', { query: 'kept.example' })).toEqual({
    tags: ['kept'],
  });
}, 120_000);

test('a full database refuses an edit with its cause, keeps reading, and recovers', async () => {
  const instance = await startInstance();
  onTestFinished(() => instance.stop());
  const { analyst, services } = instance;
  const capPages = (pages) =>
    sql.raw(`pragma max_page_count = ${pages}`).execute(services.workspace);
  const many = { queries: Array.from({ length: 2000 }, (_, n) => `n${n}.example`), tags: ['many'] };
  await analyst.call('POST /pt/v2/actions/tags', { query: 'n1.example', tags: ['before'] });

  await capPages(1);
  expect((await analyst.request('POST /api/v1/tags', many)).body).toMatchObject({
    code: 'storage_full',
  });
  expect(await analyst.call('GET /pt/v2/actions/tags', { query: 'n1.example' })).toEqual({
    tags: ['before'],
  });
  await capPages(1_000_000);
  await analyst.call('POST /api/v1/tags', many);
});

test('an upload that waits is told when the disk stays full, and imports once there is room', async () => {
  const instance = await startSilently();
  const { analyst, services } = instance;
  const run = (text) => sql.raw(text).execute(services.workspace);
  // There is room to accept the upload, but none to note that its job has started.
  await run('create table ballast (bytes)');
  await run(`create trigger fill before update on jobs begin
    insert into ballast values (zeroblob(50000000)); end`);
  await run('pragma max_page_count = 2000');

  const file = eveReply('2024-03-01T10:00:00Z', ['held.example', 'A', '192.0.2.1']);
  const reply = await analyst.request('POST /api/v1/imports', { wait: true }, { file });
  expect(reply).toMatchObject({
    status: 507,
    body: { message: expect.stringMatching(/held up.*full/) },
  });

  await run('drop trigger fill');
  await instance.settled();
  expect((await analyst.call('GET /api/v1/imports')).results).toMatchObject([
    { state: 'done', read: 1 },
  ]);
});

test('a job whose failure finds no room to be shown is given up again later', async () => {
  const instance = await startSilently();
  const full = Object.assign(new Error('full'), { code: 'SQLITE_FULL' });
  const onGivingUp = vi.fn().mockRejectedValueOnce(full);
  const job = { name: 'cramped', lane: 'test', run: () => Promise.reject(full), onGivingUp };
  const db = instance.services.workspace;
  const lane = new Lane({ ...instance.services, modules: [{ jobs: [job] }] }, [job]);
  const stored = db.selectFrom('jobs').select('state').where('name', '=', job.name);

  await queueJob(db, job, null);
  await db.updateTable('jobs').set({ attempts: 2 }).where('name', '=', job.name).execute();
  await lane.wake();
  expect(await stored.execute()).toEqual([{ state: 'running' }]);
  await lane.wake();
  expect(await stored.execute()).toEqual([{ state: 'failed' }]);
  expect(onGivingUp).toHaveBeenCalledTimes(2);
});

test('an upload’s file name is only a label', async () => {
  const instance = await startInstance();
  onTestFinished(() => instance.stop());
  const listing = () => readdirSync(instance.dataDir, { recursive: true }).join('\n');
  const log = eveReply('2024-03-01T10:00:00Z', ['named.example', 'A', '192.0.2.1']);
  for (const file of ['../planted.json', '../workspace.db']) {
    expect(await instance.analyst.upload(log, { file })).toMatchObject({ state: 'done', read: 1 });
  }
  expect(listing()).not.toContain('planted');
  expect(listing()).toContain('workspace.db');
});

test('a job that keeps throwing is retried, then fails visibly, and never holds up the next', async () => {
  const instance = await startSilently();
  const events = [];
  const jobs = [
    {
      name: 'failing',
      lane: 'test',
      run: () => Promise.reject(new Error('no luck')),
      onGivingUp: (_, __, reason) => events.push(reason),
    },
    { name: 'sound', lane: 'test', run: () => events.push('ran') },
  ];
  const db = instance.services.workspace;
  const lane = new Lane({ ...instance.services, modules: [{ jobs }] }, jobs);
  const failing = db
    .selectFrom('jobs')
    .select(['state', 'attempts', 'error'])
    .where('name', '=', 'failing');

  for (const job of jobs) await queueJob(db, job, null);
  for (let attempt = 0; attempt < 3; attempt++) {
    await db.updateTable('jobs').set({ runAt: 0 }).where('name', '=', 'failing').execute();
    await lane.wake();
  }
  expect(events).toEqual(['ran', 'no luck']);
  expect(await failing.execute()).toEqual([{ state: 'failed', attempts: 3, error: 'no luck' }]);
});

test('a job that runs past its deadline is stopped, and says so', async () => {
  const instance = await startSilently();
  const { workspace: db, config } = instance.services;
  // No thread starts within a millisecond.
  const job = { name: 'slow', lane: 'test', deadlineMs: 1 };
  const lane = new Lane({ ...instance.services, config: { ...config, threads: true } }, [job]);
  onTestFinished(() => lane.stop());

  await queueJob(db, job, null);
  await lane.wake();
  const stored = db.selectFrom('jobs').select(['state', 'error']).where('name', '=', 'slow');
  expect(await stored.execute()).toEqual([
    { state: 'queued', error: 'It ran past its deadline of 0.001 s.' },
  ]);
});

test.each([
  ['waits', { state: 'queued', finishedAt: null }],
  ['has ended', { state: 'done', finishedAt: 4e12 }],
])('a recurring job runs on time although its last run %s in the future', async (_, row) => {
  const { services } = await startSilently();
  const db = services.workspace;
  const job = { name: 'hourly', lane: 'test', everyMs: 3_600_000 };
  await db
    .insertInto('jobs')
    .values({ name: job.name, payload: 'null', runAt: 4e12, ...row })
    .execute();

  const runner = new JobRunner({ ...services, modules: [{ jobs: [job] }] });
  await runner.start();
  await runner.stop();
  const ofJob = db.selectFrom('jobs').select('state').where('name', '=', job.name);
  const inTime = ofJob.where('runAt', '<=', Date.now() + job.everyMs);
  expect(await inTime.execute()).toEqual([{ state: 'queued' }]);
});
