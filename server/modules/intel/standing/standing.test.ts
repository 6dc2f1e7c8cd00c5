import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  bundle,
  daysAgo,
  mispEvent,
  stixObject,
  uuid,
  warningList,
} from '#server/importers/intel/intel.fixture.ts';
import { KNOWN_RESOLVERS } from '#server/records/innocent/corrections.ts';
import { builtInTables } from '#server/records/innocent/tables.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';

const SHA256 = 'ab'.repeat(32);

let instance;
let analyst;
let admin;
beforeAll(async () => {
  instance = await startInstance();
  ({ analyst, admin } = instance);
});
afterAll(() => instance.stop());

const typeOf = (value) => {
  if (value.includes('://')) return 'url';
  if (/^[\d./]+$/.test(value)) return 'ip-dst';
  return value.includes('.') ? 'domain' : 'sha256';
};
function report(number, date, values, fields = {}) {
  const attributes = values.map((value) => [typeOf(value), value]);
  return analyst.upload(mispEvent(number, attributes, { date, ...fields }));
}
const reputation = (query) => analyst.call('GET /pt/v2/reputation', { query });
const score = async (query) => (await reputation(query)).score;
const classify = (query, classification) =>
  analyst.call('POST /pt/v2/actions/classification', { query, classification });
const lookedUp = (name, day, address = '192.0.2.250') =>
  analyst.upload(eveReply(`${day}T00:00:01Z`, [name, 'A', address]));
const exported = (number, format) =>
  analyst.call('GET /api/v1/articles/:guid/export', { guid: uuid(number), format });

async function matchOf(filter) {
  await instance.settled();
  return (await analyst.call('GET /api/v1/matches', { filter })).results[0];
}

describe('with no feed', () => {
  const INNOCENT = [
    'gmail.com',
    'mail.google.com',
    'https://www.wikipedia.org/',
    'made-up.google.com',
    'pypi.org',
    'sheets.googleapis.com',
    '8.8.8.8',
    'bit.ly',
    'github.io',
    'duckdns.org',
    's3.amazonaws.com',
    'made-up.wikipedia.org',
  ];
  const ACCUSED = [
    'example.com',
    'spoor-made-up.github.io',
    'spoor-made-up.duckdns.org',
    'spoor-made-up.s3.amazonaws.com',
    'spoor-made-up.blogspot.de',
    'spoor-made-up.gob.mx',
    'ec2-192-0-2-1.compute-1.amazonaws.com',
    'https://drive.google.com/file/made-up',
    'https://bit.ly/made-up',
  ];
  beforeAll(() => report(1, daysAgo(1), [...INNOCENT, ...ACCUSED]));

  test.each(INNOCENT)('a report does not accuse %s', async (value) => {
    expect((await reputation(value)).rules).toMatchObject([{ points: 0, description: 'Event 1' }]);
  });

  test.each(ACCUSED)('a report accuses %s', async (value) => {
    expect(await score(value)).toBe(75);
  });

  test.each(['another.github.io', 'drive.google.com', 'https://mail.google.com/mail'])(
    'nothing comes down on %s from a platform or a page',
    async (value) => expect(await score(value)).toBe(0),
  );

  test('the innocent leave a blocklist, and other exports hold them as context', async () => {
    expect((await exported(1, 'blocklist')).trim().split('\n')).toEqual(ACCUSED);
    const { Attribute } = (await exported(1, 'misp')).Event;
    expect(Attribute.filter((each) => !each.to_ids).map(({ value }) => value)).toEqual(INNOCENT);
  });

  test('a subdomain that popularity alone clears matches low until an analyst decides', async () => {
    const value = 'made-up.wikipedia.org';
    const inReview = async () =>
      (await analyst.call('GET /api/v1/intel/review', { sort: 'value', order: 'asc' })).results;
    await lookedUp(value, daysAgo(0));
    expect(await matchOf(value)).toMatchObject({
      rank: 'low',
      reasons: ['A subdomain of the popular site wikipedia.org'],
    });
    expect(await inReview()).toMatchObject([
      { value: 'made-up.google.com', match: null },
      { value, match: { rank: 'low' } },
      { value: 'sheets.googleapis.com' },
    ]);

    await classify(value, 'malicious');
    await classify('made-up.google.com', 'non_malicious');
    expect(await matchOf(value)).toMatchObject({ rank: 'high' });
    expect(await inReview()).toMatchObject([{ value: 'sheets.googleapis.com' }]);
    expect(await exported(1, 'blocklist')).toContain(value);
    expect((await reputation(value)).sentence).toMatch(
      new RegExp(`^Malicious: \\S+ classified it on ${daysAgo(0)}\\.$`),
    );
  });
});

