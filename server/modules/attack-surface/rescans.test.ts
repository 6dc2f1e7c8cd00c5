import { expect, test } from 'vitest';
import { nucleiResult } from '#testing/cve-files.ts';
import { instanceForFile } from '#testing/file-instance.ts';
import {
  greenboneCsv,
  greenboneReport,
  HOST,
  nessusItem,
  nessusScan,
  qualysCsv,
  qualysReport,
  testsslCsv,
  timeOn,
} from '#testing/scanner-files.ts';
import { scanOf } from '#testing/surface.ts';
import { CVES, NGINX, OLD } from './flaws.fixture.ts';
import { newTenant } from './tenant.fixture.ts';

const instance = instanceForFile({ threads: true });

const scanned = (...scans) => newTenant(instance, [['example.com'], ...scans]);
const stateOf = ({ status, notInLatestScan }) =>
  (status === 'open' && notInLatestScan?.reason) || status;
const statesOf = async (tenant, input) => (await tenant.findings(input)).map(stateOf);

const UNKNOWN = 'Its file does not say what was tested.';
const flaw = [nessusItem(20001)];
const local = [nessusItem(20001, { port: 0, inner: '<plugin_type>local</plugin_type>' })];
const audit = (result) => [
  nessusItem(21157, {
    port: 0,
    inner: `<cm:compliance-check-name>No root login</cm:compliance-check-name>
      <cm:compliance-result>${result}</cm:compliance-result>`,
  }),
];
const hit = (day, template = 'admin', fields = {}, info = {}) =>
  JSON.stringify(nucleiResult(HOST, template, info, { timestamp: timeOn(day), ...fields }));
const miss = (day, fields) =>
  hit(day, 'admin', { 'matcher-status': false, 'matched-at': undefined, ...fields });
const otherHit = (day) => hit(day, 'robots', {}, { severity: 'info' });
const masscan = (day, port) =>
  `#masscan\nopen tcp ${port} 192.0.2.1 ${Date.parse(timeOn(day)) / 1000}\n# end\n`;

const byAddress = (scan) => scan.replaceAll(HOST, '192.0.2.1');
const otherSite = nessusScan(1, []).replace(HOST, 'b.example.com');

const nessusCases = [
  ['the same policy', {}, 'closed'],
  ['another policy', { policy: 'Discovery' }, 'It is not known to have used the same policy.'],
  ['the plugin in its list', { policy: 'Other', plugins: '20000;20001;' }, 'closed'],
  ['a list without the plugin', { plugins: '20000;20002' }, 'It did not run this plugin.'],
  ['the port shut', { open: [80] }, 'closed'],
  ['other ports', { open: [80], range: '1-100' }, 'It may not have scanned port 443.'],
  ['no answer', { open: [] }, 'open'],
].map(([name, options, state]) => [
  `Nessus with ${name}`,
  nessusScan(1, flaw),
  nessusScan(8, [], options),
  state,
]);

test.each([
  ...nessusCases,
  ['Nessus with a login', nessusScan(1, local), nessusScan(8, [], { login: 'yes' }), 'closed'],
  [
    'Nessus with no login',
    nessusScan(1, local),
    nessusScan(8, []),
    'It did not log in to the host.',
  ],
  ['a passed audit', nessusScan(1, audit('FAILED')), nessusScan(8, audit('PASSED')), 'closed'],
  [
    'an audit that could not run',
    nessusScan(1, audit('FAILED')),
    nessusScan(8, audit('ERROR'), { login: 'yes' }),
    'open',
  ],
  ["nuclei's miss", hit(1, 'admin', { 'matcher-name': 'word' }), miss(8), 'closed'],
  [
    "nuclei's error",
    hit(1),
    `${miss(8, { error: 'timeout' })}\n${miss(8, { host: 'b.example' })}`,
    'open',
  ],
  ['a miss on another port', hit(1), miss(8, { host: `https://${HOST}:8443` }), UNKNOWN],
  [
    'a miss beside a hit',
    hit(1),
    `${hit(8)}\n${miss(8, { timestamp: timeOn(8).replace('T10', 'T11') })}`,
    'open',
  ],
  ["Greenbone's pass", greenboneCsv(1, ['1.3']), greenboneReport(8, [], ['1.3']), 'closed'],
  ["Greenbone's silence", greenboneReport(1, [{ oid: '1.3' }]), greenboneReport(8, []), UNKNOWN],
  ["Qualys's status", qualysReport(1, 'New'), qualysReport(8, 'Fixed'), 'closed'],
  ["Qualys's status in CSV", qualysCsv(1, 'New'), qualysCsv(8, 'Fixed'), 'closed'],
  ["testssl.sh's OK", testsslCsv({ RC4: 'HIGH' }), testsslCsv({ RC4: 'OK' }), 'closed'],
  [
    'a failed testssl.sh',
    testsslCsv({ RC4: 'HIGH' }),
    testsslCsv({ RC4: 'OK', scanProblem: 'FATAL' }),
    'open',
  ],
])('after %s', async (_, first, second, state) => {
  expect(await statesOf(await scanned(first, second))).toEqual([state]);
});

