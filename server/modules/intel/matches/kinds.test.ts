import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { mispEvent, uuid } from '#server/importers/intel/intel.fixture.ts';
import { tlsxLine, zeekSslLine } from '#testing/certificate-lines.ts';
import { startInstance } from '#testing/instance.ts';
import { asks, connects, downloads, handshakes, requests } from './sensor.fixture.ts';

let instance;
let tenants = 0;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

async function tenantWith(...files) {
  const user = await instance.addUser(`a@${++tenants}.example`, 'admin', `Tenant ${tenants}`);
  for (const file of files) await user.upload(file);
  return user;
}

async function machinesByIndicator(user) {
  const { results } = await user.call('GET /api/v1/matches');
  return Object.fromEntries(results.map(({ indicator, machines }) => [indicator, machines]));
}

const seenOf = (user, query) => user.call('GET /api/v1/seen', { query });

const [MD5, JA3, SHA1, SHA256] = [
  'a1'.repeat(16),
  'b2'.repeat(16),
  'c3'.repeat(20),
  'd4'.repeat(32),
];
const JA4 = 't13d1516h2_0123456789ab_ba9876543210';

const answers = (machine, address) =>
  `${JSON.stringify({
    ts: 1707559200,
    'id.orig_h': machine,
    'id.resp_h': '10.0.0.53',
    query: 'plain.example',
    qtype_name: 'A',
    rcode_name: 'NOERROR',
    answers: [address],
  })}\n`;

const REPORT = mispEvent(1, [
  ['url', 'hxxp://Blog[.]example/wp/a.exe'],
  ['url', 'http://blog.example/gate?id=a%40b'],
  ['url', 'https://blog.example/guessed-scheme'],
  ['url', 'http://blog.example/unseen'],
  ['url', 'http://blog.example/#fragment'],
  ['md5', MD5.toUpperCase()],
  ['sha256', SHA256],
  ['x509-fingerprint-sha1', SHA1],
  ['ja3-fingerprint-md5', JA3],
  ['text', JA4],
  ['ip-dst', '203.0.113.68'],
  ['ip-dst', '192.0.2.0/25'],
]);
const LOGS = [
  requests('10.0.0.1', 'blog.example', '/wp/a.exe?any=query') +
    requests('10.0.0.2', 'blog.example', '/gate?id=a%40b') +
    requests('10.0.0.3', 'blog.example', '/gate?id=a@b') +
    requests('10.0.0.4', 'blog.example', '/guessed-scheme') +
    ['/', '/wp/a.exe.txt', '/gate', '/gate?id=other']
      .map((path) => requests('10.0.0.99', 'blog.example', path))
      .join('') +
    requests('10.0.0.99', 'other.example', '/wp/a.exe') +
    downloads('10.0.0.5', { md5: MD5, sha256: SHA256 }) +
    handshakes('10.0.0.6', { subject: 'CN=a', fingerprint: SHA1.match(/../g).join(':') }) +
    handshakes('10.0.0.7', { sni: 'a.example', ja3: { hash: JA3 }, ja4: JA4 }),
  answers('10.0.0.8', '203.0.113.68') + answers('10.0.0.9', '192.0.2.5'),
];
const EXPECTED = {
  'http://blog.example/wp/a.exe': ['10.0.0.1'],
  'http://blog.example/gate?id=a%40b': ['10.0.0.2', '10.0.0.3'],
  'https://blog.example/guessed-scheme': ['10.0.0.4'],
  [MD5]: ['10.0.0.5'],
  [SHA256]: ['10.0.0.5'],
  [SHA1]: ['10.0.0.6'],
  [JA3]: ['10.0.0.7'],
  [JA4]: ['10.0.0.7'],
  '203.0.113.68': ['10.0.0.8'],
  '192.0.2.0/25': ['10.0.0.9'],
};
const FILLER = connects('10.0.1.1', '198.51.100.1').repeat(20_000);