test('lists and rankings add to the tables, and a list of a cloud hides no tenant', async () => {
  const values = [
    'top.example',
    'ranked.example',
    'pages.example',
    'a.pages.example',
    'far.example',
  ];
  await report(2, daysAgo(1), [...values, 'spoor-made-up.azurewebsites.net']);
  await analyst.upload(warningList('Top 10 000 websites', 'string', ['top.example']));
  await analyst.upload(warningList('Top 1,000,000 websites', 'string', ['far.example']));
  await analyst.upload(warningList('Living Off Trusted Sites', 'hostname', ['.pages.example']));
  await analyst.upload(warningList('A cloud', 'hostname', ['azurewebsites.net']));
  await analyst.upload('1,ranked.example\n2,second.example\n', { format: 'tranco' });

  expect(await Promise.all(values.map(score))).toEqual([0, 0, 0, 75, 35]);
  expect(await score('spoor-made-up.azurewebsites.net')).toBe(75);
});

describe('ageing', () => {
  test.each([
    [10, '198.51.100.10', 29, 75],
    [11, '198.51.100.11', 45, expect.toSatisfy((points) => points >= 35 && points <= 38)],
    [12, '198.51.100.12', 61, 0],
    [13, 'half.example', 180, 75],
    [14, 'https://old.example/a', 366, 0],
    [15, SHA256, 4000, 75],
  ])('report %d: %s after %d days', async (number, value, days, points) => {
    await report(number, daysAgo(days), [value]);
    expect(await score(value)).toEqual(points);
  });

  test('a faded value says so, stays in its article, and counts when reported again', async () => {
    await report(16, '2015-03-10', ['198.51.100.16']);
    expect(await reputation('198.51.100.16')).toMatchObject({
      sentence: 'Reported in March 2015; no longer counted (Example CERT).',
      rules: [{ points: 0, date: '2015-03-10T00:00:00.000Z' }],
    });
    const listed = await analyst.call('GET /api/v1/articles/:guid/indicators', { guid: uuid(16) });
    expect(listed.results).toMatchObject([{ discount: { reason: 'faded' } }]);

    await report(17, daysAgo(2), ['198.51.100.16'], { Orgc: { name: 'Other CERT' } });
    expect(await reputation('198.51.100.16')).toMatchObject({
      score: 75,
      sentence: `Malicious: Other CERT named it on ${daysAgo(2)}.`,
    });
  });

  test('a publisher’s expiry wins either way', async () => {
    const until = (number, days) =>
      stixObject('indicator', number, {
        pattern: `[ipv4-addr:value = '198.51.100.${number}']`,
        valid_from: `${daysAgo(days > 0 ? 5 : 400)}T00:00:00Z`,
        valid_until: `${daysAgo(days)}T00:00:00Z`,
      });
    await analyst.upload(bundle(until(20, -5), until(21, 1)));
    expect([await score('198.51.100.20'), await score('198.51.100.21')]).toEqual([75, 0]);
  });

  test('a sighting ranks high if it fell in the fresh period, which an admin can change', async () => {
    await report(30, daysAgo(200), ['198.51.100.30', '198.51.100.31']);
    await lookedUp('then.example', daysAgo(190), '198.51.100.30');
    await lookedUp('now.example', daysAgo(1), '198.51.100.31');
    const state = async () => [await score('198.51.100.31'), (await matchOf('100.31')).rank];
    expect(await matchOf('100.30')).toMatchObject({ rank: 'high' });
    expect(await state()).toEqual([0, 'low']);

    const choose = (input) => admin.call('PUT /api/v1/intel/ageing', input);
    const { sources } = await choose({ periods: { address: 500 } });
    expect(await state()).toEqual([75, 'high']);

    const source = sources.find(({ name }) => name === 'misp').id;
    await choose({ source, periods: { address: 10 } });
    expect(await state()).toEqual([0, 'low']);
    await choose({ source, periods: { address: 0 } });
    expect(await state()).toEqual([75, 'high']);

    await choose({ source, periods: {} });
    expect(await choose({ periods: {} })).toMatchObject({ periods: { address: 60 } });
    expect(await state()).toEqual([0, 'low']);
  });
});

