import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { kevCatalogue, nucleiResult } from '#testing/cve-files.ts';
import { startInstance } from '#testing/instance.ts';
import { addressOf, scanOf } from '#testing/surface.ts';
import { CVES, NEW, NGINX, OLD, SSH } from './flaws.fixture.ts';
import { newTenant } from './tenant.fixture.ts';

let instance;
beforeAll(async () => {
  instance = await startInstance({ threads: true });
});
afterAll(() => instance.stop());

const tenantAfter = (...steps) => newTenant(instance, steps);
const scanned = (...scans) => tenantAfter(['example.com'], CVES, ...scans);

const presented = (timestamp, fields) =>
  JSON.stringify({
    timestamp,
    host: 'a.example.com',
    port: '443',
    probe_status: true,
    tls_version: 'tls13',
    issuer_cn: 'Example CA',
    ...fields,
  });
const whoisUntil = (day) =>
  `Domain Name: EXAMPLE.COM\nRegistrar: Example Registrar\nCreation Date: 2010-01-01T00:00:00Z\nRegistry Expiry Date: ${day}T00:00:00Z\n`;
function txtOn(day, rdata, rrname = 'example.com') {
  const time = Date.parse(day) / 1000;
  return JSON.stringify({ rrname, rrtype: 'TXT', rdata, time_first: time, time_last: time });
}

test('the result is the same in any order of seeds, scans and CVE data', async () => {
  const first = scanOf(1, { 'a.example.com': OLD, 'b.example.com': { ...OLD, 23: 'telnet' } });
  const second = scanOf(9, { 'a.example.com': NEW, 'b.example.com': OLD });
  const steps = [['example.com'], CVES, kevCatalogue([NGINX]), first, second];
  const results = [];
  for (const order of ['01234', '43210', '30412', '24031']) {
    const tenant = await tenantAfter(...[...order].map((index) => steps[index]));
    const rows = await tenant.findings();
    const lasting = rows.map(({ asset, title, status, score, firstSeen, lastSeen, evidence }) =>
      JSON.stringify([asset.name, title, status, score, firstSeen, lastSeen, evidence]),
    );
    results.push(lasting.sort());
  }
  expect(results[0].map((row) => JSON.parse(row).slice(0, 4))).toEqual([
    ['a.example.com', NGINX, 'closed', 74],
    ['b.example.com', NGINX, 'open', 74],
    ['b.example.com', 'Telnet open on tcp/23', 'closed', null],
  ]);
  for (const result of results) expect(result).toEqual(results[0]);
});

test('a version with a distribution in its banner is potential, with the caveat', async () => {
  const tenant = await scanned(
    scanOf(1, { 'a.example.com': { 22: 'openbsd:openssh:9.6p1 Ubuntu 3ubuntu13.5' } }),
  );
  const [finding] = await tenant.findings({ cve: SSH });
  expect(finding).toMatchObject({ certainty: 'potential', stale: true, fixedIn: '9.8' });
  expect(finding.evidence[0].detail).toContain('9.6p1 Ubuntu 3ubuntu13.5');
  expect(finding.evidence[0].note).toContain('backport');
});

test("a scanner's proof confirms the finding that the version suggested", async () => {
  const tenant = await scanned(scanOf(1, { 'a.example.com': OLD }));
  const proof = JSON.stringify([nucleiResult('a.example.com', NGINX)]);
  await tenant.take(proof);
  const [finding, ...others] = await tenant.findings();
  expect(others).toEqual([]);
  expect(finding).toMatchObject({
    certainty: 'confirmed',
    evidence: [{ source: 'nuclei' }, { source: 'nmap' }],
  });
  expect(await tenant.upload(proof)).toMatchObject({ added: 0 });

  // The proof is from day 168, so only the second of these upgrades comes after it.
  await tenant.take(scanOf(2, { 'a.example.com': NEW }));
  expect(await tenant.statuses()).toEqual(['a.example.com open']);
  await tenant.take(scanOf(100, { 'a.example.com': OLD }), scanOf(200, { 'a.example.com': NEW }));
  expect(await tenant.statuses()).toEqual(['a.example.com closed']);
});

test('an asset lists each CVE under the component that has it', async () => {
  const name = 'a.example.com';
  const tenant = await scanned(scanOf(1, { [name]: { ...OLD, 22: 'openbsd:openssh:9.9' } }));
  const { asset } = await tenant.call('GET /v1/globalinventory/assets/host', { name });
  const cves = [{ name: NGINX, cvssScore: 9.8, cweID: 'CWE-20' }];
  expect(asset.services.map(({ webComponents }) => webComponents[0].cves)).toEqual([[], cves]);
  expect(asset.webComponents.flatMap((component) => component.cves)).toEqual(cves);
});

