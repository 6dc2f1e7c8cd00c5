import { afterAll, beforeAll, expect, test } from 'vitest';
import { eveReply } from '#testing/dns-lines.ts';
import { jsonLines } from '#testing/facts.ts';
import { startInstance } from '#testing/instance.ts';

const LATE_EVENING = '2024-02-04T23:30:00Z';

let instance;
beforeAll(async () => {
  instance = await startInstance();
  await instance.analyst.upload(
    eveReply(LATE_EVENING, ['login.example.com', 'A', '192.0.2.10']) +
      eveReply(LATE_EVENING, ['xn--bcher-kva.example', 'A', '192.0.2.11']) +
      eveReply(LATE_EVENING, ['six.example', 'AAAA', '2001:db8:1::190']),
  );
});
afterAll(() => instance.stop());

async function lookUp(query, input = {}) {
  return (await instance.viewer.call('GET /pt/v2/dns/passive', { query, ...input })).results;
}

test.each([
  ['hxxps://Login[.]example[.]com/a', ['192.0.2.10']],
  ['login(.)example(.)com', ['192.0.2.10']],
  [' 192.0.2[.]10 ', ['login.example.com']],
  ['::ffff:192.0.2.10', ['login.example.com']],
  ['bücher.example.', ['192.0.2.11']],
  ['xn--e1afmkfd.xn--p1ai', []],
  ['2001:0DB8:0001:0000:0000:0000:0000:0190', ['six.example']],
  ['2001:db8:1::/48', ['six.example']],
  ['2001:db8:2::/48', []],
])('%j finds %j', async (query, expected) => {
  expect((await lookUp(query)).map(({ resolve }) => resolve)).toEqual(expected);
});

test('the spellings of an international name are one entity', async () => {
  await instance.analyst.call('POST /pt/v2/actions/tags', {
    query: 'Bücher.example',
    tags: ['shop'],
  });
  for (const query of ['xn--bcher-kva.example', 'bücher.example.']) {
    expect((await instance.viewer.call('GET /pt/v2/actions/tags', { query })).tags).toEqual([
      'shop',
    ]);
  }
});

test('an answer late in a UTC day stays in that day on a server in Paris', async () => {
  const query = 'login.example.com';
  expect(await lookUp(query)).toMatchObject([{ lastSeen: '2024-02-04 23:30:00' }]);
  expect(await lookUp(query, { start: '2024-02-05 00:00:00' })).toEqual([]);
  const { days } = await instance.viewer.call('GET /api/v1/dns/activity', { query });
  expect(days).toEqual([{ day: '2024-02-04', count: 1 }]);
});

const grouped = { A: ['198.51.100.1'] };
const answers = (rrname) => [{ rrname, rrtype: 'A', rdata: '198.51.100.1' }];

test.each([
  ['grouped.example', { version: 2, type: 'answer', rrname: 'grouped.example', grouped }],
  ['three.example', { version: 3, type: 'response', answers: answers('three.example') }],
  [
    'both.example',
    {
      version: 2,
      type: 'answer',
      rrname: 'both.example',
      answers: answers('both.example'),
      grouped,
    },
  ],
])('Suricata’s reply for %s counts once, in UTC', async (name, dns) => {
  await instance.analyst.upload(
    jsonLines({ timestamp: '2024-03-08T22:05:16.231213+0100', event_type: 'dns', dns }),
  );
  expect(await lookUp(name)).toMatchObject([
    { resolve: '198.51.100.1', count: 1, firstSeen: '2024-03-08 21:05:16' },
  ]);
});

test('an EVE log saved as an array is read by entry, and known the second time', async () => {
  const events = ['203.0.113.1', '203.0.113.2'].map((address) =>
    JSON.parse(eveReply(LATE_EVENING, ['array.example', 'A', address])),
  );
  const file = JSON.stringify(events, null, 2);
  expect(await instance.analyst.upload(file)).toMatchObject({
    format: 'suricata',
    read: 2,
    added: 2,
    rejected: 0,
  });
  expect(await instance.analyst.upload(file)).toMatchObject({ known: 2, added: 0, merged: 0 });
});