describe.each([
  ['before the report', [...LOGS, REPORT]],
  ['after the report', [REPORT, ...LOGS]],
  ['in a large import', [REPORT, FILLER + LOGS[0], LOGS[1]]],
])('with logs that come %s', (_, files) => {
  test('every kind matches with its machines, and each page says the same', async () => {
    const user = await tenantWith(...files);
    expect(await machinesByIndicator(user)).toEqual(EXPECTED);

    const values = [...Object.keys(EXPECTED), 'http://blog.example/unseen'];
    const { results } = await user.call('POST /api/v1/lookups', { values });
    expect(results.map(({ seen }) => seen)).toEqual([...Array(10).fill('seen'), 'not_seen']);
    for (const [query, machines] of Object.entries(EXPECTED)) {
      const events = await user.call('GET /api/v1/events', { query });
      expect(events.results.map(({ machine }) => machine).sort()).toEqual(machines);
    }
    const coverage = await user.call('GET /api/v1/articles/:guid/coverage', { guid: uuid(1) });
    expect(coverage).toMatchObject({ total: 12, seen: 10, unchecked: [{ type: 'url', count: 1 }] });
  });
});

test('alerts say what was done with a URL, a file, a fingerprint and an answer', async () => {
  const user = await tenantWith(REPORT, ...LOGS);
  const { results } = await user.call('GET /api/v1/alerts');
  expect(results.map(({ title }) => title)).toEqual(
    expect.arrayContaining([
      '10.0.0.1 requested http://blog.example/wp/a.exe',
      `10.0.0.5 transferred the file ${MD5}`,
      `10.0.0.7 had a TLS connection with the fingerprint ${JA4}`,
      '10.0.0.8 resolved a name to 203.0.113.68',
    ]),
  );
});

test('undoing a log takes its machines and matches back', async () => {
  const user = await tenantWith(REPORT, requests('10.0.0.1', 'blog.example', '/wp/a.exe'));
  const { id } = await user.upload(LOGS[0].replaceAll('10.0.0.1"', '10.0.0.50"'));
  expect((await machinesByIndicator(user))[JA4]).toEqual(['10.0.0.7']);

  await user.call('DELETE /api/v1/imports/:id', { id });
  await instance.settled();
  expect(await machinesByIndicator(user)).toEqual({ 'http://blog.example/wp/a.exe': ['10.0.0.1'] });
});

test('a page on a bare address is one match: weak by its address, strong by its path', async () => {
  const url = 'http://198.51.100.200/payload';
  const user = await tenantWith(
    mispEvent(2, [['url', url]]),
    connects('10.0.0.1', '198.51.100.200'),
  );
  const list = async () => (await user.call('GET /api/v1/matches')).results;
  expect(await list()).toMatchObject([{ indicator: '198.51.100.200', rank: 'low' }]);

  await user.upload(requests('10.0.0.2', '198.51.100.200', '/payload'));
  expect(await list()).toMatchObject([{ indicator: url, rank: 'high', machines: ['10.0.0.2'] }]);
});

test('"not seen" is said only of what the logs could have shown', async () => {
  const user = await tenantWith();
  expect(await seenOf(user, 'a.example')).toMatchObject({ seen: 'not_checked' });

  await user.upload(connects('10.0.0.1', '198.51.100.1'));
  expect((await seenOf(user, '203.0.113.1')).seen).toBe('not_seen');
  expect((await seenOf(user, 'a.example')).note).toContain('Import DNS');

  const later = '2024-03-01T00:00:00Z';
  await user.upload(
    asks('10.0.0.1', 'b.example') +
      requests('10.0.0.1', 'b.example', '/') +
      downloads('10.0.0.1', { md5: 'ee'.repeat(16) }, later),
  );
  for (const [query, seen, note] of [
    ['a.example', 'not_seen', null],
    ['https://b.example/page', 'not_checked', expect.stringContaining('decrypts TLS')],
    [
      MD5,
      'not_seen',
      expect.stringMatching(
        /^Your logs hold MD5 hashes of files only from 2024-03-01 to 2024-03-01\. As a JA3 fingerprint, it was not checked\./,
      ),
    ],
    [SHA256, 'not_checked', expect.stringContaining('Switch on SHA-256 for files')],
    [JA4, 'not_checked', expect.stringContaining('ja4-fingerprints')],
    ['someone@b.example', 'not_checked', expect.stringContaining('do not hold')],
  ]) {
    expect(await seenOf(user, query)).toMatchObject({ seen, note });
  }

  await user.upload(REPORT);
  const coverage = await user.call('GET /api/v1/articles/:guid/coverage', { guid: uuid(1) });
  expect(Object.fromEntries(coverage.unchecked.map(({ type, count }) => [type, count]))).toEqual({
    url: 2,
    hash_sha256: 1,
    certificate_sha1: 1,
    ja3: 1,
    ja4: 1,
  });
  expect(coverage.notes.join()).toContain('Switch on SHA-256 for files');
});

