import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { startInstance } from '#testing/instance.ts';
import { samplePath } from '#testing/read-file.ts';
import { loadStandings } from './standing.ts';

const listPath = (name) => samplePath(`../corpora/warning-lists/${name}.json`);
const entriesOf = (name) => JSON.parse(readFileSync(listPath(name), 'utf8')).list;

let instance;
beforeAll(async () => {
  instance = await startInstance();
});
afterAll(() => instance.stop());

async function counting(type, values) {
  const claims = values.map((value) => ({ type, value: value.replace(/^\./, '') }));
  const standingOf = await loadStandings(
    await intelViewOf(instance.services, { tenantId: 1 }),
    claims,
  );
  return claims.filter((claim) => standingOf(claim).counts).map(({ value }) => value);
}

test.each([
  ['majestic_million', 'domain'],
  ['lots-project', 'domain'],
  ['url-shortener', 'domain'],
  ['public-dns-v4', 'ip'],
])('with no feed, nothing on %s can be accused but reserved names', async (name, type) => {
  const accused = await counting(type, entriesOf(name));
  expect(accused.filter((value) => !/^example\.\w+$/.test(value))).toEqual([]);
});

test('importing the lists hides no tenant and no page', async () => {
  for (const name of ['majestic_million', 'lots-project']) {
    await instance.analyst.upload(readFileSync(listPath(name)));
  }
  const tenants = ['github.io', 'azurewebsites.net', 'blogspot.com'].map(
    (site) => `made-up.${site}`,
  );
  expect(await counting('domain', [...tenants, 'api.github.com'])).toEqual(tenants);
  const pages = ['https://drive.google.com/file/made-up'];
  expect(await counting('url', pages)).toEqual(pages);
});

test('an address of 2015 is shown as such, and is not malicious today', async () => {
  const event = readFileSync(samplePath('../cases/reports/misp-2015.json'), 'utf8');
  await instance.analyst.upload(event);
  const [query] = /\d+\.\d+\.\d+\.\d+/.exec(event);
  expect(await instance.analyst.call('GET /pt/v2/reputation', { query })).toMatchObject({
    score: 0,
    sentence: expect.stringMatching(/^Reported in \w+ 2015; no longer counted/),
  });
});
