import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  suricataTlsLine,
  tlsxLine,
  zeekSslLine,
  zeekX509Line,
} from '#testing/certificate-lines.ts';
import { startInstance } from '#testing/instance.ts';

const sha1Of = (number) => number.toString(16).padStart(40, 'a');
const sha256Of = (number) => number.toString(16).padStart(64, 'b');

let instance;
let analyst;
const record = (query) => analyst.call('GET /pt/v2/ssl-certificate', { query });
const search = (field, query, more = {}) =>
  analyst.call('GET /pt/v2/ssl-certificate/search', { field, query, ...more });
const ofHost = (query, more = {}) => analyst.call('GET /api/v1/certificates', { query, ...more });

beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
});
afterAll(() => instance.stop());

describe('one certificate that each file knows by another id', () => {
  const subject = 'CN=shop.example,O=Müller\\, GmbH,ST=Bayern';
  beforeAll(async () => {
    await analyst.upload(zeekSslLine('192.0.2.11', { cert_chain_fps: [sha256Of(1)] }));
    await analyst.upload(
      zeekX509Line({
        fingerprint: sha256Of(1),
        subject,
        issuer: 'CN=Example CA,C=US',
        serial: 'FF01',
        'san.dns': ['shop.example', '*.shop.example'],
      }),
    );
    const tls = { subject: 'CN=shop.example', issuerdn: 'C=US, CN=Example CA', serial: '00:FF:01' };
    await analyst.upload(
      suricataTlsLine('192.0.2.9', { ...tls, fingerprint: sha1Of(1) }, '2024-04-02T10:00:00Z'),
    );
    const logged = {
      issuer_name: 'C=US, CN=Example CA',
      name_value: 'shop.example',
      serial_number: '00ff01',
      not_before: '2024-01-05T13:15:00',
    };
    await analyst.upload(JSON.stringify([logged]));
  });

  test.each([sha1Of(1), sha256Of(1).toUpperCase()])('is one record by %s', async (hash) => {
    const { results, success, ...flat } = await record(hash);
    expect([success, results]).toEqual([true, [flat]]);
    expect(flat).toMatchObject({
      sha1: sha1Of(1),
      sha256: sha256Of(1),
      fingerprint: `${'aa:'.repeat(19)}a1`,
      serialNumber: '65281',
      issueDate: 'Jan 05 13:15:00 2024 GMT',
      expirationDate: null,
      subjectOrganizationName: 'Müller, GmbH',
      subjectProvince: 'Bayern',
      lastSeen: Date.parse('2024-04-02T10:00:00Z'),
      source: ['crt.sh', 'suricata', 'zeek'],
    });
  });

  test('has one history', async () => {
    const history = (query) => analyst.call('GET /pt/v2/ssl-certificate/history', { query });
    const item = { sha1: sha1Of(1), ipAddresses: ['192.0.2.9', '192.0.2.11'] };
    expect((await history(sha256Of(1))).results).toMatchObject([
      { ...item, firstSeen: '2024-03-01', lastSeen: '2024-04-02' },
    ]);
    expect((await history('192.0.2.11')).results).toMatchObject([
      { ...item, lastSeen: '2024-03-01' },
    ]);
  });

  test.each([
    ['issuerCommonName', 'example ca'],
    ['subjectAlternativeName', 'Shop[.]example'],
    ['subjectProvince', 'Bayern'],
    ['serialNumber', '65281'],
    ['serialNumber', '00:FF:01'],
    ['issueDate', 'Jan 05 13:15:00 2024 GMT'],
    ['fingerprint', `${'aa:'.repeat(19)}a1`],
    ['name', 'hop.exam'],
    ['keyword', 'MÜLLER'],
  ])('is found once by %s %j', async (field, query) => {
    expect(await search(field, query)).toMatchObject({
      totalRecords: 1,
      results: [{ id: sha256Of(1) }],
    });
  });

  test('is found by keyword, but not by a name that only its organization holds', async () => {
    const found = await analyst.call('GET /pt/v2/ssl-certificate/search/keyword', {
      query: 'gmbh',
    });
    expect(found.results).toEqual([
      { fieldMatch: 'certificate', matchType: 'sha1', focusPoint: sha1Of(1) },
    ]);
    expect((await search('name', 'gmbh')).results).toEqual([]);
  });

  test('is listed for who presented it and for what it names, within the time range', async () => {
    expect((await ofHost('192.0.2.8/29')).results).toMatchObject([
      { presented: true, ports: [443] },
    ]);
    expect((await ofHost('www.shop.example')).results).toMatchObject([{ presented: false }]);
    expect((await ofHost('a.www.shop.example')).total).toBe(0);
    expect((await ofHost('192.0.2.11', { start: '2024-04-01' })).total).toBe(0);
  });
});

test.each([
  ['ssl first', 21, (logs) => logs],
  ['x509 first', 22, (logs) => logs.reverse()],
])("an old Zeek's logs join by file id, %s", async (_, number, order) => {
  const address = `192.0.2.${number}`;
  const ids = [`Fa${number}`, `Fb${number}`];
  const certificate = { subject: 'CN=old.example', issuer: 'CN=Old CA', serial: String(number) };
  const ssl = ids.map((id) => zeekSslLine(address, { cert_chain_fuids: [id] }));
  const x509 = ids.map((id) => zeekX509Line({ id, ...certificate }));
  for (const log of order([ssl, x509])) await analyst.upload(log.join(''));

  const { results } = await ofHost(address);
  expect(results).toMatchObject([{ sha1: null, sha256: null, subjectCommonName: 'old.example' }]);
  const servers = await analyst.call('GET /api/v1/certificates/:id/servers', { id: results[0].id });
  expect(servers.results).toMatchObject([{ server: address, port: 443, count: 2 }]);
});

