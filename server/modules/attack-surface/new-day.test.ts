import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DAY_MS, toDay } from '#contract/time.ts';
import { withdrawAlerts } from '#server/modules/alerts/withdraw.ts';
import { isJobPending } from '#server/platform/jobs/wait.ts';
import { catchUpAtOnce, catchUpJob } from '#server/store/followers.ts';
import { startInstance } from '#testing/instance.ts';
import { scanOf } from '#testing/surface.ts';
import { ASSETS_A_STEP } from './evaluation/daily-round.ts';
import { CVES, OLD } from './flaws.fixture.ts';
import { newTenant } from './tenant.fixture.ts';

let instance;
beforeEach(async () => void (instance = await startInstance()));
afterEach(async () => {
  await instance.stop();
  vi.useRealTimers();
});

const inDays = (days) => new Date(Date.now() + days * DAY_MS).toISOString();
const skipDays = (days) =>
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + days * DAY_MS, shouldAdvanceTime: true });

const presented = (host, notAfter) =>
  JSON.stringify({
    timestamp: inDays(0),
    host,
    port: '443',
    probe_status: true,
    tls_version: 'tls13',
    subject_cn: '*.example.com',
    issuer_cn: 'Example CA',
    not_after: notAfter,
    serial: '01',
  });

test('certificates expire with the days, in steps that a post leaves to a job', async () => {
  const notAfter = inDays(2);
  const hosts = Array.from({ length: ASSETS_A_STEP + 50 }, (_, index) => `h${index}.example.com`);
  const scan = hosts.map((host) => presented(host, notAfter)).join('\n');
  await newTenant(instance, [['example.com'], scan]);
  const { workspace } = instance.services;
  const expired = () =>
    workspace
      .selectFrom('findings')
      .select('id')
      .where('title', 'like', '% expired on %')
      .execute();

  expect(await expired()).toHaveLength(0);

  await instance.server.jobs.stop();
  skipDays(3);
  const counts = [];
  for (const isForImport of [true, false, false]) {
    await workspace.deleteFrom('jobs').execute();
    await catchUpAtOnce(instance.services, { isForImport });
    const asksForMore = await isJobPending(workspace, catchUpJob);
    counts.push([(await expired()).length, asksForMore]);
  }
  expect(counts).toEqual([
    [0, true],
    [expect.toBeOneOf([ASSETS_A_STEP - 1, ASSETS_A_STEP]), true],
    [hosts.length, false],
  ]);
});

test('an undo leaves the alert of an accepted risk that ran out during the import', async () => {
  const scan = scanOf(1, { 'a.example.com': OLD });
  const tenant = await newTenant(instance, [['example.com'], CVES, scan]);
  const expires = toDay(Date.now() + DAY_MS);
  await tenant.decide('a.example.com', { action: 'accept', reason: 'For now', expires });

  skipDays(3);
  const start = Date.now();
  await instance.settled();
  const titles = async () =>
    (await tenant.call('GET /api/v1/alerts', {})).results.map(({ title }) => title);
  const before = await titles();
  expect(before).toContainEqual(expect.stringContaining('open again'));
  await withdrawAlerts(instance.services, [{ start, end: Date.now() }]);
  expect(await titles()).toEqual(before);
});
