import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { jsonLines } from '#testing/facts.ts';
import { startInstance } from '#testing/instance.ts';
import { nmapHost, nmapPort, nmapRun, SCAN_START } from '#testing/nmap-xml.ts';

let instance;
const call = (route, input) => instance.viewer.call(route, input);
const rows = async (path, input) => (await call(`GET /pt/v2/${path}`, input)).results;

const page = (host, address, day, server) => ({
  timestamp: `2024-03-0${day}T10:00:00Z`,
  url: `https://${host}`,
  input: host,
  host: address,
  failed: false,
  header: { server, set_cookie: 'gate=1; Domain=.kit.example' },
  body: `UA-1234567-1 <script src="https://cdn.example.net/a.js"></script>`,
});

beforeAll(async () => {
  instance = await startInstance();
  await instance.analyst.upload(
    jsonLines(
      page('a.kit.example', '203.0.113.1', 1, 'nginx/1.18.0'),
      page('b.kit.example', '203.0.113.2', 5, 'Nginx/1.24.0'),
    ),
  );
  await instance.analyst.upload('203.0.113.0\t203.0.113.191\t64510\tNL\tCutprice\n');
});
afterAll(() => instance.stop());

describe('the attributes of a host', () => {
  test('cover the names beneath it, and honour the time range', async () => {
    const query = 'Kit[.]example';
    expect(await rows('host-attributes/components', { query })).toMatchObject([
      { hostname: 'b.kit.example', label: 'nginx', version: '1.24.0', category: 'Server' },
      { hostname: 'a.kit.example', lastSeen: '2024-03-01 10:00:00' },
    ]);
    expect(await rows('host-attributes/components', { query, start: '2024-03-02' })).toHaveLength(
      1,
    );
  });

  test('name an address as one, and give cookies dates only', async () => {
    const [tracker] = await rows('host-attributes/trackers', { query: '203.0.113.1' });
    expect([tracker.address, tracker.hostname]).toEqual(['203.0.113.1', undefined]);
    expect(await rows('host-attributes/cookies', { query: 'a.kit.example' })).toMatchObject([
      { cookieName: 'gate', cookieDomain: 'kit.example', firstSeen: '2024-03-01' },
    ]);
  });

  test('list cookies alike whichever way they are sorted or filtered', async () => {
    const query = 'a.kit.example';
    const plain = await rows('host-attributes/cookies', { query });
    expect(await rows('host-attributes/cookies', { query, filter: 'GAT' })).toEqual(plain);
    expect(await rows('host-attributes/cookies', { query, sort: 'cookieName' })).toEqual(plain);
  });

  test('give pairs in either direction', async () => {
    const query = 'cdn.example.net';
    expect(await rows('host-attributes/pairs', { query, direction: 'children' })).toEqual([]);
    expect(await rows('host-attributes/pairs', { query, direction: 'parents' })).toMatchObject([
      { parent: 'b.kit.example', child: query, cause: 'script.src' },
      { parent: 'a.kit.example' },
    ]);
  });

  test.each([
    [{ direction: 'sideways' }, /children.*parents/],
    [{ direction: 'parents', sort: 'size' }, /lastSeen.*firstSeen/],
  ])('refuse %j with the allowed values', async (input, allowed) => {
    const route = 'GET /pt/v2/host-attributes/pairs';
    const { status, body } = await instance.viewer.request(route, { query: 'a.test', ...input });
    expect([status, body.message]).toEqual([400, expect.stringMatching(allowed)]);
  });
});

