import { describe, expect, test } from 'vitest';
import {
  bundle,
  mispEvent,
  stixObject,
  uuid,
  warningList,
} from '#server/importers/intel/intel.fixture.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { instanceForFile } from '#testing/file-instance.ts';
import { raisedMatches } from './raises.ts';
import { asks, connects } from './sensor.fixture.ts';

const instance = instanceForFile();
let tenants = 0;

const newTenant = () => instance.addUser(`a@${++tenants}.example`, 'admin', `Tenant ${tenants}`);

async function matchesAfter(...files) {
  const user = await newTenant();
  for (const file of files) await user.upload(file);
  return { user, matches: await listOf(user) };
}

const listOf = async (user) =>
  (await user.call('GET /api/v1/matches', { sort: 'indicator', order: 'asc' })).results;

const REPORT = mispEvent(1, [
  ['domain', 'bad.example'],
  ['ip-dst', '198.51.100.0/25'],
  ['ip-dst', '203.0.113.9'],
  ['domain', 'unseen.example'],
  ['url', 'https://shared.example/page'],
  ['md5', 'ab'.repeat(16)],
]);
const LOG =
  asks('10.0.0.1', 'c2.bad.example') +
  asks('10.0.0.2', 'bad.example', '2024-03-01T00:00:00Z') +
  asks('10.0.0.3', 'notbad.example') +
  asks('10.0.0.3', 'shared.example') +
  connects('10.0.0.4', '198.51.100.127') +
  connects('10.0.0.5', '198.51.100.128') +
  connects('203.0.113.9', '10.0.0.6');

describe.each([
  ['before', [LOG, REPORT]],
  ['after', [REPORT, LOG]],
])('with the log imported %s the report', (_, files) => {
  test('a domain matches its subdomains and a block its addresses; a shared site does not', async () => {
    const { user, matches } = await matchesAfter(...files);
    expect(matches).toMatchObject([
      { indicator: '198.51.100.0/25', how: ['block'], machines: ['10.0.0.4'], seenIn: ['out'] },
      { indicator: '203.0.113.9', how: ['exact'], machines: ['10.0.0.6'], seenIn: ['in'] },
      {
        indicator: 'bad.example',
        how: ['exact', 'subdomain'],
        machines: ['10.0.0.1', '10.0.0.2'],
        firstSeen: '2024-02-10T10:00:00.000Z',
        lastSeen: '2024-03-01T00:00:00.000Z',
        rank: 'high',
        state: 'new',
      },
    ]);
    expect(await user.call('GET /api/v1/articles/:guid/coverage', { guid: uuid(1) })).toMatchObject(
      {
        total: 6,
        seen: 3,
        unchecked: [
          { type: 'hash_md5', count: 1 },
          { type: 'url', count: 1 },
        ],
        sensors: [{ name: 'suricata', contacts: true, lastSeen: '2024-03-01T00:00:00.000Z' }],
        pending: false,
      },
    );
  });
});

test('a provider’s record, an outside sensor and another tenant’s shared one are not "here"', async () => {
  const reported = {
    rrname: 'bad.example',
    rrtype: 'A',
    rdata: '203.0.113.9',
    time_first: 1707000000,
    time_last: 1707000000,
  };
  const { user } = await matchesAfter(REPORT, JSON.stringify(reported));
  await user.upload(LOG, { source: 'honeypot', vantage: 'outside' });

  const { operator } = instance;
  await operator.upload(LOG, { source: 'office' });
  const { results } = await operator.call('GET /api/v1/sources', { filter: 'office' });
  await operator.call('POST /api/v1/sources/:id', { id: results[0].id, shared: true });
  await instance.settled();

  expect(await listOf(user)).toEqual([]);
  const query = 'bad.example';
  expect((await operator.call('GET /api/v1/contacts', { query })).total).toBe(2);
  expect((await user.call('GET /api/v1/contacts', { query })).total).toBe(0);
  for (const path of [
    'dns/passive',
    'enrichment',
    'reputation',
    'enrichment/osint',
    'cards/summary',
  ]) {
    expect((await operator.request(`GET /pt/v2/${path}`, { query })).text).not.toContain('10.0.0.');
  }
});

