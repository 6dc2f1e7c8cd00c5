import { expect, test } from 'vitest';
import { instanceForFile } from '#testing/file-instance.ts';
import { setProperty } from '#testing/inventory.ts';
import { SCAN_START } from '#testing/nmap-xml.ts';
import { scanOf } from '#testing/surface.ts';
import { CVES, NEW, OLD } from './flaws.fixture.ts';
import { newTenant } from './tenant.fixture.ts';

const instance = instanceForFile({ threads: true });

const host = 'a.example.com';
const scanned = (...scans) => newTenant(instance, [['example.com'], CVES, ...scans]);
const dayOf = (time) => Math.round((Date.parse(time) / 1000 - SCAN_START) / 86_400);
const historyOf = async (tenant) =>
  (await tenant.findings())[0].history.map(({ event, at, by }) => `${event} ${by ?? dayOf(at)}`);

test.each([
  ['an upgrade', NEW],
  ['a shut port', {}],
])('a flaw that returns after %s has one history in any order of imports', async (_, mended) => {
  const scans = [OLD, mended, mended, OLD, OLD].map((ports, day) =>
    scanOf(300 + day, { [host]: ports }),
  );
  for (const order of [scans, scans.toReversed()]) {
    const tenant = await scanned(...order);
    expect(await historyOf(tenant)).toEqual(['opened 300', 'fixed 301', 'reopened 303']);
    const { fixed } = await tenant.call('GET /api/v1/attack-surface/changes', {
      start: '2020-01-01',
    });
    expect(fixed.high).toBe(1);
  }
});

test('a mark that a scan contradicts stays in the history, until that scan is undone', async () => {
  const tenant = await scanned(scanOf(300, { [host]: OLD }));
  await tenant.decide(host, { action: 'fix' });
  const { id } = await tenant.upload(scanOf(301, { [host]: OLD }));
  const marked = ['opened 300', `fixed ${tenant.caller.username}`];
  expect(await historyOf(tenant)).toEqual([...marked, expect.stringContaining('reopened')]);

  await tenant.call('DELETE /api/v1/imports/:id', { id });
  await instance.settled();
  expect(await historyOf(tenant)).toEqual(marked);
});

test('an asset that leaves and comes back keeps its due dates, and alerts no one', async () => {
  const tenant = await scanned(scanOf(1, { [host]: OLD }), ['2001:db8:5::/64']);
  const dues = async () => (await tenant.findings()).map(({ dueAt }) => dueAt);
  const alerts = async () => (await tenant.call('GET /api/v1/alerts')).results.map(({ id }) => id);
  const before = { dues: await dues(), alerts: await alerts() };
  expect(before.dues).toHaveLength(1);
  expect(before.alerts).not.toEqual([]);
  async function expectNothingNew() {
    expect(await dues()).toEqual(before.dues);
    expect((await alerts()).filter((id) => !before.alerts.includes(id))).toEqual([]);
    expect(await tenant.raised()).toEqual([]);
  }

  for (const { id } of (await tenant.call('GET /api/v1/inventory/seeds')).results) {
    await tenant.call('DELETE /api/v1/inventory/seeds/:id', { id });
  }
  await instance.settled();
  expect(await dues()).toEqual([]);
  await tenant.take(['example.com', '2001:db8:5::/64']);
  await expectNothingNew();

  for (const state of ['DISMISSED', 'CONFIRMED']) {
    await setProperty(tenant, { name: host, type: 'HOST' }, 'state', state);
    await instance.settled();
    expect((await tenant.statuses()).includes(`${host} open`)).toBe(state === 'CONFIRMED');
  }
  await expectNothingNew();
});
