import { describe, expect, test } from 'vitest';
import { cpe, cve5Record, kevCatalogue, nvdPage, nvdRecord } from '#testing/cve-files.ts';
import { readContent } from '#testing/read-file.ts';
import { readBounds, readVersionText } from './version-text.ts';

async function records(content, options = {}) {
  return (await readContent(content, options)).references.map(({ record }) => record);
}

describe('NVD', () => {
  const first = nvdRecord('CVE-2024-1001', 7.5, [
    cpe(String.raw`a:example:web\+shop`, { versionEndExcluding: '2.1' }),
  ]);
  const second = nvdRecord('CVE-2024-1002', 5);

  test.each([
    ['an API page', nvdPage(first, second)],
    ['an array', JSON.stringify([first, second], null, 2)],
    ['a record a line', `${JSON.stringify(first)}\n${JSON.stringify(second)}\n`],
  ])('reads %s', async (_, content) => {
    const [cve, other] = await records(content);
    expect(cve).toMatchObject({ cvss3: 7.5, published: Date.UTC(2024, 0, 10, 8, 15) });
    expect(cve.configurations[0].nodes[0].matches).toEqual([
      { vulnerable: true, vendor: 'example', product: 'web+shop', range: { below: '2.1' } },
    ]);
    expect(other.id).toBe('CVE-2024-1002');
  });

  test("prefers NVD's own score to one listed before it", async () => {
    const cvssMetricV31 = [
      { type: 'Secondary', cvssData: { baseScore: 8.7 } },
      { type: 'Primary', cvssData: { baseScore: 9.8 } },
    ];
    const [cve] = await records(JSON.stringify({ ...first, metrics: { cvssMetricV31 } }));
    expect(cve.cvss3).toBe(9.8);
  });

  test("reads the authors' ranges of a record that NVD has not analysed", async () => {
    const versions = [{ version: '0', lessThan: '3.2', status: 'affected' }];
    const affected = [{ affectedData: [{ vendor: 'Example', product: 'Shop', versions }] }];
    const [cve] = await records(nvdPage({ ...second, vulnStatus: 'Deferred', affected }));
    expect(cve.affected[0].versions).toEqual([{ range: { below: '3.2' }, affected: true }]);
  });

  test('refuses a date that could mean two days', async () => {
    const { rejections } = await readContent(nvdPage({ ...first, lastModified: '01/02/2024' }));
    expect(rejections[0].reason).toBe('lastModified is not a time: "01/02/2024"');
  });

  test('keeps the whole records of a cut file, and names a bad one', async () => {
    const page = nvdPage({ ...first, id: 'GHSA-1' }, second, first);
    const result = await readContent(page.slice(0, -80));
    expect(result.references).toHaveLength(1);
    expect(result.rejections).toEqual([
      { position: 'entry 1', reason: 'id is not a CVE id: GHSA-1' },
    ]);
    expect(result.warnings[0]).toMatch(/ends early/);
  });
});

test('CVE JSON 5 gives its products, without versions that no banner shows', async () => {
  const versions = [
    { version: '2.4.0', lessThanOrEqual: '2.4.9', status: 'affected' },
    { version: '0:2.4-1.el9', lessThan: '*', status: 'unaffected', versionType: 'rpm' },
  ];
  const metrics = [{ cvssV4_0: { baseScore: 9.3 } }];
  const affected = [{ vendor: 'n/a', packageName: 'shop', versions }];
  const [cve] = await records(cve5Record('CVE-2024-2001', affected, { metrics }));
  expect(cve).toMatchObject({ origin: 'cve5', cvss4: 9.3, cvss3: null });
  expect(cve.affected).toMatchObject([
    { vendor: null, product: 'shop', versions: [{ range: { atLeast: '2.4.0', atMost: '2.4.9' } }] },
  ]);
});

test.each([
  ['>= 1.0, < 1.4.2', [{ atLeast: '1.0', below: '1.4.2' }]],
  ['1.2, 1.3', [{ exactly: '1.2' }, { exactly: '1.3' }]],
  ['prior to v3.1', [{ below: '3.1' }]],
  ['2.4.0 to 2.4.46', [{ atLeast: '2.4.0', atMost: '2.4.46' }]],
  ['5.9 and earlier', [{ atMost: '5.9' }]],
  ['8.9.x', [{ atLeast: '8.9', below: '8.10' }]],
  ['N/A', []],
  ['1da177e4c3f41524e886b7f1b8a0c1fc7321cac2', [null]],
])('the version text "%s" is read as a range', (text, ranges) => {
  expect(readVersionText(text)).toEqual(ranges);
});

test.each([
  ['8.1.*', '8.1.29', false, { atLeast: '8.1', below: '8.1.29' }],
  ['5.10.3', '5.10.*', true, { atLeast: '5.10.3', below: '5.11' }],
  ['1.5', '*', false, { atLeast: '1.5' }],
  ['2.0', '2.0', false, { below: '2.0' }],
  ['1.0', 'unspecified', false, { atLeast: '1.0' }],
])('from %s to %s', (start, end, inclusive, range) => {
  expect(readBounds(start, end, inclusive)).toEqual(range);
});

test.each([
  ['JSON', kevCatalogue(['CVE-2024-1001'])],
  ['CSV', 'cveID,dateAdded,knownRansomwareCampaignUse\nCVE-2024-1001,2024-04-01,Known\n'],
])('KEV is read as %s', async (_, content) => {
  expect(await records(content)).toMatchObject([
    { id: 'CVE-2024-1001', added: Date.UTC(2024, 3, 1), ransomware: true },
  ]);
});

describe('EPSS', () => {
  const comment = '#model_version:v1,score_date:2024-06-02T00:00:00+0000\n';
  const reply = {
    data: [{ cve: 'CVE-2024-1001', epss: '0.25', percentile: '0.9', date: '2024-06-02' }],
  };

  test.each([
    ['a daily file', `${comment}cve,epss,percentile\nCVE-2024-1001,0.25,0.9\n`],
    ['a spreadsheet', `${comment}cve;epss;percentile\ncve-2024-1001;0,25;90%\n`],
    ['a reply of the API', JSON.stringify(reply)],
  ])('reads %s', async (_, content) => {
    expect(await records(content)).toEqual([
      { id: 'CVE-2024-1001', probability: 0.25, percentile: 0.9, scored: Date.UTC(2024, 5, 2) },
    ]);
  });

  test('rejects a score that is no probability, and keeps the rest', async () => {
    const result = await readContent('cve,epss\nCVE-2024-1001,25\nCVE-2024-1002,0.1\n');
    expect(result.rejections).toEqual([
      { position: 'row 2', reason: 'epss is not a number from 0 to 1: 25' },
    ]);
    expect(result.references[0].record).toMatchObject({ percentile: null, scored: null });
  });
});