test.each([
  ['closes a finding by name', [nessusScan(1, flaw), byAddress(nessusScan(8, []))], 'closed'],
  ['is closed by name', [byAddress(nessusScan(1, flaw)), nessusScan(8, [])], 'closed'],
  ['that passes closes', [hit(1, 'admin', { ip: '192.0.2.1' }), byAddress(miss(8))], 'closed'],
  [
    'proves nothing of one site among several',
    [nessusScan(1, flaw), otherSite, byAddress(nessusScan(8, []))],
    expect.stringContaining('several sites'),
  ],
  [
    'closes what several sites share',
    [nessusScan(1, local), otherSite, byAddress(nessusScan(8, [], { login: 'yes' }))],
    'closed',
  ],
  [
    'proves nothing of a flaw that it has missed before',
    [nessusScan(1, flaw), byAddress(nessusScan(1, [])), byAddress(nessusScan(8, []))],
    'open',
  ],
])('a scan by address %s', async (_, scans, state) => {
  expect(await statesOf(await scanned(['192.0.2.0/24'], ...scans))).toEqual([state]);
});

test('other software on the port closes what was inferred, and not what was proved', async () => {
  const caddy = { 443: 'caddyserver:caddy' };
  const tenant = await scanned(CVES, scanOf(100, { [HOST]: OLD }));
  await tenant.upload(scanOf(200, { [HOST]: caddy }), { source: 'office', vantage: 'inside' });
  expect(await statesOf(tenant, { cve: NGINX })).toEqual(['open']);
  await tenant.take(scanOf(201, { [HOST]: caddy }));
  expect(await statesOf(tenant, { cve: NGINX })).toEqual(['closed']);
  await tenant.take(hit(1, NGINX));
  expect(await statesOf(tenant, { cve: NGINX })).toEqual(['open']);
});

test('rescans give one history in any order, and an undo reopens what one closed', async () => {
  const tenant = await scanned(nessusScan(15, flaw), nessusScan(1, flaw), nessusScan(8, []));
  const history = async () =>
    (await tenant.findings())[0].history.map(({ event, at }) => `${event} ${at.slice(8, 10)}`);
  const { id } = await tenant.upload(nessusScan(22, []));
  expect(await history()).toEqual(['opened 01', 'fixed 08', 'reopened 15', 'fixed 22']);

  await tenant.call('DELETE /api/v1/imports/:id', { id });
  await instance.settled();
  expect(await history()).toEqual(['opened 01', 'fixed 08', 'reopened 15']);
  expect(await statesOf(tenant)).toEqual(['open']);
});

test('what is not in the latest scan can be confirmed all at once', async () => {
  const tenant = await scanned(
    ['192.0.2.0/24'],
    `${hit(1)}\n${hit(1, 'kept')}`,
    hit(8, 'kept'),
    masscan(1, 3306),
    masscan(8, 80),
  );
  expect(await statesOf(tenant, { notInLatestScan: true })).toEqual([UNKNOWN, UNKNOWN]);
  const confirmation = { targets: [{ notInLatestScan: true }], action: 'fix' };
  expect(await tenant.call('POST /api/v1/attack-surface/triage', confirmation)).toMatchObject({
    findings: 2,
  });
  expect((await statesOf(tenant)).sort()).toEqual(['fixed', 'fixed', 'open']);
});

test('a scan that is declared complete closes what it lacks, until that is undone', async () => {
  const tenant = await scanned(hit(1), otherHit(8));
  const { id } = await tenant.upload(otherHit(8), { complete: true });
  expect(await statesOf(tenant)).toEqual(['closed']);
  await tenant.call('DELETE /api/v1/imports/:id', { id });
  await instance.settled();
  expect(await statesOf(tenant)).toEqual([UNKNOWN]);

  const cut = await tenant.upload(`${otherHit(9)}\n${otherHit(9).slice(0, 50)}`, {
    complete: true,
  });
  expect(cut.warnings).toEqual([expect.stringContaining('not taken as complete')]);
  expect(await statesOf(tenant)).toEqual([UNKNOWN]);

  await tenant.upload('', {
    format: 'nuclei',
    complete: true,
    targets: `192.0.2.0/28, https://${HOST}`,
  });
  expect(await statesOf(tenant)).toEqual(['closed']);
});

test('an address in our block has its findings, though the scan names no port', async () => {
  const scan = nessusScan(1, audit('FAILED'), { open: [] }).replace(HOST, '192.0.2.1');
  const block = ['192.0.2.0/24'];
  for (const steps of [
    [block, scan],
    [scan, block],
  ]) {
    expect(await (await scanned(...steps)).statuses()).toEqual(['192.0.2.1 open']);
  }
});

test('a scan that reached a private address says nothing of public DNS', async () => {
  const tenant = await scanned(qualysReport(1, 'New').replace('192.0.2.1', '10.0.0.5'));
  await tenant.call('PUT /api/v1/attack-surface/settings', { includeInternal: true });
  await instance.settled();
  expect(await tenant.findings()).toMatchObject([{ title: 'Open console' }]);
});
