import { afterAll, beforeAll, expect, test } from 'vitest';
import { bundle, mispEvent, stixObject, uuid } from '#server/importers/intel/intel.fixture.ts';
import { startInstance } from '#testing/instance.ts';

let instance;
let analyst;
beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
});
afterAll(() => instance.stop());

const article = (guid) => analyst.call('GET /pt/v2/articles/:guid', { guid });
const valuesOf = ({ indicators }) => indicators.flatMap(({ values }) => values);
const naming = async (query) =>
  (await analyst.call('GET /pt/v2/articles/indicator', { query })).articles.map(({ guid }) => guid);

test('all ten types of the spec are stored, and each finds its article', async () => {
  const types = {
    certificate_sha1: ['x509-fingerprint-sha1', 'a1'.repeat(20)],
    domain: ['domain', 'ten[.]example'],
    email: ['email-src', 'from@ten.example'],
    hash_md5: ['md5', 'A2'.repeat(16)],
    hash_sha256: ['sha256', 'a3'.repeat(32)],
    ip: ['ip-dst', '2001:0DB8::0010'],
    pdb_path: ['pdb', 'C:\\Build\\ten.pdb'],
    soa_email: ['dns-soa-email', 'soa@ten.example'],
    url: ['url', 'hxxps://ten[.]example/a'],
    whois_email: ['whois-registrant-email', 'owner@ten.example'],
  };
  await analyst.upload(mispEvent(1, Object.values(types)));

  const { indicators } = await article(uuid(1));
  expect(indicators.map(({ type }) => type).sort()).toEqual(Object.keys(types));
  for (const [, value] of Object.values(types)) expect(await naming(value)).toEqual([uuid(1)]);
  expect(await naming('ten.example')).toEqual([uuid(1)]);
  expect(await naming('2001:db8::10')).toEqual([uuid(1)]);
});

test('dates have the forms that clients parse', async () => {
  await analyst.upload(mispEvent(2, [['domain', 'dated.example']], { date: '2016-08-29' }));
  const input = { articleGuid: uuid(2) };
  expect((await article(uuid(2))).publishedDate).toBe('Mon Aug 29 00:00:00 UTC 2016');
  expect(await analyst.call(`GET /v2/articles/${uuid(2)}`)).toMatchObject({
    publishedDate: '2016-08-29T00:00:00.000+00:00',
    createdDate: expect.stringMatching(/\+00:00$/),
  });
  const { indicators } = await analyst.call('GET /pt/v2/articles/indicators', input);
  expect(indicators).toMatchObject([{ publishedDate: '2016-08-29T00:00:00.000+0000' }]);

  const all = await analyst.call('GET /pt/v2/articles/indicators');
  expect(all.indicators[0].value).toBe('dated.example');
  const later = await analyst.call('GET /pt/v2/articles/indicators', { startDate: '2017-01-01' });
  expect(later.totalRecords).toBe(all.totalRecords - 1);
});

test('a newer version replaces an event and keeps the team’s tags; an older one does not', async () => {
  const version = (timestamp, name) => mispEvent(3, [['domain', name]], { timestamp, info: name });
  await analyst.upload(version('1707000002', 'second.example'));
  await analyst.call('POST /api/v1/articles/:guid/tags', { guid: uuid(3), tags: ['ours'] });
  await analyst.upload(version('1707000003', 'third.example'));
  await analyst.upload(version('1707000001', 'first.example'));
  await analyst.upload(version('1707000001', 'first.example'), { source: 'elsewhere' });

  expect(await article(uuid(3))).toMatchObject({ title: 'third.example', tags: ['ours'] });
  expect(valuesOf(await article(uuid(3)))).toEqual(['third.example']);
  expect([await naming('first.example'), await naming('second.example')]).toEqual([[], []]);
  expect((await analyst.call('GET /pt/v2/articles', { tag: 'ours' })).totalRecords).toBe(1);
});

test.each([
  ['after', 'late.example', 10, false],
  ['before', 'early.example', 11, true],
])('a revocation holds when it is imported %s the indicator', async (_, name, number, isFirst) => {
  const live = stixObject('indicator', number, { pattern: `[domain-name:value = '${name}']` });
  const files = [
    bundle(live),
    bundle({ ...live, modified: '2024-02-01T00:00:00Z', revoked: true }),
  ];
  for (const file of isFirst ? files.toReversed() : files) await analyst.upload(file);

  expect(await naming(name)).toEqual([]);
  expect(await analyst.call('GET /pt/v2/reputation', { query: name })).toMatchObject({
    score: 0,
    rules: [{ name: 'Named in intelligence, but revoked', points: 0 }],
  });
});

test('a manifest tells how many events are missing, and lists none of them', async () => {
  const listed = { info: 'Listed', timestamp: 1_800_000_000 };
  await analyst.upload(mispEvent(4, [['domain', 'listed.example']]));
  await analyst.upload(JSON.stringify({ [uuid(4)]: listed, [uuid(5)]: listed }));
  const found = await analyst.call('GET /pt/v2/articles', { query: 'listed[.]example' });
  expect(found).toMatchObject({ notImported: 1, articles: [{ title: 'Event 4' }] });
});

test('an analyst pastes a report, saves what is reviewed, edits it and deletes it', async () => {
  const text =
    'TLP:AMBER. It calls ours[.]example; read more at https://vendor.example/post today.';
  const { tlp, results } = await analyst.call('POST /api/v1/articles/extract', { text });
  expect(results).toMatchObject([
    { value: 'ours.example', doubt: null },
    { value: 'https://vendor.example/post', doubt: 'Reference' },
  ]);

  const draft = { title: 'Our case', tlp, indicators: results.slice(0, 1) };
  const { guid } = await analyst.call('POST /api/v1/articles', draft);
  expect(await article(guid)).toMatchObject({ type: 'private', tlp: 'amber', editable: true });
  expect(
    (await analyst.call('GET /pt/v2/enrichment/osint', { query: 'ours.example' })).results,
  ).toEqual([]);
  const blocklist = await analyst.call('GET /api/v1/articles/:guid/export', {
    guid,
    format: 'blocklist',
  });
  expect(blocklist).toContain('# TLP:AMBER');

  const broken = { ...draft, guid, indicators: [{ type: 'ip', value: '999.1.1.1' }] };
  expect((await analyst.request('PUT /api/v1/articles/:guid', broken)).body.message).toContain(
    '999.1.1.1',
  );
  await analyst.call('PUT /api/v1/articles/:guid', {
    ...broken,
    indicators: [{ type: 'ip', value: '192.0.2.9' }],
  });
  expect(valuesOf(await article(guid))).toEqual(['192.0.2.9']);

  await analyst.call('DELETE /api/v1/articles/:guid', { guid });
  expect(await naming('192.0.2.9')).toEqual([]);
  const imported = { guid: uuid(1), title: 'Changed' };
  expect((await analyst.request('PUT /api/v1/articles/:guid', imported)).status).toBe(403);
});

test('removing a source removes its articles', async () => {
  await analyst.upload('gone[.]example', { source: 'short-lived' });
  const { results } = await analyst.call('GET /api/v1/sources', { filter: 'short-lived' });
  await instance.admin.call('DELETE /api/v1/sources/:id', { id: results[0].id });
  await instance.settled();
  expect(await naming('gone.example')).toEqual([]);
});