describe('closing', () => {
  const host = 'a.example.com';
  const hits = JSON.stringify([nucleiResult(host, 'robots', { severity: 'info' })]);

  test.each([
    ['a newer version', scanOf(2, { [host]: NEW }), 'closed'],
    ['a newer version, seen by address', scanOf(2, { [addressOf(host)]: NEW }), 'closed'],
    ['a complete scan that finds the port shut', scanOf(2, { [host]: {} }), 'closed'],
    ['an interrupted scan', scanOf(2, { [host]: {} }, { cutAfter: '<host>' }), 'open'],
    ['a scan of other ports', scanOf(2, { [host]: {} }).replace('1-1024', '22'), 'open'],
    ['a scan that shows no version', scanOf(2, { [host]: { 443: 'f5:nginx' } }), 'open'],
    ['an earlier scan', scanOf(0, { [host]: {} }), 'open'],
    ['a file of hits', hits, 'open'],
  ])('after %s', async (_, later, status) => {
    const tenant = await scanned(scanOf(1, { [host]: OLD }), later);
    expect(await tenant.statuses()).toEqual([`${host} ${status}`]);
  });

  test('a result with no address stands until its port is shut on every server', async () => {
    const onSecond = (scan) => scan.replaceAll(addressOf(host), '2001:db8:6::1');
    const tenant = await tenantAfter(
      ['example.com'],
      JSON.stringify([nucleiResult(host, 'open-admin')]),
      scanOf(200, { [host]: { 443: 'https' } }),
      onSecond(scanOf(201, { [host]: { 80: 'http' } })),
    );
    expect(await tenant.statuses()).toEqual([`${host} open`]);
    await tenant.take(scanOf(202, { [host]: {} }));
    expect(await tenant.statuses()).toEqual([`${host} closed`]);
  });

  test("a provider's list of CVEs ends with the version that it was drawn from", async () => {
    const reply = {
      ip: '192.0.2.7',
      ports: [443],
      hostnames: [],
      tags: [],
      cpes: ['cpe:/a:f5:nginx:1.21.0'],
      vulns: ['CVE-2024-9999'],
    };
    const tenant = await tenantAfter(['192.0.2.0/24'], JSON.stringify(reply));
    expect(await tenant.statuses()).toEqual(['192.0.2.7 open']);
    await tenant.take(JSON.stringify({ ...reply, cpes: ['cpe:/a:f5:nginx:1.28.0'], vulns: [] }));
    expect(await tenant.statuses()).toEqual(['192.0.2.7 closed']);
  });

  test('a flaw that comes back reopens, and is raised again', async () => {
    const tenant = await scanned(
      ...[OLD, NEW, OLD].map((ports, day) => scanOf(day, { [host]: ports })),
    );
    expect(await tenant.statuses()).toEqual([`${host} open`]);
    expect(await tenant.raised()).toEqual([`${host} new`, `${host} reopened`]);
  });
});

test('a certificate, a registration, DNS and intelligence each reach their insight', async () => {
  const titles = async () =>
    (await tenant.findings({ status: ['open'] })).map(({ title }) => title).sort();
  const tenant = await tenantAfter(
    ['example.com'],
    presented('2024-01-01', {
      subject_cn: 'b.test',
      not_after: '2023-01-01T00:00:00Z',
      serial: '01',
    }),
    whoisUntil('2020-01-01'),
    txtOn('2024-01-01', 'v=spf1 +all'),
  );
  await tenant.upload('a.example.com\n', { file: 'blocklist.txt', format: 'indicator-list' });
  expect(await titles()).toEqual([
    'Certificate expired on 2023-01-01',
    'Certificate is for b.test, not a.example.com',
    'Domain expired on 2020-01-01',
    expect.stringContaining('Named in'),
    'No DMARC record',
    'SPF record ends in +all',
  ]);

  await tenant.take(
    presented('2024-02-01', {
      subject_cn: 'a.example.com',
      not_after: '2099-01-01T00:00:00Z',
      serial: '02',
    }),
    whoisUntil('2099-01-01'),
    txtOn('2024-02-01', 'v=spf1 -all'),
    txtOn('2024-02-01', 'v=DMARC1; p=reject', '_dmarc.example.com'),
  );
  expect(await titles()).toEqual([expect.stringContaining('Named in')]);

  const [{ guid }] = (await tenant.call('GET /pt/v2/articles')).articles;
  const change = { guid, values: ['a.example.com'], role: 'context' };
  await tenant.call('PUT /api/v1/articles/:guid/roles', change);
  await instance.settled();
  expect(await titles()).toEqual([]);
});

test('only confirmed assets count, each once, and internal ones only when switched on', async () => {
  const tenant = await scanned(scanOf(1, { 'a.example.com': OLD, 'stranger.example': OLD }));
  expect(await tenant.statuses()).toEqual(['a.example.com open']);

  await tenant.upload(scanOf(1, { '10.0.0.5': { ...OLD, 23: 'telnet' } }), {
    source: 'office',
    vantage: 'inside',
  });
  await tenant.take(['10.0.0.0/24']);
  expect(await tenant.statuses()).toEqual(['a.example.com open']);
  await tenant.call('PUT /api/v1/attack-surface/settings', { includeInternal: true });
  await instance.settled();
  // Its CVE counts; its Telnet port is no exposure, having been seen from inside.
  expect(await tenant.statuses()).toEqual(['10.0.0.5 open', 'a.example.com open']);
});
