import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { CVES, NEW, OLD } from '#server/modules/attack-surface/flaws.fixture.ts';
import { newTenant } from '#server/modules/attack-surface/tenant.fixture.ts';
import { catchUp } from '#server/store/followers.ts';
import { cpe, nvdPage, nvdRecord } from '#testing/cve-files.ts';
import { startInstance } from '#testing/instance.ts';
import { startInternet } from '#testing/stand-ins/internet.ts';
import { startSmtp } from '#testing/stand-ins/smtp.ts';
import { scanOf } from '#testing/surface.ts';

const FIXES = 'GET /api/v1/attack-surface/fixes';
const RULE = 'PUT /api/v1/attack-surface/owner-rules';
const TEAM = 'PUT /api/v1/attack-surface/teams';
const PERIODS = 'PUT /api/v1/attack-surface/due-periods';
const [A, B, C] = ['a', 'b', 'c'].map((label) => `${label}.example.com`);

let instance, internet, smtp;
beforeAll(async () => {
  [internet, smtp] = [await startInternet(), await startSmtp()];
  instance = await startInstance({ outbound: internet.outbound });
});
afterAll(() => Promise.all([instance.stop(), internet.stop(), smtp.stop()]));
afterEach(() => vi.useRealTimers());

async function scanned() {
  const scan = scanOf(1, { [A]: OLD, [B]: OLD, [C]: OLD });
  const tenant = await newTenant(instance, [['example.com'], CVES, scan]);
  await tenant.call('POST /v0/workspace/tag', { tags: [{ name: 'shop', color: 'red' }] });
  await tenant.call('POST /v0/workspace/brand', { brands: [{ name: 'Acme' }] });

  async function edit(name, property, value, action) {
    const properties = [{ name: property, value, action }];
    await tenant.call('POST /v1/globalinventory/update', {
      assets: [{ name, type: 'HOST' }],
      properties,
    });
    await instance.settled();
  }
  const fixes = async (input = {}, user = tenant) =>
    (await user.call(FIXES, { priority: 'high', ...input })).results;
  const owners = async () => (await fixes()).map(({ owner }) => owner);
  const notices = async () => {
    await instance.settled();
    const { results } = await tenant.call('GET /api/v1/alerts', { kind: 'fix' });
    return results.map(({ title }) => title).sort();
  };
  const member = (name, role) =>
    instance.addUser(`${name}.${tenant.email}`, role, tenant.caller.tenantName);
  return { ...tenant, edit, fixes, owners, notices, member };
}

test('an asset’s criticality orders equal fixes and findings', async () => {
  const tenant = await scanned();
  await tenant.edit(A, 'priority', 'LOW');
  await tenant.edit(C, 'priority', 'HIGH');

  expect(await tenant.fixes()).toMatchObject([
    { asset: { name: C }, criticality: 'HIGH' },
    { asset: { name: B }, criticality: 'NONE' },
    { asset: { name: A }, criticality: 'LOW' },
  ]);
  const findings = await tenant.findings({ sort: 'urgency', order: 'desc', priority: 'high' });
  expect(findings.map(({ asset }) => asset.name)).toEqual([C, B, A]);
});

test('an admin’s due periods move open fixes, and leave those that were made', async () => {
  const tenant = await scanned();
  await tenant.take(scanOf(2, { [A]: NEW }));
  const periods = { high: 2, medium: 10, low: 20 };
  const analyst = await tenant.member('ana', 'analyst');
  await expect(analyst.call(PERIODS, periods)).rejects.toThrow(/admin/);
  await expect(tenant.call(PERIODS, { ...periods, high: 0 })).rejects.toThrow(/high/i);
  await tenant.call(PERIODS, periods);

  const findings = await tenant.findings({ priority: 'high' });
  const days = findings.map(
    ({ dueAt, raisedAt }) => (Date.parse(dueAt) - Date.parse(raisedAt)) / DAY_MS,
  );
  expect(days).toEqual([7, 2, 2]);
  expect((await tenant.fixes())[0].dueAt).toBe(findings[1].dueAt);
});

