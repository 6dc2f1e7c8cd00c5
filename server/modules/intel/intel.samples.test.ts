import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { samplePath } from '#testing/read-file.ts';

const GHOST = '5d9b516c-e5f0-4e7c-a958-5d8c0a019371';
const FOLDERS = ['misp', 'attack', 'stix', 'abusech', 'ioc-lists'];

let instance;
let analyst;
const imports = new Map();
beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
  for (const folder of FOLDERS) {
    const files = readdirSync(samplePath(folder), { recursive: true }).filter((name) =>
      name.includes('.'),
    );
    for (const file of files) {
      // Nothing in this bare list of names says that they are threats.
      const format = file === 'amnesty-cytrox-domains.txt' ? 'indicator-list' : undefined;
      imports.set(file, await analyst.uploadSample(`${folder}/${file}`, { format }));
    }
  }
}, 120_000);
afterAll(() => instance.stop());

const countsOf = ({ indicators }) =>
  Object.fromEntries(indicators.map(({ type, count }) => [type, count]));
const naming = async (query) =>
  (await analyst.call('GET /pt/v2/articles/indicator', { query })).articles;
const profile = (id) => analyst.call('GET /pt/v2/intel-profiles/:id', { id });

test('every sample imports, and only one mistyped host is rejected', () => {
  expect(imports.size).toBe(52);
  expect([...imports.values()].flatMap(({ rejections }) => rejections)).toMatchObject([
    { reason: expect.stringContaining('refreshauthtoken-default-rtdb..firebaseio.com') },
  ]);
  expect(imports.get('amnesty-cytrox.stix2').warnings).toContain(
    'Not stored (6): unsupported pattern: file:path',
  );
});

test('acciaio.com.br leads to Operation Ghost, to APT29 and to its tools', async () => {
  const query = 'acciaio.com.br';
  const articles = await naming(query);
  expect(articles.find(({ guid }) => guid === GHOST)).toMatchObject({
    title: 'Operation Ghost - White Paper',
    publisher: 'ESET',
    publishedDate: 'Mon Oct 07 00:00:00 UTC 2019',
  });
  // The event and the report's defanged appendix hold the same.
  expect(articles.map(countsOf)).toEqual(Array(2).fill({ domain: 20, url: 49, hash_sha1: 18 }));
  const { results } = await analyst.call('GET /api/v1/articles/:guid/indicators', {
    guid: GHOST,
    filter: query,
  });
  expect(results).toMatchObject([{ note: 'PolyglotDuke C&C' }]);

  const actors = await analyst.call('GET /pt/v2/intel-profiles/indicator', { query });
  expect(actors.results).toMatchObject([{ id: 'apt29', title: 'APT29', osintIndicatorsCount: 87 }]);
  const { aliases, related, tags } = await profile('apt29');
  expect(aliases).toEqual(
    expect.arrayContaining(['Cozy Bear', 'The Dukes', 'G0016', 'Midnight Blizzard']),
  );
  expect(related.map(({ title }) => title)).toEqual(
    expect.arrayContaining([
      'PolyglotDuke',
      'RegDuke',
      'FatDuke',
      'MiniDuke',
      'Mimikatz',
      'Cobalt Strike',
    ]),
  );
  expect(tags).toContainEqual({ label: 'Russia', countryCode: 'ru' });
  expect(await analyst.call('GET /pt/v2/reputation', { query })).toMatchObject({
    score: 0,
    sentence: 'Reported in October 2019; no longer counted (ESET).',
  });
});

test.each(['imgur.com', 'twitter.com', 'www.welivesecurity.com'])(
  '%s is no indicator',
  async (query) => {
    expect(await naming(query)).toEqual([]);
    expect((await analyst.call('GET /pt/v2/reputation', { query })).score).toBe(0);
    expect((await analyst.call('GET /pt/v2/enrichment/osint', { query })).results).toEqual([]);
  },
);

test('the APT1 report has twelve indicators, and its intrusion set is G0006', async () => {
  const [report] = await naming('hugesoft.org');
  expect(report).toMatchObject({ publishedAt: '2013-02-19T00:00:00.000Z' });
  expect(countsOf(report)).toEqual({ domain: 3, ip: 4, hash_md5: 3, certificate_serial: 2 });
  expect(await profile('G0006')).toMatchObject({ id: 'apt1', osintIndicatorsCount: 12 });
  const { results } = await analyst.call('GET /pt/v2/enrichment/osint', { query: '223.167.1.1' });
  expect(results).toMatchObject([
    { derived: true, inReport: expect.arrayContaining(['223.166.0.0/15']) },
  ]);
});

test('actors that share an alias or an ATT&CK id stay apart', async () => {
  for (const ids of [
    ['apt29', 'unc2452'],
    ['naikon', 'apt30'],
    ['dota', 'superhard'],
  ]) {
    expect(await Promise.all(ids.map(async (id) => (await profile(id)).id))).toEqual(ids);
  }
  expect((await profile('apt32')).articleCount).toBe(1);
});

test('real warning lists set the flags', async () => {
  const enrichment = (query) => analyst.call('GET /pt/v2/enrichment', { query });
  expect((await enrichment('cbox4.ignorelist.com')).dynamicDns).toBe(true);
  expect((await enrichment('104.244.12.9')).sinkhole).toBe(true);
  expect((await enrichment('104.16.0.1')).system_tags).toEqual(['known_infrastructure']);
});

/** Every key of a recorded reply is in ours, with the same type unless either is null. */
function expectShape(ours, recorded, path = '') {
  if (ours === null || recorded === null) return;
  expect(Array.isArray(ours) ? 'array' : typeof ours, path).toBe(
    Array.isArray(recorded) ? 'array' : typeof recorded,
  );
  if (Array.isArray(recorded)) return expectShape(ours[0], recorded[0], `${path}[0]`);
  if (typeof recorded !== 'object') return;
  for (const key of Object.keys(recorded)) expectShape(ours[key], recorded[key], `${path}.${key}`);
}

test.each([
  ['articles-indicator', 'GET /pt/v2/articles/indicator', { query: 'hugesoft.org' }],
  ['intel-profiles', 'GET /pt/v2/intel-profiles', { query: 'APT29' }],
  ['intel-profile-indicators', 'GET /pt/v2/intel-profiles/:id/indicators', { id: 'apt29' }],
  ['reputation', 'GET /pt/v2/reputation', { query: 'acciaio.com.br' }],
])('a reply has the keys and types of the recorded %s', async (name, route, input) => {
  const recorded = JSON.parse(
    readFileSync(samplePath(`../contract/recorded/${name}.json`), 'utf8'),
  );
  expectShape(await analyst.call(route, input), recorded);
});
