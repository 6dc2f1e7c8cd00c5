import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeReach } from '#contract/terms/reach.ts';
import { DAY_MS, toDay } from '#contract/time.ts';
import { startInstance } from '#testing/instance.ts';
import { SCAN_START } from '#testing/nmap-xml.ts';
import { scanOf } from '#testing/surface.ts';
import { CVES, NEW, OLD } from './flaws.fixture.ts';
import { newTenant } from './tenant.fixture.ts';

const [WEB, SSH_HOST, HERON] = ['192.0.2.10', '192.0.2.20', '198.51.100.7'];
const SCAN = scanOf(10, { [WEB]: OLD, [SSH_HOST]: { 22: 'openbsd:openssh:9.0' } });

let instance;
beforeAll(async () => {
  instance = await startInstance();
});
afterAll(() => instance.stop());

const listing = (value = HERON, timestamp = '1700000001') =>
  JSON.stringify({
    Event: {
      uuid: '5f0c1d2e-0000-4000-8000-000000000002',
      info: 'Break-ins',
      timestamp,
      date: toDay(Date.now() - DAY_MS),
      Tag: [{ name: 'misp-galaxy:threat-actor="Grey Heron"' }],
      Attribute: [{ type: 'ip-src', value, to_ids: true }],
    },
  });
const line = (_path, day, client, server, fields) =>
  `${JSON.stringify({ _path, ts: SCAN_START + day * 86_400, 'id.orig_h': client, 'id.resp_h': server, ...fields })}\n`;
const visit = (day, fields = {}, server = SSH_HOST) =>
  line('conn', day, HERON, server, {
    'id.resp_p': 22,
    conn_state: 'SF',
    local_orig: false,
    local_resp: true,
    ...fields,
  });
const asks = (day, machine, query) =>
  line('dns', day, machine, '192.0.2.53', { query, qtype_name: 'A' });

async function tenantAfter(...steps) {
  const tenant = await newTenant(instance, [[WEB, SSH_HOST], CVES, ...steps]);
  const first = async () => (await tenant.call('GET /api/v1/attack-surface/fixes')).results[0];
  return { ...tenant, first };
}

test('a reach is told in a sentence', () => {
  const [exposedSince, at] = [Date.UTC(2026, 2, 3), Date.UTC(2026, 2, 9)];
  const reach = {
    exposedSince,
    at,
    address: HERON,
    port: 22,
    actor: 'Grey Heron',
    newName: 'a.test',
  };
  expect(describeReach(reach, at)).toBe(
    'Exposed since 3 March; reached by 198.51.100.7, of Grey Heron, on the 9th; then contacted a name never seen here.',
  );
  const later = { ...reach, at: Date.UTC(2026, 3, 2), actor: null, newName: null };
  expect(describeReach(later, Date.UTC(2027, 0))).toBe(
    'Exposed since 3 March 2026; reached by 198.51.100.7, a listed address, on 2 April.',
  );
});

test.each([
  ['the log last', [SCAN, listing(), visit(12)]],
  ['the intelligence last', [SCAN, visit(12), listing()]],
  ['the scan last, and a listed block', [listing('198.51.100.0/28'), visit(12), SCAN]],
])('a reached service ranks above a higher priority, with %s', async (_, steps) => {
  const tenant = await tenantAfter(...steps);
  expect(await tenant.first()).toMatchObject({
    asset: { name: SSH_HOST },
    priority: 'medium',
    reach: { address: HERON, port: 22, actor: 'Grey Heron', newName: null },
  });
  const [finding] = await tenant.findings({ sort: 'urgency', order: 'desc' });
  expect(finding.reach.summary).toMatch(/^Exposed since .*, of Grey Heron, on /);
});

test('only a name that no machine had contacted counts as new', async () => {
  const known = asks(5, '10.0.0.9', 'known.test') + asks(12.1, SSH_HOST, 'known.test');
  const others =
    asks(12.1, SSH_HOST, '7.100.51.198.in-addr.arpa') + asks(20, SSH_HOST, 'late.test');
  const tenant = await tenantAfter(SCAN, listing(), visit(12), known + others);
  expect((await tenant.first()).reach.newName).toBeNull();

  await tenant.take(asks(12.2, SSH_HOST, 'drop.test'));
  expect((await tenant.first()).reach.newName).toBe('drop.test');
});

test('a visit before the flaw, to another port, refused or outbound is no reach', async () => {
  const outbound = line('conn', 12, SSH_HOST, HERON, {
    'id.resp_p': 22,
    conn_state: 'SF',
    local_orig: true,
    local_resp: false,
  });
  const refused = visit(13, { conn_state: 'REJ', orig_bytes: 0, resp_bytes: 0 });
  const log = visit(9) + visit(12, { 'id.resp_p': 80 }) + refused + outbound;
  const tenant = await tenantAfter(SCAN, listing(), log);
  expect(await tenant.first()).toMatchObject({ asset: { name: WEB }, reach: null });
});

test('a visit while the flaw was fixed is no reach once it is back', async () => {
  const scans = [SCAN, scanOf(20, { [WEB]: NEW }), scanOf(30, { [WEB]: OLD })];
  const tenant = await tenantAfter(...scans, listing(), visit(25, { 'id.resp_p': 443 }, WEB));
  expect(await tenant.first()).toMatchObject({ asset: { name: WEB }, reach: null });
});

test('a mass scanner on a warning list is left out, and so is a cleared address', async () => {
  const name = 'List of research scanners';
  const scanners = { description: name, list: ['198.51.100.0/29'], name, type: 'cidr', version: 1 };
  const warned = await tenantAfter(
    SCAN,
    listing('198.51.100.0/24'),
    visit(12),
    JSON.stringify(scanners),
  );
  expect((await warned.first()).reach).toBeNull();

  const cleared = await tenantAfter(SCAN, listing(), visit(12));
  await cleared.call('POST /pt/v2/actions/classification', {
    query: HERON,
    classification: 'non_malicious',
  });
  await instance.settled();
  expect((await cleared.first()).reach).toBeNull();
});

test('a reach goes with the contacts that retention deletes, and with its withdrawn indicator', async () => {
  const expired = await tenantAfter(SCAN, listing(), visit(12));
  expect((await expired.first()).reach).not.toBeNull();
  await expired.call('PUT /api/v1/contacts/retention', { days: 1 });
  await instance.settled();
  expect((await expired.first()).reach).toBeNull();

  const withdrawn = await tenantAfter(SCAN, listing(), visit(12));
  expect((await withdrawn.first()).reach).not.toBeNull();
  await withdrawn.take(listing('198.51.100.99', '1700000002'));
  expect((await withdrawn.first()).reach).toBeNull();
});