test('a rule ends with its tag', async () => {
  const tenant = await scanned();
  await tenant.call(RULE, { kind: 'tag', label: 'shop', owner: 'Web' });
  await tenant.edit(B, 'tag', 'shop');
  expect(await tenant.owners()).toEqual([null, 'Web', null]);

  await tenant.call('DELETE /v0/workspace/tag', { tags: [{ name: 'shop' }] });
  await instance.settled();
  expect(await tenant.owners()).toEqual([null, null, null]);
});

test('a hand-picked owner comes before a tag, and a tag before a brand', async () => {
  const tenant = await scanned();
  await tenant.call(RULE, { kind: 'brand', label: 'acme', owner: 'Platform' });
  const rule = await tenant.call(RULE, { kind: 'tag', label: 'shop', owner: 'Web' });
  for (const name of [A, B, C]) await tenant.edit(name, 'brand', 'Acme');
  for (const name of [B, C]) await tenant.edit(name, 'tag', 'shop');
  await tenant.decide(C, { action: 'assign', owner: tenant.email });
  expect(await tenant.owners()).toEqual(['Platform', 'Web', tenant.email]);

  await tenant.call('DELETE /api/v1/attack-surface/owner-rules/:id', { id: rule.id });
  await tenant.decide(C, { action: 'assign', owner: 'platform' });
  expect(await tenant.owners()).toEqual(['Platform', 'Platform', 'Platform']);

  const { teams } = await tenant.call('GET /api/v1/attack-surface/owners');
  await tenant.call('DELETE /api/v1/attack-surface/teams/:id', { id: teams[0].id });
  expect(await tenant.owners()).toEqual([null, null, null]);
  await expect(tenant.call(RULE, { kind: 'tag', label: 'nope', owner: 'Web' })).rejects.toThrow(
    /no tag “nope”/,
  );
  await expect(tenant.call(TEAM, { name: 'Web', members: [instance.admin.email] })).rejects.toThrow(
    /not a member/,
  );
});

test('an owner has their fixes, and hears once of each that is new or overdue', async () => {
  const tenant = await scanned();
  const [wes, una] = [await tenant.member('wes', 'viewer'), await tenant.member('una', 'viewer')];
  await tenant.call('PUT /api/v1/mail-server', smtp.settings);
  await tenant.call(TEAM, { name: 'Web', members: [wes.email] });
  await tenant.call(RULE, { kind: 'tag', label: 'shop', owner: 'Web' });
  await tenant.edit(A, 'tag', 'shop');

  expect(await tenant.fixes({ mine: true }, wes)).toMatchObject([{ asset: { name: A } }]);
  expect(await tenant.fixes({ mine: true }, una)).toEqual([]);
  const told = [`New for Web: Upgrade nginx on ${A}`];
  expect(await tenant.notices()).toEqual(told);
  expect(smtp.mails.map(({ to }) => to)).toEqual([wes.email]);

  await tenant.edit(A, 'removedState', 'DISMISSED');
  await tenant.edit(A, 'state', 'CONFIRMED');
  await tenant.take(scanOf(2, { [A]: OLD }));
  expect(await tenant.fixes({ owner: 'web' })).toHaveLength(1);
  expect(await tenant.notices()).toEqual(told);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 8 * DAY_MS });
  await catchUp(instance.services);
  await catchUp(instance.services);
  expect(await tenant.notices()).toEqual([...told, `Overdue for Web: Upgrade nginx on ${A}`]);
});

test('a fix names the version that mends all its findings', async () => {
  const tenant = await scanned();
  const flaw = (id, range) => nvdPage(nvdRecord(id, 5, [cpe('a:f5:nginx', range)]));
  await tenant.take(flaw('CVE-2024-2001', { versionEndExcluding: '1.20.10' }));
  expect((await tenant.fixes())[0]).toMatchObject({ upgradeTo: '1.20.10', upgradePast: null });

  const later = { versionStartIncluding: '1.20.5', versionEndExcluding: '1.20.12' };
  await tenant.take(flaw('CVE-2024-2003', later));
  expect((await tenant.fixes())[0].upgradeTo).toBe('1.20.12');

  await tenant.take(flaw('CVE-2024-2002', { versionEndIncluding: '1.21.0' }));
  expect((await tenant.fixes())[0]).toMatchObject({ upgradeTo: null, upgradePast: '1.21.0' });
});