test.each([
  ['components/:value/hosts', { value: 'NGINX' }, 'b.kit.example a.kit.example'],
  ['components/:value/hosts', { value: 'nginx', order: 'asc', size: 1 }, 'a.kit.example'],
  ['components/:value/addresses', { value: 'nginx', version: '1.18.0' }, '203.0.113.1'],
  [
    'components/:value/addresses',
    { value: 'nginx', category: 'server', page: 1, size: 1 },
    '203.0.113.1',
  ],
  ['components/:value/hosts', { value: 'nginx', category: 'CMS' }, ''],
  ['components/:value/hosts', { value: 'ngin' }, ''],
  ['cookies/name/:value/addresses', { value: 'gate' }, '203.0.113.2 203.0.113.1'],
  ['cookies/domain/:value/hosts', { value: '.KIT.example' }, 'b.kit.example a.kit.example'],
  ['trackers/:value/hosts', { value: 'ua-1234567' }, 'b.kit.example a.kit.example'],
  ['trackers/:value/hosts', { value: 'UA-1234567', type: 'HotjarId' }, ''],
  [
    'trackers/search',
    { query: 'UA-1234567-1', searchType: 'addresses' },
    '203.0.113.2 203.0.113.1',
  ],
])('%s %j', async (path, input, expected) => {
  const found = await rows(path, input);
  expect(found.map((row) => row.hostname ?? row.address).join(' ')).toBe(expected);
});

test('only a later, whole scan closes a port, and old versions move to the past', async () => {
  const ssh = (version) =>
    nmapPort(22, { inner: `<service name="ssh" product="OpenSSH" version="${version}"/>` });
  const scan = (week, ports, cutAfter = undefined) => {
    const start = SCAN_START + week * 604_800;
    const host = nmapHost('192.0.2.9', ports, { name: 'www.example.com', time: start });
    return instance.analyst.upload(nmapRun([host], { start, cutAfter }));
  };
  const states = async (query) =>
    (await rows('services', { query })).map((row) => `${row.portNumber} ${row.status}`);

  await scan(0, [ssh('7.4'), nmapPort(80), nmapPort(3306), nmapPort(25, { state: 'closed' })]);
  await scan(1, [ssh('7.4')], '<host>');
  expect(await states('192.0.2.9')).toEqual(['22 open', '80 open', '3306 open']);

  await scan(2, [ssh('9.8')]);
  expect(await states('example.com')).toEqual(['22 open', '80 closed', '3306 open']);
  expect((await rows('services', { query: '192.0.2.0/24' }))[0]).toMatchObject({
    count: 3,
    currentServices: [{ label: 'OpenSSH', version: '9.8' }],
    recentServices: [{ version: '7.4' }],
  });
});

test('guided pivots count the others that share a value, for this tenant only', async () => {
  const except = 'a.kit.example';
  const pivots = [
    { kind: 'tracker', value: 'UA-1234567-1', except },
    { kind: 'component', value: 'nginx', attribute: '1.18.0', except },
    { kind: 'component', value: 'nginx' },
    { kind: 'address', value: '203.0.113.2', except },
    { kind: 'pair-child', value: 'cdn.example.net', except },
  ];
  const counts = async (user) =>
    (await user.call('POST /api/v1/pivots/counts', { pivots })).results.map(({ count }) => count);
  expect(await counts(instance.viewer)).toEqual([1, 0, 2, 1, 1]);
  expect(await counts(instance.stranger)).toEqual([0, 0, 0, 0, 0]);
});

test('a busy name is listed with the names beneath it, once it has some', async () => {
  const loading = (parent, children) => ({
    ...page(parent, '', 1, ''),
    header: {},
    body: children.map((child) => `<img src="//${child}/">`).join(''),
  });
  const count = async () =>
    (
      await call('GET /pt/v2/host-attributes/pairs', {
        query: 'busy.test',
        direction: 'children',
        size: 1,
      })
    ).totalRecords;
  const many = Array.from({ length: 1600 }, (_, index) => `${index}.ads.test`);
  await instance.analyst.upload(jsonLines(loading('busy.test', many)));
  expect(await count()).toBe(1600);
  await instance.analyst.upload(jsonLines(loading('www.busy.test', ['ads.test'])));
  expect(await count()).toBe(1601);
});