test('certificates that share an issuer and a serial number but not a hash stay apart', async () => {
  const device = { subject_dn: 'CN=router', issuer_dn: 'CN=router', serial: '01' };
  const lines = [31, 32].map((number) =>
    tlsxLine({ ...device, host: 'lan.example', fingerprint_hash: { sha1: sha1Of(number) } }),
  );
  await analyst.upload(lines.join(''));
  expect((await search('subjectCommonName', 'router')).totalRecords).toBe(2);
  expect(await record(sha1Of(32))).toMatchObject({ sha1: sha1Of(32), selfSigned: true });
});

test('a hash that was only presented is a record with nothing else in it', async () => {
  await analyst.upload(zeekSslLine('192.0.2.41', { cert_chain_fps: [sha256Of(41)] }));
  expect(await record(sha256Of(41))).toMatchObject({ issuerCommonName: null, source: ['zeek'] });
});

test('paging through a very common value serves each certificate once', async () => {
  const lines = Array.from({ length: 2020 }, (_, index) =>
    zeekX509Line({ fingerprint: sha256Of(0x1000 + index), issuer: 'CN=Busy CA' }),
  );
  await analyst.upload(lines.join(''));
  const ids = new Set();
  for (let page = 0; page < 3; page++) {
    const found = await search('issuerCommonName', 'Busy CA', { page, size: 1000 });
    expect(found.totalRecords).toBe(2020);
    for (const { id } of found.results) ids.add(id);
  }
  expect(ids.size).toBe(2020);
});

test('hundreds of certificates that two files know by different hashes count once', async () => {
  const numbers = Array.from({ length: 300 }, (_, index) => 0x2000 + index);
  const described = (hashOf) =>
    numbers.map((number) =>
      zeekX509Line({ fingerprint: hashOf(number), issuer: 'CN=Twin CA', serial: `${number}` }),
    );
  for (const hashOf of [sha1Of, sha256Of]) await analyst.upload(described(hashOf).join(''));
  expect((await search('issuerCommonName', 'Twin CA')).totalRecords).toBe(300);
});

test('thousands of them are each on one page, and every page is full', async () => {
  const described = (count, hashOf) =>
    Array.from({ length: count }, (_, index) => 0x10000 + index).map((number) =>
      zeekX509Line({ fingerprint: hashOf(number), issuer: 'CN=Twins CA', serial: `${number}` }),
    );
  await analyst.upload([...described(2100, sha256Of), ...described(700, sha1Of)].join(''));

  const pages = [];
  for (const page of [0, 1, 2]) {
    pages.push(await search('issuerCommonName', 'Twins CA', { page, size: 1000 }));
  }
  expect(pages.map(({ results }) => results.length)).toEqual([1000, 1000, 100]);
  const hashes = pages.flatMap(({ results }) => results.map(({ sha256 }) => sha256));
  expect([new Set(hashes).size, pages[2].totalRecords]).toEqual([2100, 2100]);
});

test('a certificate on very many servers is paged too', async () => {
  const addresses = Array.from({ length: 520 }, (_, index) => `2001:db8::${index + 1}`);
  const chain = { cert_chain_fps: [sha256Of(51)] };
  await analyst.upload(addresses.map((address) => zeekSslLine(address, chain)).join(''));
  const servers = (more) =>
    analyst.call('GET /api/v1/certificates/:id/servers', { id: sha256Of(51), ...more });
  const last = await servers({ page: 5, size: 100 });
  expect([last.total, last.results.length]).toEqual([520, 20]);
  expect((await record(sha256Of(51))).lastSeen).toBe(Date.parse('2024-03-01T10:00:00Z'));
  expect((await servers({ filter: '::519' })).results).toMatchObject([{ server: '2001:db8::519' }]);

  const [ip, sha1] = ['2001:db8::519', sha1Of(51)];
  await analyst.upload(tlsxLine({ host: ip, ip, fingerprint_hash: { sha1 } }));
  await analyst.upload(
    tlsxLine({ host: ip, ip, fingerprint_hash: { sha1, sha256: sha256Of(51) } }),
  );
  expect((await servers()).total).toBe(520);
});

test('a keyword with too many matches says that its result is partial', async () => {
  const names = Array.from({ length: 2100 }, (_, index) => `flood${index}.example`);
  await analyst.upload(zeekX509Line({ fingerprint: sha256Of(61), 'san.dns': names }));
  expect((await search('keyword', 'flood')).partial).toBe(true);
  expect((await search('keyword', 'flood77')).partial).toBe(false);
});

test.each([
  ['', { query: sha1Of(99) }, 404, 'not found'],
  ['', { query: 'shop.example' }, 400, 'hash'],
  ['/search', { query: 'x', field: 'colour' }, 400, 'issuerCommonName'],
  ['/search', { query: 'x', field: 'name' }, 400, 'three characters'],
  ['/search', { query: 'soon', field: 'issueDate' }, 400, 'YYYY-MM-DD'],
])('ssl-certificate%s refuses %j', async (path, input, status, words) => {
  const reply = await analyst.request(`GET /pt/v2/ssl-certificate${path}`, input);
  expect([reply.status, reply.body.message]).toEqual([status, expect.stringContaining(words)]);
});
