import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY_MS, toDay, toIsoTime } from '#contract/time.ts';
import { whoisReply } from '#testing/certificate-lines.ts';
import { startInstance } from '#testing/instance.ts';

const HOLDER = {
  'Creation Date': '2020-05-01T00:00:00-0700',
  'Registry Expiry Date': '2027-05-01',
  'Registrant Organization': 'Heron Digital',
  'Registrant Street': '4 Reed Lane',
  'Registrant Phone': '+1.2025550142',
  'Registrant Email': 'Domains@Heron.example',
  'Admin Email': 'domains@heron.example',
  'Tech Email': 'ops@heron.example',
  'Name Server': 'NS1.HERON.EXAMPLE',
};
const HIDDEN = { 'Registrant Name': 'REDACTED FOR PRIVACY', 'Name Server': 'ns1.heron.example' };
const NARROW_NETWORK = 'inetnum: 192.0.2.16 - 192.0.2.39\nnetname: HERON-NET';

let instance;
let analyst;
const domainsOf = ({ results }) => results.map(({ domain }) => domain).sort();

beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
  // Out of order on purpose: the time in each reply decides which is the latest.
  await analyst.upload(whoisReply('lure.example', HIDDEN, '2024-06-01T00:00:00Z'));
  await analyst.upload(whoisReply('lure.example', HOLDER, '2024-01-01T00:00:00Z'));
  await analyst.upload(whoisReply('lure.example', HOLDER, '2024-02-01T00:00:00Z'));
  await analyst.upload(whoisReply('xn--bcher-kva.example', HOLDER));
  await analyst.upload(NARROW_NETWORK);
  await analyst.upload('inetnum: 192.0.2/24\nnetname: WIDE\n\naut-num: AS64500\nas-name: WIDE-AS');
});
afterAll(() => instance.stop());

test("a host gets its domain's record, in the API's forms", async () => {
  const record = await analyst.call('GET /pt/v2/whois', { query: 'www.Bücher[.]example' });
  expect(record).toMatchObject({
    domain: 'xn--bcher-kva.example',
    registered: '2020-05-01T07:00:00.000+0000',
    lastLoadedAt: '2024-03-01T10:00:00.000+0000',
    dates: { expires: '2027-05-01' },
    name: 'N/A',
    organization: 'Heron Digital',
    contactEmail: 'domains@heron.example',
    billing: {},
    zone: {},
  });
  expect(record).not.toHaveProperty('registrar');

  const legacy = await analyst.call('GET /v2/whois', { query: 'bücher.example' });
  expect(legacy.registered).toBe('2020-05-01T07:00:00.000+00:00');
});

test('the compact form lists each value once, with its roles', async () => {
  const input = { query: 'bücher.example', compact_record: 'True' };
  const { compact, registered } = await analyst.call('GET /pt/v2/whois', input);
  expect(registered).toBe('2020-05-01');
  expect(compact.name).toEqual({ values: [], raw: [] });
  expect(compact.email.values).toEqual([
    ['domains@heron.example', ['registrant', 'admin']],
    ['ops@heron.example', ['tech']],
  ]);
});

test('history has a version for each change, not for each reply', async () => {
  const history = await analyst.call('GET /pt/v2/whois', { query: 'lure.example', history: true });
  expect(history).toMatchObject({
    totalRecords: 2,
    results: [
      { lastSeen: '2024-06-01T00:00:00.000Z', name: 'N/A' },
      { firstSeen: '2024-01-01T00:00:00.000Z', lastSeen: '2024-02-01T00:00:00.000Z' },
    ],
  });
});

test.each([
  ['192.0.2.20', '192.0.2.16', 'HERON-NET'],
  ['192.0.2.40', '192.0.2.0', 'WIDE'],
  ['192.0.2.16/29', '192.0.2.16', 'HERON-NET'],
  ['192.0.2.16/28', '192.0.2.16', 'HERON-NET'],
  ['192.0.2.32/28', '192.0.2.0', 'WIDE'],
  ['as64500', 'AS64500', 'WIDE-AS'],
])('%s gets the smallest registration that holds it', async (query, domain, label) => {
  expect(await analyst.call('GET /pt/v2/whois', { query })).toMatchObject({ domain, label });
});

