import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  bundle,
  galaxy,
  mispEvent,
  relationship,
  stixObject,
  uuid,
} from '#server/importers/intel/intel.fixture.ts';
import { startInstance } from '#testing/instance.ts';

const attackId = (external_id) => ({
  x_mitre_version: '1.0',
  external_references: [{ source_name: 'mitre-attack', external_id }],
});
const group = stixObject('intrusion-set', 1, {
  name: 'Heron 7',
  aliases: ['Night Wader'],
  ...attackId('G9001'),
});
const tool = stixObject('malware', 2, { name: 'Heron 7', ...attackId('S9001') });
const tagged = (name) => ({ Tag: [{ name: `misp-galaxy:threat-actor="${name}"` }] });
const MD5 = 'ab'.repeat(16);

const FILES = [
  bundle(group, tool, relationship(3, group, 'uses', tool)),
  galaxy('threat-actor', [
    {
      uuid: uuid(4),
      value: 'Grey Egret',
      meta: { synonyms: ['G9001', 'Marsh Bird'], country: 'AQ' },
    },
    { uuid: uuid(5), value: 'Bittern', meta: { synonyms: ['Night Wader', 'Heron 7'] } },
  ]),
  mispEvent(
    6,
    [
      ['domain', 'heron.example'],
      ['md5', MD5],
    ],
    tagged('HERON-7'),
  ),
  mispEvent(
    7,
    [
      ['domain', 'heron.example'],
      ['ip-dst', '192.0.2.1'],
    ],
    tagged('Marsh Bird'),
  ),
];

let instance;
let analyst;
beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
  for (const file of FILES) await analyst.upload(file);
  await analyst.call('POST /api/v1/articles', {
    title: 'Ours',
    profiles: ['heron-7'],
    indicators: ['ours.example', 'heron.example'].map((value) => ({ type: 'domain', value })),
  });
});
afterAll(() => instance.stop());

const ids = async (client, input = {}) =>
  (await client.call('GET /pt/v2/intel-profiles', input)).results.map(({ id }) => id);

test('one actor known to several sources is one profile; a shared alias merges nothing', async () => {
  expect(await ids(analyst)).toEqual(['heron-7', 'bittern', 'heron-7-tool']);
  expect(await analyst.call('GET /pt/v2/intel-profiles/:id', { id: 'grey-egret' })).toMatchObject({
    id: 'heron-7',
    aliases: ['Night Wader', 'G9001', 'Grey Egret', 'Marsh Bird'],
    tags: [{ label: 'Antarctica', countryCode: 'aq' }],
    related: [{ id: 'heron-7-tool', relation: 'Uses' }],
    articleCount: 3,
    osintIndicatorsCount: 3,
    providerIndicatorsCount: 1,
    riskIqIndicatorsCount: 1,
  });
});

test('the order of imports does not matter', async () => {
  for (const file of FILES.toReversed()) await instance.stranger.upload(file);
  expect(await ids(instance.stranger)).toEqual(await ids(analyst));
});

test('profiles are found by alias and by type', async () => {
  expect(await ids(analyst, { query: 'night wader' })).toEqual(['heron-7', 'bittern']);
  expect(await ids(analyst, { query: 'heron', type: 'tool' })).toEqual(['heron-7-tool']);
  expect((await analyst.request('GET /pt/v2/intel-profiles/:id', { id: 'nobody' })).status).toBe(
    404,
  );
});

test.each([
  [{}, ['192.0.2.1', MD5, 'heron.example', 'ours.example']],
  [{ types: 'ip,hash_md5' }, ['192.0.2.1', MD5]],
  [{ categories: 'host' }, [MD5]],
  [{ sources: 'osint', types: 'domain' }, ['heron.example']],
  [{ sources: 'riskiq' }, ['ours.example']],
  [{ query: 'heron[.]' }, ['heron.example']],
])('a profile’s indicators are filtered by %o', async (filters, expected) => {
  const input = { id: 'heron-7', ...filters };
  const { totalCount, results } = await analyst.call(
    'GET /pt/v2/intel-profiles/:id/indicators',
    input,
  );
  expect(results.map(({ value }) => value).sort()).toEqual(expected);
  expect(totalCount).toBe(expected.length);
});

test('an indicator leads to its profile, and lists each article that names it', async () => {
  const query = 'heron.example';
  const found = await analyst.call('GET /pt/v2/intel-profiles/indicator', { query });
  expect(found).toMatchObject({ totalCount: 1, results: [{ id: 'heron-7' }] });
  const { results } = await analyst.call('GET /api/v1/profiles/:id/indicators', {
    id: 'heron-7',
    filter: query,
  });
  expect(results.map(({ articles }) => articles.length)).toEqual([3]);
});
