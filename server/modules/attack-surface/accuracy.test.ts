import { afterAll, beforeAll, expect, test } from 'vitest';
import { anyOf, cpe, cve5Record, nvdPage, nvdRecord, supportDates } from '#testing/cve-files.ts';
import { startInstance } from '#testing/instance.ts';
import { nmapHost, nmapPort, nmapRun } from '#testing/nmap-xml.ts';
import { scanOf } from '#testing/surface.ts';
import { CVES, NEW, NGINX, OLD, SSH } from './flaws.fixture.ts';
import { newTenant } from './tenant.fixture.ts';

const CVE = 'CVE-2024-2001';

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

const tenantAfter = (...steps) => newTenant(instance, [['example.com'], ...steps]);
const articleOf = (tenant, id) => tenant.call(`GET /pt/v2/vuln-intel/article/${id}`);
const assetsWith = async (tenant, cve) =>
  (await tenant.findings({ cve })).map(({ asset }) => asset.name);
const before = (name, end) => cpe(`a:${name}`, { versionEndExcluding: end });
const affected = (product, versions, fields = {}) => ({
  vendor: 'Example',
  product,
  versions: versions.map((each) => ({ status: 'affected', ...each })),
  ...fields,
});

test('a product is found under another name, a branch is to verify, and the rest is not checked', async () => {
  const tenant = await tenantAfter(
    nvdPage(
      nvdRecord(CVE, 9.8, [
        before('progress:ws_ftp_server', '8.7.4'),
        before('example:shop', '4.5'),
        before('angularjs:angular.js', '99.0'),
      ]),
    ),
    scanOf(1, {
      'a.example.com': { 21: 'ipswitch:ws_ftp:8.7.0' },
      'b.example.com': { 443: 'example:shop:4' },
      'c.example.com': { 443: 'angular:angular:15.2.0' },
    }),
  );
  expect(await assetsWith(tenant, CVE)).toEqual(['a.example.com']);
  const listed = async (path, input) =>
    (await tenant.call(`GET /api/v1/attack-surface/${path}`, input)).results;
  expect(await listed('unknown-versions', { cve: CVE })).toMatchObject([{ product: 'shop' }]);
  expect(await listed('unknown-products')).toMatchObject([{ product: 'Angular' }]);
});

test('an internal host is named on the CVE’s page, and stays out of the counts', async () => {
  const tenant = await tenantAfter(CVES, ['10.0.0.0/24'], scanOf(1, { 'a.example.com': NEW }));
  await tenant.upload(scanOf(1, { '10.0.0.5': OLD }), { source: 'office', vantage: 'inside' });
  await instance.settled();
  expect(await articleOf(tenant, NGINX)).toMatchObject({
    observationCount: 0,
    exposure: [{ answer: 'possibly', internal: { results: [{ name: '10.0.0.5' }] } }],
  });

  await tenant.upload(scanOf(2, { '10.0.0.5': NEW }), { source: 'office', vantage: 'inside' });
  await instance.settled();
  expect((await articleOf(tenant, NGINX)).exposure[0].internal.total).toBe(0);
});

test('a vendor of which little was scanned gets no all-clear', async () => {
  const tenant = await tenantAfter(CVES, scanOf(1, { 'a.vendor.example': NEW }));
  const seeds = [...'abcdef'].map((label) => `${label}.vendor.example`);
  await tenant.call('POST /api/v1/vendors', { name: 'Vendor', seeds });
  await instance.settled();
  // The scanned host and its address are the two.
  const coverage = { checked: 2, total: 7 };
  expect((await tenant.call('GET /api/v1/attack-surface/vendors')).results).toMatchObject([
    { standing: 'too-little-data', coverage },
  ]);
  const { exposure } = await articleOf(tenant, NGINX);
  expect(exposure[1]).toMatchObject({ answer: 'too-little-data', coverage });
});

test('a range that cannot be read is shown, and never gives "not affected"', async () => {
  const tenant = await tenantAfter(
    cve5Record(CVE, [affected('Shop', [{ version: '1.0' }, { version: 'builds of last spring' }])]),
    scanOf(1, { 'example.com': { 443: 'example:shop:2.0' } }),
  );
  expect(await articleOf(tenant, CVE)).toMatchObject({
    components: [{ ranges: ['1.0'], unreadable: ['builds of last spring'] }],
    exposure: [{ answer: 'no-version-data' }],
  });
});

