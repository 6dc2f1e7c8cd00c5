import { afterAll, beforeEach, expect, test } from 'vitest';
import { readValue } from '#contract/values/values.ts';
import { ask, liveSource, startConnected, storedDns, useProviders } from '#testing/live.ts';
import * as said from '#testing/stand-ins/replies.ts';
import { circl } from './circl.ts';

const ADDRESS = '198.51.100.1';

const { instance, internet, web, admin } = await startConnected({ level: 'third-parties' });
afterAll(() => instance.stop());
beforeEach(() => internet.reset());

async function answerTo(provider, query, reply = undefined) {
  if (reply) web.serve(`/${provider}/`, reply);
  await useProviders(admin, [provider]);
  return (await ask(instance, admin, query, { again: true }))[provider];
}

test('mnemonic’s times of sighting win, and those of the row stand in for zeros', async () => {
  const seen = { firstSeenTimestamp: Date.UTC(2020, 0), lastSeenTimestamp: Date.UTC(2021, 0) };
  const data = [
    said.mnemonicRecord('times.example', ADDRESS),
    { ...said.mnemonicRecord('times.example', '198.51.100.2'), ...seen, flags: [] },
  ];
  await answerTo('mnemonic', 'times.example', { body: { count: 2, data } });
  const { results } = await admin.call('GET /pt/v2/dns/passive', { query: 'times.example' });
  expect(
    results.map(({ firstSeen, lastSeen }) => [firstSeen.slice(0, 10), lastSeen.slice(0, 10)]),
  ).toEqual([
    [said.FIRST, said.LAST].map((date) => date.toISOString().slice(0, 10)),
    ['2020-01-01', '2021-01-01'],
  ]);
});

test('CIRCL’s CNAMEs are read the right way round, to the name and from it', async () => {
  const body = [
    said.circlRecord('edge.cdn.example', 'WWW.alias.example', 'CNAME'),
    said.circlRecord('www.alias.example', 'old.alias.example', 'CNAME'),
  ].join('\n');
  await answerTo('circl', 'www.alias.example', { body });
  expect(await storedDns(admin, 'www.alias.example')).toEqual(['CNAME edge.cdn.example']);
  expect(await storedDns(admin, 'old.alias.example')).toEqual(['CNAME www.alias.example']);
  expect(await storedDns(admin, 'edge.cdn.example')).toEqual([]);
});

test.each([
  [circl.address, 'shop.example'],
  ['https://cof.example', 'edge.example'],
])('where no record shows a swap, %s means the alias %s', async (address, alias) => {
  const body = Buffer.from(said.circlRecord('edge.example', 'shop.example', 'CNAME'));
  const outbound = { http: async () => ({ status: 200, headers: [], body }) };
  const pages = circl.ask({ subject: readValue('edge.example'), address, key: '', outbound });
  expect((await pages.next()).value).toMatchObject([{ rrname: alias }]);
});

test('urlscan’s search of the last 30 days is no whole answer', async () => {
  await useProviders(admin, ['urlscan']);
  await admin.call('POST /api/v1/live-sources/:name', { name: 'urlscan', removeKey: true });
  expect((await ask(instance, admin, 'old.example')).urlscan).toMatchObject({
    state: 'cut-short',
    message: expect.stringContaining('only the last 30 days'),
  });
  expect((await admin.request('GET /pt/v2/dns/passive', { query: 'old.example' })).status).toBe(
    503,
  );
  expect((await liveSource(admin, 'urlscan')).health).toBe('ok');
});

test('a host that Shodan keeps for members says nothing against the key', async () => {
  const refusal = { status: 403, body: { error: 'Requires membership or higher to access' } };
  expect((await answerTo('shodan', ADDRESS, refusal)).message).toContain('paying members');
  expect((await liveSource(admin, 'shodan')).health).toBe('ok');
});

test('the hosts of a domain share one of Cert Spotter’s ten searches an hour', async () => {
  await answerTo('certspotter', 'a.hosts.example');
  await ask(instance, admin, 'b.hosts.example');
  expect(web.requests.map(({ query }) => query.domain)).toEqual(['hosts.example']);
});

test.each([
  ['crt.sh', 502, [said.crtShRecord('a.slow.example')]],
  ['otx', 504, { count: 1, passive_dns: [said.otxRecord('slow.example', ADDRESS)] }],
])('%s is asked again after a %s, and given longer', async (provider, status, body) => {
  const { outbound } = instance.services.config;
  const usual = outbound.timeoutMs;
  outbound.timeoutMs = 1000;
  const late = () => new Promise((resolve) => setTimeout(resolve, 1100, { body }));
  const replies = [() => ({ status }), late];
  const answer = await answerTo(provider, 'slow.example', () => replies.shift()());
  outbound.timeoutMs = usual;
  expect(answer.state).toBe('found');
});

test('empty error fields beside an empty list still say that nothing is known', async () => {
  const body = { responseCode: 200, error: null, errors: [], count: 0, data: [] };
  expect((await answerTo('mnemonic', 'none.example', { body })).state).toBe('empty');
});

const renamed = [{ renamed: true }];
const firstPage =
  (body) =>
  ({ query }) => ({ body: query.after ? [] : body });

test.each([
  ['crt.sh', renamed],
  ['crt.sh', ['a.example']],
  ['certspotter', renamed],
  ['mnemonic', { count: 1, data: renamed }],
  ['mnemonic', { count: 5, data: [] }],
  ['circl', renamed[0]],
  ['otx', { count: 1, passive_dns: renamed }],
  ['otx', { count: 5, passive_dns: [] }],
  ['virustotal', { data: renamed }],
  ['urlscan', { total: 1, results: renamed }],
  ['urlscan', { total: 5, results: [] }],
  ['shodan', { data: renamed }],
  ['shodan', { ports: [22], data: [] }],
  ['internetdb', { ip: ADDRESS, ports: renamed }],
  ['peer', { totalRecords: 1, results: renamed }],
  ['peer', { totalRecords: 5, results: [] }],
  ['peer', { success: false, results: [] }],
  ['mnemonic', { responseCode: 503, count: 0, data: [] }],
  ['otx', { error: 'Timed out', count: 0, passive_dns: [] }],
  ['virustotal', { error: { code: 'TransientError' }, data: [] }],
  ['urlscan', { status: 500, total: 0, results: [] }],
  ['shodan', { errors: ['Try again'], data: [] }],
])('%s with %j fails in the lookup, in its health and in its test', async (name, body) => {
  const query = ['shodan', 'internetdb'].includes(name) ? ADDRESS : 'shape.example';
  expect((await answerTo(name, query, firstPage(body))).state).toBe('failed');
  expect((await liveSource(admin, name)).health).toBe('failing');
  const tested = await admin.call('POST /api/v1/live-sources/:name/test', { name });
  expect(tested.state).toBe('failed');
});
