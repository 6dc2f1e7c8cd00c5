import { afterAll, beforeAll, expect, test } from 'vitest';
import { cpe, cve5Record, kevCatalogue, nvdPage, nvdRecord } from '#testing/cve-files.ts';
import { startInstance } from '#testing/instance.ts';
import { scanOf } from '#testing/surface.ts';

const [EXPLOITED, SEVERE, UNANALYSED, FIXED, ELSEWHERE] = [1, 2, 3, 4, 5].map(
  (n) => `CVE-2024-100${n}`,
);
const nginxBefore = (version) => [cpe('a:f5:nginx', { versionEndExcluding: version })];

let instance;
let analyst;
let vendor;

beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
  await analyst.call('POST /api/v1/inventory/seeds', { values: ['example.com'] });
  vendor = (
    await analyst.call('POST /api/v1/vendors', { name: 'Supplier', seeds: ['supplier.example'] })
  ).id;
  await analyst.call('POST /api/v1/vendors', { name: 'Unknown', seeds: ['unknown.example'] });
  await analyst.upload(
    nvdPage(
      nvdRecord(EXPLOITED, 7, nginxBefore('1.20.1')),
      nvdRecord(SEVERE, 8, nginxBefore('1.19.1')),
      nvdRecord(UNANALYSED, 5),
      nvdRecord(FIXED, 9, nginxBefore('1.2.0')),
      nvdRecord(ELSEWHERE, 9, [cpe('a:example:shop:1.0')]),
    ),
  );
  await analyst.upload(kevCatalogue([EXPLOITED]));
  await analyst.upload(`cve,epss\n${EXPLOITED},0.64\n`);
  await analyst.upload(
    scanOf(1, {
      'a.example.com': { 80: 'f5:nginx:1.19.0', 443: 'f5:nginx:1.19.0' },
      'b.example.com': { 443: 'igor_sysoev:nginx:1.19.0' },
      'c.example.com': { 443: 'f5:nginx:1.20.0', 21: 'ftp' },
      'd.example.com': { 443: 'f5:nginx' },
      'www.supplier.example': { 443: 'f5:nginx:1.20.0' },
    }),
  );
  await instance.settled();
});
afterAll(() => instance.stop());

/** Follows a link as a client does. Links name the configured address, not the test's port. */
async function follow(link) {
  const { pathname, search } = new URL(link, instance.url);
  const response = await fetch(instance.url + pathname + search, { headers: analyst.headers });
  expect(response.status, link).toBe(200);
  return response.json();
}

async function allPages(link, field) {
  const rows = [];
  for (let page = { nextPage: link }; page.nextPage;) {
    page = await follow(page.nextPage);
    rows.push(...page[field]);
    if (!page.nextPage) expect(rows).toHaveLength(page.totalCount);
  }
  return rows;
}

const article = (cve) => analyst.call('GET /pt/v2/vuln-intel/article/:cve', { cve });

test('every count equals the rows behind its link, for us and for a vendor', async () => {
  const vendors = await allPages('/v2/attack-surface/third-party?size=1', 'vendors');
  const surfaces = [await follow('/pt/v2/attack-surface'), ...vendors];
  expect(surfaces.map(({ priorities }) => priorities.high.observationCount)).toEqual([3, 1, 0]);

  for (const { observationCount, link } of surfaces.flatMap((each) =>
    Object.values(each.priorities),
  )) {
    const { insights, totalObservations } = await follow(link);
    let rows = 0;
    for (const insight of insights) {
      expect(insight.link).toMatch(/^[^?]+\/\d+\?page=0&size=25&groupBy=\w+&segmentBy=\w+$/);
      if (insight.observationCount === 0) continue;
      const assets = await allPages(insight.link.replace('size=25', 'size=2'), 'assets');
      expect(assets).toHaveLength(insight.observationCount);
      rows += assets.length;
    }
    expect([totalObservations, rows]).toEqual([observationCount, observationCount]);
  }
});

test('CVEs come by score, with working links and filters that carry over to the next page', async () => {
  const cves = await allPages('/pt/v2/attack-surface/vuln-intel/cves?size=1', 'cves');
  expect(cves).toMatchObject([
    {
      cveId: EXPLOITED,
      priorityScore: 35 + 20 + 25,
      observationCount: 3,
      cwes: [{ cweId: 'CWE-20' }],
    },
    { cveId: SEVERE, priorityScore: 40, observationCount: 2 },
  ]);
  expect((await follow(cves[0].cveLink)).cveInfo.priorityScore).toBe(80);

  const base = '/pt/v2/attack-surface/vuln-intel';
  expect(await allPages(`${base}/cves?knownExploited=False`, 'cves')).toMatchObject([
    { cveId: SEVERE },
  ]);
  expect(await allPages(`${base}/cves?certainty=confirmed`, 'cves')).toEqual([]);
  const assets = await allPages(
    `${base}/cves/${EXPLOITED}/observations?size=1&order=desc`,
    'assets',
  );
  expect(assets.map(({ name }) => name[0])).toEqual(['c', 'b', 'a']);
  expect(assets[0]).toMatchObject({ type: 'HOST', lastSeen: '2023-11-15 22:13:20' });
});

