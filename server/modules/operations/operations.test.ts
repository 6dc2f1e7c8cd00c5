import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { retentionJob } from '#server/modules/data/retention.ts';
import { queueJob } from '#server/platform/jobs/job.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { scheduleBackups } from './backups.ts';

let instance;
beforeAll(async () => {
  instance = await startInstance();
});
afterAll(() => instance.stop());

const readStatus = () => instance.operator.call('GET /api/v1/status');
const seen = (daysAgo, name, address) =>
  eveReply(new Date(Date.now() - daysAgo * DAY_MS).toISOString(), [name, 'A', address]);

test('retention deletes the old sightings of its source alone, at once and daily', async () => {
  const { admin } = instance;
  const resolutions = async () =>
    (await admin.call('GET /pt/v2/dns/passive', { query: 'aged.example' })).results
      .map(({ resolve }) => resolve)
      .sort();
  const log = seen(90, 'aged.example', '192.0.2.1') + seen(2, 'aged.example', '192.0.2.2');
  await admin.upload(log, { source: 'short' });
  await admin.upload(seen(90, 'aged.example', '192.0.2.3'), { source: 'long' });
  const [{ id }] = (await admin.call('GET /api/v1/sources', { filter: 'short' })).results;

  await admin.call('POST /api/v1/sources/:id', { id, retentionDays: 30 });
  await instance.settled();
  expect(await resolutions()).toEqual(['192.0.2.2', '192.0.2.3']);

  await admin.upload(seen(60, 'aged.example', '192.0.2.4'), { source: 'short' });
  await queueJob(instance.services.workspace, retentionJob, null);
  await instance.settled();
  expect(await resolutions()).toEqual(['192.0.2.2', '192.0.2.3']);

  const change = (input) => admin.request('POST /api/v1/sources/:id', { id, ...input });
  expect((await change({ retentionDays: 0 })).status).toBe(400);
  expect((await change({ vantage: 'outside' })).body.retentionDays).toBe(30);
  expect((await change({ retentionDays: null })).body.retentionDays).toBeNull();
});

test('a failed job shows, without its secrets, until a later run succeeds', async () => {
  const error = 'https://store.example/put?key=secret refused';
  await instance.services.workspace
    .insertInto('jobs')
    .values({
      name: 'backup',
      payload: '{}',
      state: 'failed',
      error,
      runAt: 1,
      finishedAt: Date.now() - 1,
    })
    .execute();
  const backupJob = async () => (await readStatus()).jobs.find(({ name }) => name === 'backup');
  expect(await backupJob()).toMatchObject({
    state: 'failed',
    error: 'https://store.example refused',
  });

  await instance.operator.call('POST /api/v1/backups');
  await instance.settled();
  expect(await backupJob()).toMatchObject({ state: 'idle', error: null });
  const { backups, disk } = await readStatus();
  expect(backups.archives).toHaveLength(1);
  expect(disk.parts).toContainEqual({ name: 'backups', bytes: backups.archives[0].bytes });
});

test('a schedule backs up only when due, and deletes only its own oldest archives', async () => {
  const folder = scratchFolder();
  const old = ['spoor-20200101T000000000Z.tar.gz', 'spoor-20200102T000000000Z.tar.gz'];
  for (const name of [...old, 'mine.tar.gz']) {
    writeFileSync(join(folder, name), '');
    utimesSync(join(folder, name), 1, 1);
  }
  instance.services.config.backups = { folder, everyHours: 24, keep: 2 };
  for (let start = 0; start < 2; start++) {
    const stop = await scheduleBackups(instance.services);
    await instance.settled();
    await stop();
  }
  expect(readdirSync(folder).sort()).toEqual([
    'mine.tar.gz',
    old[1],
    expect.stringMatching(/^spoor-/),
  ]);
});

test('metrics count by declared route, and quote the names of sources', async () => {
  await instance.stranger.upload(seen(1, 'a.example', '192.0.2.9'), { source: 'say "a\\b"' });
  await instance.admin.request('GET /api/v1/imports/:id', { id: 987 });
  const { text, headers } = await instance.operator.request('GET /api/v1/metrics');

  expect(headers.get('content-type')).toContain('version=0.0.4');
  const lines = text.trimEnd().split('\n');
  expect(lines).toContain(
    'spoor_http_requests_total{route="GET /api/v1/imports/:id",status="404"} 1',
  );
  expect(lines).toContain('spoor_source_records{organization="Other",source="say \\"a\\\\b\\""} 1');
  expect(
    lines.filter((line) => !/^(?:# (?:HELP|TYPE) \w+ .+|\w+(?:\{.+\})? [\d.]+)$/.test(line)),
  ).toEqual([]);
  const count = /_count (\d+)/.exec(text)[1];
  expect(lines).toContain(`spoor_http_request_duration_seconds_bucket{le="+Inf"} ${count}`);
});