test('copies of one report do not corroborate, and another publisher does', async () => {
  const values = ['a', 'b', 'c', 'd'].map((name) => `${name}.copied.example`);
  await report(40, daysAgo(1), values);
  await analyst.upload(`indicator,note\n${values.map((value) => `${value},C2\n`).join('')}`);
  await analyst.upload(values.map((value) => `${value.replace('.', '[.]')}\n`).join(''));
  expect(await score(values[0])).toBe(75);

  await report(41, daysAgo(1), values, { Orgc: { name: 'Other CERT' } });
  expect(await score(values[0])).toBe(80);
});

test('an all-clear leaves the blocklist, blocks included, and is marked in other exports', async () => {
  const values = ['fine.example', 'https://fine.example/', 'guilty.example', '203.0.113.0/30'];
  await report(50, daysAgo(1), values);
  await lookedUp('fine.example', daysAgo(0), '203.0.113.1');
  await classify('fine.example', 'non_malicious');
  await classify('203.0.113.1', 'non_malicious');

  expect(await exported(50, 'blocklist')).toBe('guilty.example\n203.0.113.0/32\n203.0.113.2/31\n');
  const verdicts = (await exported(50, 'json')).values.map(({ verdict }) => verdict);
  expect(verdicts).toEqual(['non_malicious', '', 'malicious', 'malicious']);
  expect(await score('www.fine.example')).toBe(0);
  expect(await matchOf('fine.example')).toMatchObject({ rank: 'low' });
  expect(await matchOf('113.0/30')).toMatchObject({ rank: 'low' });
  await lookedUp('another.example', daysAgo(0), '203.0.113.2');
  expect(await matchOf('113.0/30')).toMatchObject({ rank: 'high' });
});

test('a little-known resolver that a report names is listed for review, and a large one is not', async () => {
  const { resolvers } = (await builtInTables()).tables;
  const small = [...resolvers].find((address) => !KNOWN_RESOLVERS.includes(address));
  await report(90, daysAgo(1), [small, '9.9.9.9']);

  const { results } = await analyst.call('GET /api/v1/intel/review');
  const values = results.map(({ value }) => value);
  expect(values).toContain(small);
  expect(values).not.toContain('9.9.9.9');
  expect([await score(small), await score('9.9.9.9')]).toEqual([0, 0]);
});

test('an undated copy is as old as its report, and a list that only shares a value is not', async () => {
  const addresses = ['203.0.113.201', '203.0.113.202', '203.0.113.203'];
  await analyst.upload(addresses.join('\n'), { file: 'iocs.txt' });
  expect(await score(addresses[0])).toBe(75);

  await report(91, '2015-03-01', addresses);
  expect(await reputation(addresses[0])).toMatchObject({
    score: 0,
    sentence: expect.stringContaining('Reported in March 2015; no longer counted'),
  });

  await analyst.upload(`${addresses[0]}\n203.0.113.204\n203.0.113.205`, { file: 'blocklist.txt' });
  expect(await score(addresses[0])).toBe(75);
});
