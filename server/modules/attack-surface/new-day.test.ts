import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DAY_MS, toDay } from '#contract/time.ts';
import { withdrawAlerts } from '#server/modules/alerts/withdraw.ts';
import { isJobPending } from '#server/platform/jobs/wait.ts';
import { catchUp, catchUpAtOnce, catchUpJob } from '#server/store/followers.ts';
import { startInstance } from '#testing/instance.ts';
import { SCAN_START } from '#testing/nmap-xml.ts';
import { scanOf } from '#testing/surface.ts';
import { ASSETS_A_STEP } from './evaluation/daily-round.ts';
import { CVES, NEW, OLD } from './flaws.fixture.ts';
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

const REPORT = 'GET /api/v1/attack-surface/report';
const moveTo = (day) =>
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(day), shouldAdvanceTime: true });

async function beginDay(day) {
  moveTo(day);
  await catchUp(instance.services);
  await instance.settled();
}

test('a certificate that expires stays in the month in which it was only due', async () => {
  moveTo('2031-01-20');
  const scan = presented('a.example.com', '2031-02-05T10:00:00Z');
  const tenant = await newTenant(instance, [['example.com'], scan]);
  await beginDay('2031-02-01');
  const january = await tenant.call(REPORT, { month: '2031-01' });
  expect(january).toMatchObject({ open: 1, opened: 1 });

  await beginDay('2031-02-08');
  expect(await tenant.call(REPORT, { month: '2031-01' })).toEqual(january);
  expect(await tenant.call(REPORT)).toMatchObject({
    openAtStart: 1,
    opened: 0,
    open: 1,
    made: 0,
    setAside: 0,
  });
  const findings = await tenant.findings({ sort: 'raisedAt' });
  expect(findings).toMatchObject([
    { insight: 402, status: 'superseded', closedAt: null, history: [{ event: 'opened' }] },
    { insight: 401, status: 'open' },
  ]);
  expect(await tenant.findings({ change: 'fixed' })).toEqual([]);
});

const A = 'a.example.com';
const scanNow = (ports) => scanOf((Date.now() / 1000 - SCAN_START) / 86_400, { [A]: ports });

test.each([
  ['runs out', () => beginDay('2031-02-12'), { opened: 1, open: 1 }],
  ['is taken back', (tenant) => tenant.decide(A, { action: 'restore' }), { opened: 1, open: 1 }],
  [
    'is renewed',
    (tenant) => tenant.decide(A, { action: 'accept', reason: 'Still' }),
    { opened: 0, open: 0 },
  ],
  ['ends with a fix', (tenant) => tenant.take(scanNow(NEW)), { opened: 0, open: 0 }],
])('an acceptance that %s leaves the month before as it was', async (_, end, february) => {
  moveTo('2031-01-20');
  const tenant = await newTenant(instance, [['example.com'], CVES, scanNow(OLD)]);
  await tenant.decide(A, { action: 'accept', reason: 'For now', expires: '2031-02-10' });
  await beginDay('2031-02-02');
  const january = await tenant.call(REPORT, { month: '2031-01' });
  expect(january).toMatchObject({ open: 0, setAside: 1 });

  await end(tenant);
  expect(await tenant.call(REPORT, { month: '2031-01' })).toEqual(january);
  expect(await tenant.call(REPORT)).toMatchObject({
    openAtStart: 0,
    made: 0,
    setAside: 0,
    ...february,
  });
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