test('benign lists and distant dates lower the rank; dynamic DNS and sinkholes do not', async () => {
  const names = ['a.dyn.example', 'cdn.example', 'old.example'];
  const { matches } = await matchesAfter(
    mispEvent(2, [...names.map((name) => ['domain', name]), ['ip-dst', '192.0.2.1']]),
    asks('10.0.0.1', names[0]) + asks('10.0.0.1', names[1]) + connects('10.0.0.1', '192.0.2.1'),
    asks('10.0.0.1', names[2], '2021-01-01T00:00:00Z'),
    warningList('Dynamic DNS', 'hostname', ['.dyn.example']),
    warningList('Sinkholes', 'cidr', ['192.0.2.0/24']),
    warningList('CDNs', 'hostname', ['cdn.example']),
  );
  expect(matches).toMatchObject([
    { rank: 'high', context: ['Sinkhole'] },
    { rank: 'high', context: ['Dynamic DNS'] },
    { rank: 'low', reasons: ['On the warning list “CDNs”'] },
    { rank: 'low', reasons: ['Seen more than a year before it was reported (2024-02-04)'] },
  ]);
});

test('a revoked indicator never matches, and an expired one only what was seen in time', async () => {
  const indicator = (number, name, fields) =>
    stixObject('indicator', number, { pattern: `[domain-name:value = '${name}']`, ...fields });
  const { matches } = await matchesAfter(
    ['revoked', 'in-time', 'too-late'].map((name) => asks('10.0.0.1', `${name}.example`)).join(''),
    bundle(
      indicator(1, 'revoked.example', { revoked: true }),
      indicator(2, 'in-time.example', { valid_until: '2024-03-01T00:00:00Z' }),
      indicator(3, 'too-late.example', { valid_until: '2024-02-01T00:00:00Z' }),
    ),
  );
  expect(matches.map(({ indicator }) => indicator)).toEqual(['in-time.example']);
});

test('a decision outlives new imports, but a new machine reopens an acknowledged match', async () => {
  const { user, matches } = await matchesAfter(LOG, REPORT);
  const [block, , domain] = matches;
  await user.call('POST /api/v1/matches/state', { ids: [block.id], state: 'dismissed' });
  await user.call('POST /api/v1/matches/state', { ids: [domain.id], state: 'acknowledged' });
  const raisedSince = (cursor) => raisedMatches(instance.services.workspace, cursor, 1000);
  const cursor = (await raisedSince(0)).at(-1).raised;

  await user.upload(asks('10.0.0.1', 'c2.bad.example', '2024-04-01T00:00:00Z'));
  await user.upload(REPORT.replace('1707000000', '1707000001'));
  expect((await listOf(user))[2]).toMatchObject({
    state: 'acknowledged',
    lastSeen: '2024-04-01T00:00:00.000Z',
  });
  expect(await raisedSince(cursor)).toEqual([]);

  await user.upload(asks('10.0.0.9', 'bad.example') + connects('10.0.0.9', '198.51.100.1'));
  expect((await listOf(user)).map(({ state }) => state)).toEqual(['dismissed', 'new', 'new']);
  expect(await raisedSince(cursor)).toMatchObject([{ id: domain.id }]);
});

test('contacts expire by themselves, and what DNS answered still matches', async () => {
  const answer = eveReply('2024-02-10T10:00:00Z', ['bad.example', 'A', '192.0.2.50']);
  const recent = asks('10.0.0.7', 'fine.example', new Date().toISOString());
  const { user } = await matchesAfter(REPORT, LOG + recent, answer);
  await user.call('PUT /api/v1/contacts/retention', { days: 30 });
  await instance.settled();

  expect(await listOf(user)).toMatchObject([{ indicator: 'bad.example', machines: [] }]);
  const kept = await user.call('GET /api/v1/contacts', { query: '10.0.0.0/8', as: 'machine' });
  expect(kept.results).toMatchObject([{ machine: '10.0.0.7', peer: 'fine.example', way: 'query' }]);
});