test('a flaw on Windows alone spares hosts that scans report as Linux', async () => {
  const shop = nmapPort(443, {
    inner:
      '<service name="http" product="shop" version="1.0"><cpe>cpe:/a:example:shop</cpe></service>',
  });
  const host = (number, name, system) =>
    nmapHost(`192.0.2.${number}`, [shop], {
      name: `${name}.example.com`,
      extra: `<os><osmatch name="${system}" accuracy="100"/></os>`,
    });
  const nodes = [
    anyOf(before('example:shop', '2.0')),
    anyOf(cpe('o:microsoft:windows:-', { vulnerable: false })),
  ];
  const tenant = await tenantAfter(
    cve5Record(CVE, [affected('Shop', [{ version: '1.0' }], { platforms: ['Windows'] })]),
    nvdPage(nvdRecord(SSH, 9.8, [], { configurations: [{ operator: 'AND', nodes }] })),
    nmapRun([
      host(1, 'linux', 'Linux 5.4'),
      host(2, 'other', 'A printer'),
      host(3, 'windows', 'Microsoft Windows 10'),
    ]),
  );
  for (const id of [CVE, SSH]) {
    expect(await tenant.findings({ cve: id })).toMatchObject([
      {
        asset: { name: 'other.example.com' },
        evidence: [{ note: expect.stringMatching(/Applies only/) }],
      },
      { asset: { name: 'windows.example.com' }, evidence: [{ note: null }] },
    ]);
  }
});

test('a banner that may carry a backported fix ranks below an equal finding, and says so', async () => {
  const tenant = await tenantAfter(
    CVES,
    scanOf(1, {
      'a.example.com': { 22: 'openbsd:openssh:9.6p1 Ubuntu 3ubuntu13.5' },
      'b.example.com': { 22: 'openbsd:openssh:9.6p1' },
      'c.example.com': { 22: 'openbsd:openssh:9.2p1 Debian 2+deb12u3' },
    }),
  );
  const [first, second] = await tenant.findings({ cve: SSH, sort: 'urgency', order: 'desc' });
  expect(first.asset.name).toBe('b.example.com');
  expect(second.score).toBe(first.score);
  expect(second.evidence[0].note).toMatch(/ranks below/);
});

test('imported support dates replace the built-in ones', async () => {
  const tenant = await tenantAfter(scanOf(1, { 'a.example.com': { 443: 'php:php:7.4.3' } }));
  expect(await tenant.findings({ insight: 801 })).toHaveLength(1);
  await tenant.take(supportDates('php:php', { '7.4': '2099-01-01' }));
  expect(await tenant.findings({ insight: 801 })).toEqual([]);
});

test('a record that 0.1.0 read gives no all-clear, and is read whole from the same file', async () => {
  const id = 'CVE-2024-2002';
  const file = cve5Record(id, [affected('Shop', [{ version: '1.0' }, { version: '2.0' }])]);
  const tenant = await tenantAfter(file);
  await instance.services.reference
    .updateTable('cves')
    .set(({ fn, val }) => ({
      edition: fn('replace', ['edition', val('~'), val('')]),
      applicability: fn('json_remove', ['applicability', val('$.affected[0].versions[1]')]),
    }))
    .where('id', '=', id)
    .execute();
  await tenant.take(scanOf(1, { 'example.com': { 443: 'example:shop:2.0' } }));
  expect((await articleOf(tenant, id)).exposure[0].answer).toBe('no-version-data');

  await tenant.take(file);
  expect(await assetsWith(tenant, id)).toEqual(['example.com']);
  expect((await tenant.upload(file)).known).toBe(1);
});

test('of two CVEs with one score, the one that may be backported is listed second', async () => {
  const tenant = await tenantAfter(
    nvdPage(
      nvdRecord(SSH, 8.1, [before('openbsd:openssh', '9.8')]),
      nvdRecord(CVE, 8.1, [before('f5:nginx', '1.20.1')]),
    ),
    scanOf(1, {
      'a.example.com': { 22: 'openbsd:openssh:9.6p1 Ubuntu 3ubuntu13.5' },
      'b.example.com': OLD,
    }),
  );
  const { cves } = await tenant.call('GET /pt/v2/attack-surface/vuln-intel/cves');
  expect(cves.map(({ cveId }) => cveId)).toEqual([CVE, SSH]);
});
