import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { samplePath } from '#testing/read-file.ts';
import { shapeOf } from '#testing/shape.ts';
import { scanOf } from '#testing/surface.ts';

let instance;
let analyst;

async function uploadAll(...names) {
  for (const name of names) {
    const files = name.endsWith('/') ? readdirSync(samplePath(name), { recursive: true }) : [''];
    for (const file of files.filter((each) => each !== 'records')) {
      expect(await analyst.uploadSample(name + file)).toMatchObject({ rejected: 0 });
    }
  }
}

async function confirm(...values) {
  await analyst.call('POST /api/v1/inventory/seeds', { values });
  await instance.settled();
}

async function cvesOn(asset) {
  const { results } = await analyst.call('GET /api/v1/attack-surface/findings', {
    asset,
    size: 1000,
  });
  return results.filter(({ cve }) => cve);
}

const idsOn = async (asset) => (await cvesOn(asset)).map(({ cve }) => cve);

beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
  await confirm('nmap.org');
  await uploadAll('nmap/scanme-apache-2.4.7.xml', 'nvd/', 'kev/', 'epss/epss-kev-cves-derived.csv');
}, 60_000);
afterAll(() => instance.stop());

test('scanme.nmap.org has a known-exploited CVE, as an inference from its banner', async () => {
  const onApache = (await cvesOn('scanme.nmap.org')).filter(({ fix }) => fix.includes('Apache'));
  expect(onApache).toMatchObject([
    { cve: 'CVE-2021-40438', knownExploited: true, certainty: 'potential', score: 95 },
    { cve: 'CVE-2018-17199', knownExploited: false, certainty: 'potential', score: 38 },
  ]);
  expect(onApache[0].evidence[0].detail).toContain('2.4.7 (Ubuntu)');
  expect(await analyst.call('GET /pt/v2/vuln-intel/article/CVE-2021-40438')).toMatchObject({
    cvss: 9,
    epss: { probability: 0.99999, percentile: 0.99997 },
    kev: { added: '2021-12-01T00:00:00.000Z', due: '2021-12-15T00:00:00.000Z' },
    observationCount: 1,
  });
});

test.each([
  ['attack-surface', ''],
  ['attack-surface-priority', '/priority/high'],
  ['attack-surface-insight', '/insight/101'],
  ['vuln-intel-components', '/vuln-intel/components'],
  ['vuln-intel-cves', '/vuln-intel/cves'],
  ['vuln-intel-cve-observations', '/vuln-intel/cves/CVE-2021-40438/observations'],
])('the reply has the keys and types of %s', async (name, path) => {
  const recorded = JSON.parse(
    readFileSync(samplePath(`../contract/recorded/${name}.json`), 'utf8'),
  );
  const reply = await analyst.call(`GET /pt/v2/attack-surface${path}`);
  // Ours has one page, and so no next one.
  if ('nextPage' in recorded) recorded.nextPage = null;
  expect(shapeOf(reply)).toEqual(expect.arrayContaining(shapeOf(recorded)));
});

test('the other scans match what their versions say', async () => {
  await analyst.call('PUT /api/v1/attack-surface/settings', { includeInternal: true });
  await confirm(
    '192.168.1.4/32',
    '10.250.195.71/32',
    '172.29.0.2/32',
    '120.78.59.202/32',
    'vulnweb.com',
  );
  await uploadAll(
    'nmap/fullscan-ssl-cert.xml',
    'nmap/openssh-7.4-mysql.xml',
    'nessus/vulnweb-nginx-php.nessus',
    'providers/internetdb-with-vulns.json',
    'httpx/lab-nginx.jsonl',
  );
  expect(await idsOn('192.168.1.4')).toEqual(['CVE-2021-40438', 'CVE-2023-38408']);
  // The others on this host are those that nmap's vulners script listed.
  const matched = (await cvesOn('10.250.195.71')).filter(({ component }) => component);
  expect(matched).toMatchObject([{ cve: 'CVE-2023-38408' }]);
  expect(await idsOn('172.29.0.2')).toEqual([]);

  const fromNessus = await cvesOn('testphp.vulnweb.com');
  expect(fromNessus.map(({ cve }) => cve)).toContain('CVE-2021-23017');
  expect(fromNessus.filter(({ certainty }) => certainty === 'confirmed')).toEqual([]);

  const fromProvider = await idsOn('120.78.59.202');
  expect(fromProvider).toEqual(
    expect.arrayContaining(['CVE-2021-40438', 'CVE-2021-23017', 'CVE-2023-38408']),
  );
  expect(fromProvider).not.toContain('CVE-2018-17199');
});

test("the CVE list's own ranges add CVE-2024-38475, and CVE-2021-41773 never matches", async () => {
  const article = () => analyst.call('GET /pt/v2/vuln-intel/article/CVE-2024-38475');
  expect((await article()).hasVersionData).toBe(false);
  await uploadAll('cve5/');
  expect((await article()).hasVersionData).toBe(true);
  const ids = await idsOn('scanme.nmap.org');
  expect(ids).toContain('CVE-2024-38475');
  expect(ids).not.toContain('CVE-2021-41773');
  // It is for PHP on Windows, and Nessus reports Linux.
  expect(await idsOn('testphp.vulnweb.com')).not.toContain('CVE-2024-4577');
});

test('a converted range with an open end matches', async () => {
  await confirm('example.com');
  await analyst.upload(scanOf(1, { 'example.com': { 80: 'apache:http_server:2.4.20' } }));
  await uploadAll('../cases/scans/cve-open-range.json');
  await instance.settled();
  expect(await idsOn('example.com')).toContain('CVE-2099-0002');
});