test('an unknown name is 404, except for history and for the connection test', async () => {
  const query = 'unknown.example';
  const empty = { totalRecords: 0, results: [] };
  expect((await analyst.request('GET /pt/v2/whois', { query })).status).toBe(404);
  expect(await analyst.call('GET /pt/v2/whois', { query, history: true })).toEqual(empty);
  expect(await analyst.call('GET /v1/whois/:domain', { domain: query })).toEqual(empty);
});

test.each([
  ['email', 'DOMAINS@heron[.]example'],
  ['organization', ' heron  digital'],
  ['address', '4 reed lane'],
  ['phone', '+1 (202) 555-0142'],
  ['nameserver', 'NS1.heron.example.'],
  ['keyword', 'reed la'],
  ['keyword', '+1.202555'],
])('a search of %s for %j finds both domains', async (field, query) => {
  const found = await analyst.call('POST /v2/whois/search', { field, query });
  expect(domainsOf(found)).toEqual(['lure.example', 'xn--bcher-kva.example']);
});

test('a value that has since been hidden finds the record that had it, marked as past', async () => {
  const input = { field: 'email', query: 'ops@heron.example', sort: 'domain', order: 'asc' };
  const { results } = await analyst.call('GET /pt/v2/whois/search', input);
  expect(results).toMatchObject([
    { domain: 'lure.example', current: false, tech: { email: 'ops@heron.example' } },
    { current: true, matches: [{ field: 'email', value: 'ops@heron.example' }] },
  ]);
});

test('a keyword names the field that matched, and a placeholder matches nothing', async () => {
  const search = (keyword) => analyst.call('GET /pt/v2/whois/search/keyword', { keyword });
  expect((await search('LURE')).results).toEqual([
    { fieldMatch: 'domain', matchType: 'domain', focusPoint: 'lure.example' },
  ]);
  expect((await search('redacted')).results).toEqual([]);
});

test('an unknown field is refused with the allowed ones', async () => {
  const { status, body } = await analyst.request('GET /pt/v2/whois/search', {
    field: 'colour',
    query: 'grey',
  });
  expect([status, body.message]).toEqual([400, expect.stringContaining('nameserver')]);
});

test('a name with a registration has the system tag', async () => {
  const tagsOf = async (query) =>
    (await analyst.call('GET /pt/v2/enrichment', { query })).system_tags;
  expect(await tagsOf('www.lure.example')).toContain('registered');
  expect(await tagsOf('unknown.example')).not.toContain('registered');
});

test('after a "no match" nothing goes by the last registration, until there is a new one', async () => {
  const name = 'lapsed.example';
  const user = await instance.addUser('lead@lapsed.example', 'admin', 'Lapsed');
  await user.call('POST /api/v1/inventory/seeds', { values: [name] });
  const inDays = (days) => toIsoTime(Date.now() + days * DAY_MS);
  const noMatch = (time) =>
    `No match for "${name}".\n>>> Last update of whois database: ${time} <<<\n`;

  async function factsAfter(reply) {
    await user.upload(reply, { format: 'whois' });
    await instance.settled();
    const { rules } = await user.call('GET /pt/v2/reputation', { query: `www.${name}` });
    const { organization } = await user.call('GET /pt/v2/cards/summary', { query: name });
    const { results } = await user.call('GET /api/v1/attack-surface/findings', {
      status: ['open'],
    });
    return {
      rules: rules.map((rule) => rule.name),
      organization,
      findings: results.map(({ title }) => title).sort(),
    };
  }

  const first = {
    ...HOLDER,
    'Creation Date': inDays(-9),
    'Registry Expiry Date': inDays(20),
    'Domain Status': 'ok',
  };
  expect(await factsAfter(whoisReply(name, first, inDays(-8)))).toEqual({
    rules: ['Newly registered'],
    organization: 'Heron Digital',
    findings: [
      `Domain expires on ${toDay(Date.now() + 20 * DAY_MS)}`,
      'Domain has no transfer lock',
    ],
  });
  expect(await factsAfter(noMatch(inDays(-5)))).toEqual({
    rules: [],
    organization: 'n/a',
    findings: ['Domain is not registered'],
  });
  const second = { 'Registrant Organization': 'Egret', 'Name Server': 'ns1.egret.example' };
  expect(await factsAfter(whoisReply(name, second, inDays(-2)))).toEqual({
    rules: [],
    organization: 'Egret',
    findings: [],
  });
});
