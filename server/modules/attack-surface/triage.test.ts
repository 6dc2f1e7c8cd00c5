import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { DAY_MS, toDay } from '#contract/time.ts';
import { catchUp } from '#server/store/followers.ts';
import { startInstance } from '#testing/instance.ts';
import { scanOf } from '#testing/surface.ts';
import { CVES, NEW, OLD } from './flaws.fixture.ts';
import { newTenant } from './tenant.fixture.ts';

const TRIAGE = 'POST /api/v1/attack-surface/triage';

let instance;
beforeAll(async () => {
  instance = await startInstance();
});
afterAll(() => instance.stop());
afterEach(() => vi.useRealTimers());

const tenantAfter = (...steps) => newTenant(instance, steps);
const scanned = (...scans) => tenantAfter(['example.com'], CVES, ...scans);

async function daysPass(days) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + days * DAY_MS });
  await instance.settled();
  await catchUp(instance.services);
}

describe('triage', () => {
  const both = scanOf(1, { 'a.example.com': OLD, 'b.example.com': OLD });

  test('survives the same file and a scan of another host, and raises nothing', async () => {
    const tenant = await scanned(both);
    await tenant.decide('a.example.com', { action: 'dismiss', reason: 'Backported' });
    await tenant.take(
      both,
      scanOf(2, { 'c.example.com': NEW }),
      scanOf(3, { 'a.example.com': OLD }),
    );
    expect(await tenant.statuses()).toEqual(['a.example.com dismissed', 'b.example.com open']);
    expect(await tenant.raised()).toEqual(['b.example.com new']);
    expect((await tenant.call('GET /pt/v2/attack-surface')).priorities.high.observationCount).toBe(
      1,
    );

    await tenant.decide('a.example.com', { action: 'restore' });
    expect((await tenant.call('GET /pt/v2/attack-surface')).priorities.high.observationCount).toBe(
      2,
    );
  });

  test('outlives the removal of the source, whose findings go', async () => {
    const tenant = await scanned(both);
    await tenant.decide('a.example.com', { action: 'accept', reason: 'Retired soon' });
    const { results } = await tenant.call('GET /api/v1/sources');
    await tenant.call(
      'DELETE /api/v1/sources/:id',
      results.find(({ name }) => name === 'nvd'),
    );
    await instance.settled();
    expect(await tenant.statuses()).toEqual([]);
    await tenant.take(CVES);
    expect(await tenant.statuses()).toEqual(['a.example.com accepted', 'b.example.com open']);
  });

  test('a finding marked fixed reopens only when it is seen again', async () => {
    const tenant = await scanned(both);
    await tenant.decide('a.example.com', { action: 'fix' });
    await tenant.take(both, scanOf(0, { 'a.example.com': OLD }));
    expect(await tenant.statuses()).toContain('a.example.com fixed');
    await tenant.take(scanOf(2, { 'a.example.com': OLD }));
    expect(await tenant.statuses()).toContain('a.example.com open');
  });

  test.each([
    [{ action: 'dismiss' }, 400, 'Give a reason'],
    [{ action: 'accept', reason: 'x', expires: '2020-01-01' }, 400, 'in the past'],
    [{ action: 'fix', targets: [{ finding: 999_999 }] }, 404, 'Finding 999999'],
  ])('refuses %j', async (input, status, message) => {
    const reply = await instance.analyst.request(TRIAGE, { targets: [{ finding: 1 }], ...input });
    expect(reply).toMatchObject({ status, body: { message: expect.stringContaining(message) } });
  });

  test('as days pass, an acceptance runs out, fixes fall due and totals are recorded', async () => {
    const tenant = await scanned(both);
    const today = toDay(Date.now());
    await tenant.decide('a.example.com', {
      action: 'accept',
      reason: 'One week',
      expires: toDay(Date.now() + DAY_MS),
    });
    const [{ asset }] = await tenant.findings({ asset: 'b.example.com' });
    await tenant.call(TRIAGE, {
      targets: [{ asset: asset.uuid, fix: 'Upgrade nginx' }],
      action: 'assign',
      owner: 'Web',
    });
    const overdue = () => tenant.call('GET /api/v1/attack-surface/fixes', { overdue: true });
    expect((await overdue()).total).toBe(0);

    await daysPass(8);
    const reopened = (await tenant.raised()).filter((each) => each.endsWith('reopened'));
    expect(reopened).toEqual(['a.example.com reopened']);
    expect((await overdue()).results.map(({ owner }) => owner)).toEqual([null, 'Web']);
    expect((await tenant.call('GET /api/v1/attack-surface/summary')).trend).toEqual([
      { day: today, high: 1, medium: 0, low: 0 },
      { day: toDay(Date.now()), high: 2, medium: 0, low: 0 },
    ]);

    await tenant.take(scanOf(2, { 'a.example.com': NEW }));
    const changes = await tenant.call('GET /api/v1/attack-surface/changes', {
      start: toDay(Date.now()),
    });
    expect(changes).toMatchObject({ new: { high: 0 }, fixed: { high: 1 } });
  });
});
