import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readContent, samplePath } from '#testing/read-file.ts';

async function read(path) {
  const { documents, rejections } = await readContent(
    readFileSync(samplePath(`../${path}`), 'utf8'),
  );
  expect(rejections).toEqual([]);
  const under = (kind, key) =>
    documents.filter((each) => each.kind === kind && (key?.test(each.key) ?? true));
  return { under, findings: under('scanner-finding', /^[\d.]+$/).map(({ body }) => body) };
}

test('a Qualys report gives each confirmed vulnerability, with its title and date', async () => {
  const { findings, under } = await read('corpora/qualys/asset-data-report.xml');
  expect(findings).toHaveLength(90);
  expect(findings.filter(({ title }) => title.startsWith('QID '))).toEqual([]);
  expect(new Date(under('scanner-finding')[0].time).getUTCFullYear()).toBe(2019);
});

test("a Qualys scan's potential vulnerabilities are inferred", async () => {
  const { findings } = await read('corpora/qualys/scan.xml');
  expect(findings.filter(({ inferred }) => !inferred)).toHaveLength(6);
  expect(findings.filter(({ inferred }) => inferred)).toHaveLength(2);
  expect(findings[0]).toMatchObject({ cves: ['CVE-2002-0510'], cvss: 5, severity: 'low' });
});

test('a Qualys report names the systems of its hosts', async () => {
  const { under } = await read('corpora/qualys/scan.xml');
  expect(under('host-system', /^10\.1\.10\.1$/)).toMatchObject([{ body: { families: ['linux'] } }]);
});

test('a Greenbone report with no results is read, and proves nothing', async () => {
  const report = readFileSync(samplePath('../corpora/openvas/one-row.csv'));
  expect(await readContent(report)).toMatchObject({
    format: 'greenbone-csv',
    documents: [],
    rejections: [],
    skipped: ['a row with no result'],
  });
});

test('testssl.sh gives four findings on each of four servers, and none for an OK', async () => {
  const { findings } = await read('corpora/testssl/many.csv');
  expect(findings).toHaveLength(16);
  expect(new Set(findings.map(({ check }) => check))).toEqual(
    new Set(['cipherlist_AVERAGE', 'HSTS', 'BREACH', 'LUCKY13']),
  );
});

test('Nessus names each failed audit check, and takes a URL for its host', async () => {
  expect((await read('cases/scans/audit.nessus')).findings.map(({ title }) => title)).toEqual([
    'Root login over SSH is off',
    'No account has an empty password',
    'The audit log is on',
  ]);
  expect((await read('cases/scans/was.nessus')).under('scanner-finding')).toMatchObject([
    { key: 'shop.example.com' },
  ]);
});