test.each(['handshake', 'report', 'certificate'])(
  'a certificate matches by another of its hashes, when the %s arrives last',
  async (last) => {
    const files = {
      handshake: zeekSslLine('198.51.100.9', { 'id.orig_h': '10.0.0.7', cert_chain_fps: [SHA256] }),
      report: `${SHA1}\n`,
      certificate: tlsxLine({
        host: 'c2.example',
        tls_version: 'tls13',
        subject_cn: 'c2.example',
        fingerprint_hash: { sha1: SHA1, sha256: SHA256 },
      }),
    };
    const { [last]: lastFile, ...others } = files;
    const user = await tenantWith(...Object.values(others));
    expect(await machinesByIndicator(user)).toEqual({});

    await user.upload(lastFile);
    expect(await machinesByIndicator(user)).toEqual({ [SHA1]: ['10.0.0.7'] });
  },
);

test('an outsider’s request matches, and is not counted again with its connection', async () => {
  const [outsider, server] = ['203.0.113.50', '10.0.0.80'];
  const request = { ...JSON.parse(requests(outsider, 'www.example', '/')), dest_ip: server };
  const user = await tenantWith(`${JSON.stringify(request)}\n`, '203.0.113[.]50\n');
  expect(await machinesByIndicator(user)).toEqual({ [outsider]: [server] });

  const file = { ...JSON.parse(downloads(outsider, { md5: MD5 })), src_ip: server };
  await user.upload(`${connects(outsider, server)}${JSON.stringify(file)}\n`);
  const { results } = await user.call('GET /api/v1/contacts', { query: outsider });
  expect(Object.fromEntries(results.map(({ way, count }) => [way, count]))).toEqual({
    in: 1,
    served: 2,
  });
});

test('a log that drops queries or paths cannot say that such a URL was not seen', async () => {
  const squid = (url) =>
    `1707559200.000 5 10.0.0.7 TCP_MISS/200 9 GET ${url} - HIER_DIRECT/198.51.100.1 text/html\n`;
  const user = await tenantWith(squid('http://b.example/get?') + squid('https://b.example/'));

  expect(await seenOf(user, 'http://b.example/get?id=1')).toMatchObject({
    seen: 'not_checked',
    note: expect.stringContaining('strip_query_terms'),
  });
  expect((await seenOf(user, 'http://b.example/get')).seen).toBe('seen');
  expect((await seenOf(user, 'http://b.example/other')).seen).toBe('not_seen');
  expect((await seenOf(user, 'https://b.example/other')).seen).toBe('not_checked');

  await user.upload(requests('10.0.0.7', 'b.example', '/'));
  expect((await seenOf(user, 'http://b.example/get?id=1')).seen).toBe('not_seen');
});

test('an export whose URL column holds only hosts gives names, and no URLs', async () => {
  const user = await tenantWith();
  const csv = 'time,src,url\n2024-02-10T10:00:00Z,10.0.0.7,b.example\n';
  await user.upload(csv, { columns: 'time=time,machine=src,url=url' });

  const { results } = await user.call('GET /api/v1/events');
  expect(results).toMatchObject([{ name: 'b.example', url: null }]);
  expect((await seenOf(user, 'http://b.example/a.exe')).seen).toBe('not_checked');
});
