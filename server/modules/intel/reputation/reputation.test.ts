import { afterAll, beforeAll, expect, test } from 'vitest';
import { daysAgo, mispEvent, uuid, warningList } from '#server/importers/intel/intel.fixture.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';

const SHA256 = 'ab'.repeat(32);
const REPORTED = daysAgo(1);

let instance;
let analyst;
beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
  const named = [
    ['domain', 'bad.example'],
    ['ip-dst', '203.0.113.9'],
    ['ip-dst', '198.51.100.0/24'],
    ['ip-dst', '192.0.2.80'],
    ['url', 'https://shared.example/page'],
    ['sha256', SHA256],
    ['link', 'https://cert.example/1'],
  ];
  const resolves = (name, address) => eveReply('2024-02-10T10:00:00Z', [name, 'A', address]);
  for (const file of [
    mispEvent(1, named, { date: REPORTED, Tag: [{ name: 'phishing' }] }),
    mispEvent(2, [['ip-dst', '203.0.113.9']], {
      date: REPORTED,
      Tag: [{ name: 'misp-galaxy:threat-actor="Heron"' }],
    }),
    warningList('CDN ranges', 'cidr', ['192.0.2.64/26']),
    warningList('Sinkholes', 'cidr', ['192.0.2.1']),
    warningList('Dynamic DNS', 'hostname', ['.dyn.example']),
    resolves('hosted.example', '203.0.113.9'),
    resolves('behind-cdn.example', '192.0.2.80'),
    resolves('taken.dyn.example', '192.0.2.1'),
  ]) {
    await analyst.upload(file);
  }
});
afterAll(() => instance.stop());

const reputation = (query) => analyst.call('GET /pt/v2/reputation', { query });

test.each([
  ['bad[.]example', 'MALICIOUS', [75]],
  ['203.0.113.9', 'MALICIOUS', [75, 5, 10]],
  ['https://shared.example/page', 'MALICIOUS', [75]],
  ['www.bad.example', 'SUSPICIOUS', [60]],
  ['https://bad.example/any', 'SUSPICIOUS', [60]],
  ['198.51.100.7', 'SUSPICIOUS', [50]],
  ['hosted.example', 'UNKNOWN', [35, 5]],
  ['taken.dyn.example', 'UNKNOWN', [25, 10]],
  ['192.0.2.80', 'UNKNOWN', [75, -40]],
  ['shared.example', 'UNKNOWN', [0]],
  ['behind-cdn.example', 'UNKNOWN', []],
])('%s is %s, from the points %j', async (query, classification, points) => {
  const result = await reputation(query);
  expect(result.rules.map((rule) => rule.points)).toEqual(points);
  expect(result).toMatchObject({ classification, score: points.reduce((a, b) => a + b, 0) });
});

test('a rule gives its evidence and a link', async () => {
  expect((await reputation('bad.example')).rules[0]).toMatchObject({
    description: 'Event 1',
    severity: 5,
    source: 'Example CERT',
    date: `${REPORTED}T00:00:00.000Z`,
    link: expect.stringContaining(`/intel/articles/${uuid(1)}`),
  });
});

test('only an analyst makes a value GOOD, and their verdict wins either way', async () => {
  const classify = (query, classification) =>
    analyst.call('POST /pt/v2/actions/classification', { query, classification });
  await classify('cleared.bad.example', 'non_malicious');
  await classify('192.0.2.81', 'malicious');
  const queries = ['cleared.bad.example', '192.0.2.81'];
  expect((await analyst.call('POST /api/v1/reputation', { queries })).results).toMatchObject({
    'cleared.bad.example': { score: 0, classification: 'GOOD' },
    '192.0.2.81': { score: 100, classification: 'MALICIOUS' },
  });
});

test('OSINT is derived through a parent or an address, and bulk has its own spelling', async () => {
  const query = ['bad.example', 'www.bad[.]example', 'hosted.example', 'shared.example'];
  const { results } = await analyst.call('GET /pt/v2/enrichment/bulk/osint', {
    query: query.join(),
  });
  const derived = query.map((sent) => results[sent].results.map((item) => item.derived));
  expect(derived).toEqual([[false], [true], [true, true], []]);
  expect(results['bad.example']).toEqual({
    hasOsint: true,
    partial: false,
    results: [
      {
        derived: false,
        source: 'Example CERT',
        source_url: 'https://cert.example/1',
        in_report: expect.arrayContaining(['bad.example', SHA256]),
        tags: ['phishing'],
      },
    ],
  });
});

test('malware is what a host served, or what the same report names', async () => {
  const payloads = [{ response_sha256: 'cd'.repeat(32) }];
  const reply = {
    url: 'http://files.example/a',
    url_status: 'online',
    date_added: '2024-01-02 03:04:05 UTC',
    payloads,
  };
  await analyst.upload(JSON.stringify(reply));
  const { results } = await analyst.call('GET /pt/v2/enrichment/bulk/malware', {
    query: 'files.example,bad.example,shared.example',
  });
  expect(results).toMatchObject({
    'files.example': {
      results: [{ relation: 'served', source: 'URLhaus', collectionDate: '2024-01-02 03:04:05' }],
    },
    'bad.example': { hasMalware: true, results: [{ sample: SHA256, relation: 'same report' }] },
    'shared.example': { hasMalware: false },
  });
  const legacy = await analyst.call('GET /v2/enrichment/malware', { query: SHA256 });
  expect(legacy.results).toMatchObject([{ collectionDate: REPORTED }]);
});

test('a pivot on a listed address says that sharing it means little', async () => {
  const pivots = ['192.0.2.80', '203.0.113.9'].map((value) => ({ kind: 'address', value }));
  const { results } = await analyst.call('POST /api/v1/pivots/counts', { pivots });
  expect(results.map(({ warning }) => warning)).toEqual(['CDN ranges', undefined]);
});

test('warning lists set the flags, and an analyst’s own setting wins', async () => {
  const query = 'home.dyn.example';
  expect(await analyst.call('GET /pt/v2/actions/sinkhole', { query: '192.0.2.1' })).toEqual({
    sinkhole: true,
  });
  expect((await analyst.call('GET /pt/v2/enrichment', { query })).dynamicDns).toBe(true);
  await analyst.call('POST /pt/v2/actions/dynamic-dns', { query, status: false });
  expect((await analyst.call('GET /pt/v2/enrichment', { query })).dynamicDns).toBe(false);
  expect((await reputation(query)).score).toBe(0);
});
