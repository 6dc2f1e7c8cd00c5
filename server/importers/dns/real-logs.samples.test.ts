import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

async function lookUp(query, source, input = {}) {
  const sources = source ? [source] : undefined;
  const reply = await instance.viewer.call('GET /pt/v2/dns/passive', { query, sources, ...input });
  return reply.results;
}

const summary = ({ resolve, count, firstSeen, lastSeen }) => [resolve, count, firstSeen, lastSeen];
const seen = (answer, count, first, last) => [
  answer,
  count,
  `2018-03-24 ${first}`,
  `2018-03-24 ${last}`,
];

test.each(['log', 'json'])('wrccdc-dns.%s.gz gives the known counts and times', async (source) => {
  const account = await instance.analyst.uploadSample(`zeek/wrccdc-dns.${source}.gz`, { source });
  expect(account).toMatchObject({ format: 'zeek', read: 53_615, rejected: 0 });

  expect((await lookUp('ise.wrccdc.org', source)).map(summary)).toEqual(
    expect.arrayContaining([
      seen('134.71.3.16', 14_316, '17:15:20', '17:36:19'),
      seen('2620:df:8000:1601:0:1:3:16', 7830, '17:15:20', '17:36:16'),
      seen('ise.wrccdc.cpp.edu', 22_146, '17:15:20', '17:36:19'),
    ]),
  );
  expect((await lookUp('github.com', source)).map(summary)).toEqual(
    expect.arrayContaining([
      seen('192.30.253.112', 74, '17:15:46', '17:36:22'),
      seen('192.30.253.113', 74, '17:15:46', '17:36:22'),
    ]),
  );
  const pairs = [...(await lookUp('0.0.0.0/0', source)), ...(await lookUp('::/0', source))];
  // The other pairs are not in the log: an alias leads to a name that has the address.
  expect(pairs.filter(({ via }) => via === null)).toHaveLength(2710);
  expect(pairs.length).toBeGreaterThan(2710);
});

test('a live log, then the whole of it once rotated, counts each row once', async () => {
  const source = 'rotated';
  const ise = async () => summary((await lookUp('ise.wrccdc.org', source, { recordType: 'A' }))[0]);

  await instance.analyst.uploadSample('zeek/wrccdc-dns-head.log', { source });
  expect(await ise()).toEqual(seen('134.71.3.16', 645, '17:15:20', '17:16:21'));
  const account = await instance.analyst.uploadSample('zeek/wrccdc-dns.log.gz', { source });
  expect(account.known).toBe(2000);
  expect(await ise()).toEqual(seen('134.71.3.16', 14_316, '17:15:20', '17:36:19'));
});

test.each(['v2', 'v3'])('Suricata’s %s answers are reached through their CNAME', async (source) => {
  await instance.analyst.uploadSample(`suricata/wikipedia-dns-${source}.eve.json`, { source });
  expect(await lookUp('upload.wikimedia.org', source, { recordType: 'A' })).toMatchObject([
    {
      resolve: '208.80.152.3',
      via: 'upload.pmtpa.wikimedia.org',
      count: 4,
      firstSeen: '2011-03-18 19:06:08',
    },
  ]);
});

test('two services’ spans are one record with two sources', async () => {
  await instance.analyst.uploadSample('passive-dns/circl-circl.lu.cof.ndjson', { source: 'circl' });
  await instance.analyst.uploadSample('passive-dns/circl-149.13.33.14.cof.ndjson', {
    source: 'circl',
  });
  await instance.analyst.uploadSample('passive-dns/dnsdb-rrset-circl.lu.cof.ndjson', {
    source: 'dnsdb',
  });
  const records = async (source) =>
    (await lookUp('circl.lu', source)).filter(({ resolve }) => resolve === '149.13.33.14');

  expect(await records()).toMatchObject([
    {
      source: ['circl', 'dnsdb'],
      firstSeen: '2016-10-07 07:26:09',
      lastSeen: '2020-03-19 23:05:59',
    },
  ]);
  expect(await records('circl')).toMatchObject([
    { count: 30_179, lastSeen: '2018-10-25 17:21:54' },
  ]);
});

test('alerts saved as one array import', async () => {
  const account = await instance.analyst.uploadSample('suricata/alerts-array.json');
  expect(account).toMatchObject({ format: 'suricata', state: 'done', rejected: 0, skipped: 0 });
});