test('components count assets, and an unknown version is listed apart', async () => {
  const components = await allPages(
    '/pt/v2/attack-surface/vuln-intel/components?size=1',
    'vulnerableComponents',
  );
  expect(components).toMatchObject([
    { name: 'nginx 1.19.0', type: 'Server', severity: 'HIGH', count: 2 },
    { name: 'nginx 1.20.0', count: 1 },
  ]);
  expect(
    (await analyst.call('GET /api/v1/attack-surface/fixes', { component: 'nginx 1.19.0' })).total,
  ).toBe(2);
  const { results } = await analyst.call('GET /api/v1/attack-surface/unknown-versions', {
    cve: EXPLOITED,
  });
  expect(results).toMatchObject([{ asset: { name: 'd.example.com' }, product: 'nginx' }]);
});

test.each([
  [EXPLOITED, ['possibly', 'possibly', 'not-checked']],
  [FIXED, ['verify-version', 'no', 'not-checked']],
  [UNANALYSED, ['no-version-data', 'no-version-data', 'no-version-data']],
  [ELSEWHERE, ['not-seen', 'not-seen', 'not-checked']],
])('%s gets an answer for us and for each vendor', async (cve, answers) => {
  expect((await article(cve)).exposure.map(({ answer }) => answer)).toEqual(answers);
});

test('the article names the vendors that have the CVE', async () => {
  expect(await article(EXPLOITED.toLowerCase())).toMatchObject({
    observationCount: 3,
    impactedThirdParties: [{ vendorID: vendor, name: 'Supplier', assetCount: 1 }],
    components: [{ name: 'nginx', ranges: ['before 1.20.1'] }],
  });
  const { results } = await analyst.call('GET /api/v1/cves/exploited');
  expect(results).toMatchObject([{ id: EXPLOITED, ownAssets: 3, vendors: 1 }]);
});

test('the assets behind the coverage can be listed', async () => {
  const { assets, insights } = await analyst.call('GET /api/v1/attack-surface/summary');
  const list = (input) => analyst.call('GET /api/v1/attack-surface/assets', input);
  expect((await list({})).total).toBe(assets);
  const { results } = await list({ insight: 101 });
  expect(results.map(({ asset }) => asset.name[0])).toEqual(['a', 'b', 'c']);
  expect(insights.find(({ id }) => id === 101).checkedAssets).toBe(3);
});

test('a vendor with no data is not checked, and is not healthy', async () => {
  const { results } = await analyst.call('GET /api/v1/attack-surface/vendors');
  expect(results[1]).toMatchObject({ name: 'Unknown', evidenceAt: null, checks: { withData: 0 } });
  const route = 'GET /pt/v2/attack-surface/third-party/:vendor/priority/:level';
  const { insights } = await analyst.call(route, { vendor: results[1].id, level: 'high' });
  expect(insights.filter(({ checked }) => checked)).toEqual([]);
});

test.each([
  ['/pt/v2/attack-surface/priority/urgent', 400],
  ['/pt/v2/attack-surface/insight/1', 404],
  ['/pt/v2/attack-surface/third-party/999/priority/high', 404],
  ['/pt/v2/vuln-intel/article/CVE-1999-9999', 404],
  ['/pt/v2/vuln-intel/article/log4shell', 400],
])('%s gives %i', async (path, status) => {
  expect((await analyst.request(`GET ${path}`)).status).toBe(status);
});

test('the newest record of a CVE wins, whichever comes first', async () => {
  const versions = [{ version: '1.19.0', status: 'affected' }];
  await analyst.upload(
    cve5Record(UNANALYSED, [{ vendor: 'F5', product: 'NGINX Open Source', versions }]),
  );
  expect((await article(UNANALYSED)).observationCount).toBe(2);

  await analyst.upload(nvdPage(nvdRecord(SEVERE, 1, [], { lastModified: '2020-01-01T00:00:00' })));
  expect((await article(SEVERE)).observationCount).toBe(2);
  const withdrawn = { lastModified: '2025-01-01T00:00:00', vulnStatus: 'Rejected' };
  await analyst.upload(nvdPage(nvdRecord(SEVERE, 8, nginxBefore('1.19.1'), withdrawn)));
  expect(await article(SEVERE)).toMatchObject({ rejected: true, observationCount: 0 });
});
