import { afterAll, beforeAll, expect, test } from 'vitest';
import { CVES, NEW, OLD } from '#server/modules/attack-surface/flaws.fixture.ts';
import { newTenant } from '#server/modules/attack-surface/tenant.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { setProperty } from '#testing/inventory.ts';
import { SCAN_START } from '#testing/nmap-xml.ts';
import { scanOf } from '#testing/surface.ts';

const REPORT = 'GET /api/v1/attack-surface/report';
const [A, B, C, D] = ['a', 'b', 'c', 'd'].map((label) => `${label}.example.com`);
const scanOn = (day, hosts) => scanOf((Date.parse(day) / 1000 - SCAN_START) / 86_400, hosts);

let instance, tenant;
beforeAll(async () => {
  instance = await startInstance();
  tenant = await newTenant(instance, [
    ['example.com'],
    CVES,
    scanOn('2024-10-30', { [A]: OLD, [B]: OLD, [C]: OLD }),
    scanOn('2024-11-03', { [A]: NEW }),
    scanOn('2024-11-19', { [B]: NEW }),
    scanOn('2024-12-05', { [A]: OLD, [C]: NEW, [D]: OLD }),
  ]);
  await tenant.decide(B, { action: 'assign', owner: 'Web' });
});
afterAll(() => instance.stop());

test('a report for November shows November', async () => {
  const report = await tenant.call(REPORT, { month: '2024-11' });
  expect(report).toMatchObject({
    openAtStart: 3,
    opened: 0,
    made: 2,
    onTime: 1,
    medianDays: 12,
    open: 1,
    overdue: 1,
    fixed: [{ fix: 'Upgrade nginx', count: 2, assets: [A, B] }],
    next: [
      { asset: { name: C }, upgradeTo: '1.20.1', fixedAt: expect.stringMatching(/^2024-12-05/) },
    ],
    owners: [
      { owner: null, made: 1, onTime: 1, medianDays: 4, open: 1 },
      { owner: 'Web', made: 1, onTime: 0, medianDays: 20, open: 0 },
    ],
    notChecked: { assets: ['example.com'] },
  });
  expect(report.trend).toHaveLength(30);
  expect([0, 2, 29].map((index) => report.trend[index].high)).toEqual([3, 2, 1]);
  expect(report.conclusion).toMatch(
    /^Urgent action was needed: 1 high-priority fix was open\. 1 fix was open at the end of the month, down from 3 at its start; 1 was overdue\. 2 fixes were made, 1 on time\. \d of \d+ assets checked/,
  );
});

test('this month’s report agrees with the list of fixes', async () => {
  const report = await tenant.call(REPORT);
  const { fixes, overdue, coverage } = await tenant.call('GET /api/v1/attack-surface/summary');
  const { results } = await tenant.call('GET /api/v1/attack-surface/fixes', { size: 5 });
  expect(report).toMatchObject({ open: fixes, overdue, coverage, made: 0, medianDays: null });
  expect(report.next).toMatchObject(
    results.map(({ asset, fix, dueAt }) => ({ asset, fix, dueAt })),
  );
});

test('a dismissal is no fix', async () => {
  await tenant.decide(D, { action: 'dismiss', reason: 'Backported' });
  await tenant.decide(A, { action: 'fix' });
  const report = await tenant.call(REPORT);
  expect(report).toMatchObject({ made: 1, setAside: 1, open: 0 });
  expect(report.conclusion).toMatch(/^(?:Too little was checked|The scans are over 30 days old)/);
  expect(await tenant.call(REPORT, { month: '2024-12' })).toMatchObject({
    open: 2,
    opened: 2,
    made: 1,
  });
});

test('a fix that did not last the month is open, and not made', async () => {
  const other = await newTenant(instance, [
    ['example.com'],
    CVES,
    scanOn('2024-10-30', { [A]: OLD, [B]: OLD }),
    scanOn('2024-11-03', { [A]: NEW }),
    scanOn('2024-11-19', { [A]: OLD }),
    scanOn('2024-12-05', { [A]: NEW }),
    scanOn('2025-03-05', { [A]: OLD, [B]: OLD }),
  ]);
  const report = await other.call(REPORT, { month: '2024-11' });
  expect(report).toMatchObject({ openAtStart: 2, opened: 0, made: 0, open: 2, fixed: [] });
  expect(report.next).toMatchObject([
    { asset: { name: A }, fixedAt: null },
    { asset: { name: B } },
  ]);
  expect([0, 10, 29].map((index) => report.trend[index].high)).toEqual([2, 1, 2]);

  // The scan in March does not make February's data fresh.
  const { coverage } = await other.call(REPORT, { month: '2025-02' });
  expect(coverage.checked).toBeGreaterThan(0);
  expect(coverage.stale).toBe(coverage.checked);
});

test('later changes of assets, owners and due periods leave November as it was', async () => {
  const other = await newTenant(instance, [
    ['example.com'],
    CVES,
    scanOn('2024-10-30', { [A]: OLD, [B]: OLD, [C]: OLD }),
  ]);
  await other.decide(A, { action: 'assign', owner: 'Web' });
  await instance.services.workspace
    .updateTable('surfaceAssets')
    .set({ countedSince: Date.parse('2024-10-30') })
    .where('tenantId', '=', other.caller.tenantId)
    .execute();
  const november = await other.call(REPORT, { month: '2024-11' });
  expect(november.owners).toMatchObject([
    { owner: null, open: 2 },
    { owner: 'Web', open: 1 },
  ]);

  await other.decide(A, { action: 'assign', owner: 'Ops' });
  await other.decide(A, { action: 'assign', owner: 'Network' });
  await other.decide(B, { action: 'assign', owner: 'Ops' });
  await other.call('PUT /api/v1/attack-surface/due-periods', { high: 60, medium: 70, low: 90 });
  await other.take(scanOn('2024-12-05', { [D]: OLD }));
  for (const state of ['DISMISSED', 'CONFIRMED']) {
    await setProperty(other, { name: C, type: 'HOST' }, 'state', state);
    await instance.settled();
    expect(await other.call(REPORT, { month: '2024-11' })).toEqual(november);
  }
  const { owners } = await other.call(REPORT);
  expect(owners.map(({ owner }) => owner).sort()).toEqual(['Network', 'Ops', null]);
});

test('a month before any scan is no all-clear, and one to come is refused', async () => {
  expect(await tenant.call(REPORT, { month: '2024-09' })).toMatchObject({
    conclusion: 'Nothing is known about September 2024. No asset had been checked by then.',
    trend: [],
  });
  await expect(tenant.call(REPORT, { month: '2999-01' })).rejects.toThrow(/has not begun/);
  await expect(tenant.call(REPORT, { month: '2024-13' })).rejects.toThrow(/such as 2026-11/);
});