test('counting stops at 500', async () => {
  const probes = Array.from({ length: 510 }, (_, index) => ({
    ...page(`${index}.parked.example`, '', 1, 'Parking'),
    body: '',
    header: { server: 'Parking' },
  }));
  await instance.analyst.upload(jsonLines(...probes));
  const pivots = [{ kind: 'component', value: 'Parking' }];
  expect((await call('POST /api/v1/pivots/counts', { pivots })).results).toEqual([
    { count: 500, of: 'name', capped: true },
  ]);
});

describe('the network of an address', () => {
  test('is the block of its range that holds it, in enrichment and beside DNS rows', async () => {
    const query = '203.0.113.1,203.0.113.130,203.0.113.192,kit.example';
    const { results } = await call('GET /pt/v2/enrichment/bulk', { query });
    expect(Object.values(results).map(({ network }) => network)).toEqual([
      '203.0.113.0/25',
      '203.0.113.128/26',
      null,
      undefined,
    ]);
    const [record] = await rows('dns/passive', { query: 'a.kit.example' });
    expect(record.network).toMatchObject({ asn: 64_510, name: 'Cutprice', country: 'NL' });
  });

  test.each([
    ['203.0.113.64/26', '203.0.113.0/25', 64_510],
    ['203.0.113.0/24', null, null],
  ])('is given for the block %s only if it holds all of it', async (query, network, asn) => {
    expect(await call('GET /pt/v2/enrichment', { query })).toMatchObject({
      network,
      autonomousSystemNumber: asn,
    });
  });

  test('follows the newer table', async () => {
    const table = (last, asn) => `198.51.100.${last - 127}\t198.51.100.${last}\t${asn}\tDE\tOld\n`;
    await instance.analyst.upload(table(127, 64_497) + table(255, 64_498));
    await instance.analyst.upload('198.51.100.0\t198.51.100.255\t64499\tDE\tNew\n');
    expect(await call('GET /pt/v2/enrichment', { query: '198.51.100.200' })).toMatchObject({
      autonomousSystemNumber: 64_499,
    });
    expect((await call('GET /api/v1/networks', { query: 'AS64498' })).total).toBe(0);
  });

  test('leads to the ranges of its AS', async () => {
    expect((await call('GET /api/v1/networks', { query: 'AS64510' })).results).toMatchObject([
      { blocks: ['203.0.113.0/25', '203.0.113.128/26'], names: 2 },
    ]);
  });
});

test('the summary card counts what the lists hold', async () => {
  const card = await call('GET /pt/v2/cards/summary', { query: '203.0.113.1' });
  expect(card).toMatchObject({ type: 'IP Address', asn: 'AS64510 - Cutprice', os: 'n/a' });
  expect(card.data_summary).toMatchObject({
    resolutions: { count: 1 },
    services: { count: 1, link: `${instance.url}/lookup/203.0.113.1?tab=services` },
    trackers: { count: 2 },
    host_pairs: { count: 0 },
  });
});

test('the summary card counts only the projects that the caller may read', async () => {
  const query = 'a.kit.example';
  const { analyst, viewer } = instance;
  const { guid } = await analyst.call('PUT /pt/v2/project', { name: 'Kit', visibility: 'analyst' });
  await analyst.call('PUT /pt/v2/artifact', { project: guid, query });
  const count = async (user) =>
    (await user.call('GET /pt/v2/cards/summary', { query })).data_summary.projects.count;
  expect([await count(analyst), await count(viewer)]).toEqual([1, 0]);
});

test('bulk lookup says what is known of each value, in order', async () => {
  const values = ['hxxps://b.kit[.]example/x', 'unseen.example', '203.0.113.1', '203.0.113.0/24'];
  expect((await call('POST /api/v1/lookups', { values })).results).toMatchObject([
    { type: 'url', address: '203.0.113.2', lastSeen: null },
    { value: 'unseen.example', lastSeen: null, resolutions: 0, network: null },
    { resolutions: 1, network: { asn: 64_510 } },
    { resolutions: 2 },
  ]);
});
