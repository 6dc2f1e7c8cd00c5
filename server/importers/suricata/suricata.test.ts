import { describe, expect, test } from 'vitest';
import { jsonLines, statements } from '#testing/facts.ts';
import { readContent } from '#testing/read-file.ts';

const timestamp = '2024-03-08T22:05:16.231213+0100';
const TIME = Date.UTC(2024, 2, 8, 21, 5, 16, 231);
const TO_SERVER = { src_ip: '10.0.0.5', src_port: 50_000, dest_ip: '10.0.0.53', dest_port: 53 };
const TO_CLIENT = { src_ip: '10.0.0.53', src_port: 53, dest_ip: '10.0.0.5', dest_port: 50_000 };
const QUESTION = { rrname: 'a.example', rrtype: 'A' };
const RECORD = { ...QUESTION, ttl: 60, rdata: '192.0.2.1' };
const grouped = { A: ['192.0.2.1'] };

const dnsEvent = (peers, dns) => ({ timestamp, flow_id: 1, event_type: 'dns', ...peers, dns });
const response = (answers) =>
  dnsEvent(TO_CLIENT, { version: 3, type: 'response', queries: [QUESTION], answers });
const request = dnsEvent(TO_SERVER, { version: 3, type: 'request', queries: [QUESTION] });
const query = dnsEvent(TO_SERVER, { type: 'query', ...QUESTION });

describe.each([
  ['version 1', query, dnsEvent(TO_CLIENT, { type: 'answer', ...RECORD })],
  [
    'version 2, grouped',
    query,
    dnsEvent(TO_SERVER, { version: 2, type: 'answer', ...QUESTION, grouped }),
  ],
  [
    'version 2, in both forms',
    query,
    dnsEvent(TO_SERVER, { version: 2, type: 'answer', ...QUESTION, answers: [RECORD], grouped }),
  ],
  ['version 3', request, response([RECORD])],
])('%s', (_, asking, reply) => {
  test.each([
    ['an exchange', [asking, reply]],
    ['a reply whose request is not logged', [reply]],
  ])('%s is one contact and one answer', async (__, events) => {
    const { format, sightings } = await readContent(jsonLines(...events));
    expect(format).toBe('suricata');
    expect(sightings).toMatchObject([
      { kind: 'contact', subject: '10.0.0.5', attribute: 'query', value: 'a.example', time: TIME },
      { kind: 'dns', subject: 'a.example', attribute: 'A', value: '192.0.2.1', time: TIME },
    ]);
  });
});

test.each([
  ['a syslog prefix', `<174>Mar  8 22:05:16 ids suricata[41]: ${jsonLines(response([RECORD]))}`],
  ['an array on one line', JSON.stringify([request, response([RECORD])])],
  ['an indented array', JSON.stringify([request, response([RECORD])], null, 2)],
  [
    'the output of jq',
    [request, response([RECORD])].map((event) => JSON.stringify(event, null, 2)).join('\n'),
  ],
])('reads %s, detected or named', async (_, content) => {
  for (const format of [undefined, 'suricata']) {
    const { sightings, rejections } = await readContent(content, { format });
    expect([statements(sightings), rejections]).toEqual([['a.example A 192.0.2.1'], []]);
  }
});

test('stores each answer under its own name', async () => {
  const { sightings, skipped } = await readContent(
    jsonLines(
      response([
        { ...QUESTION, rrtype: 'CNAME', rdata: 'cdn.example' },
        { ...RECORD, rrname: 'CDN.example' },
        { rrname: 'cdn.example', rrtype: 'RRSIG' },
        { rrname: 'example', rrtype: 'SOA', soa: { mname: 'ns.example', serial: 1 } },
        { rrname: '_sip._udp.example', rrtype: 'SRV', srv: { port: 5060, name: 'sip.example' } },
      ]),
    ),
  );
  expect(statements(sightings)).toEqual([
    'a.example CNAME cdn.example',
    'cdn.example A 192.0.2.1',
    'example SOA ns.example',
    '_sip._udp.example SRV sip.example',
  ]);
  expect(skipped).toEqual(['RRSIG records are not kept']);
});

test('the several lines of one version 1 reply are one contact', async () => {
  const lines = ['192.0.2.1', '192.0.2.2'].map((rdata) =>
    dnsEvent(TO_CLIENT, { type: 'answer', id: 9, ...RECORD, rdata }),
  );
  const { sightings } = await readContent(jsonLines(...lines));
  expect(sightings.map(({ kind }) => kind)).toEqual(['contact', 'dns', 'dns']);
});

test('an outsider who asks our name server is none of our machines', async () => {
  const { sightings } = await readContent(jsonLines({ ...request, src_ip: '203.0.113.9' }));
  expect(sightings).toEqual([]);
});

test('rejects broken lines by number, skips other events, and reads the rest', async () => {
  const broken = [
    { ...request, timestamp: 'noon' },
    { timestamp },
    { timestamp, event_type: 'stats' },
  ];
  const result = await readContent(`{"timestamp":"20\n${jsonLines(...broken, response([RECORD]))}`);
  expect(result.rejections).toEqual([
    { position: 'line 1', reason: expect.stringContaining('not valid JSON') },
    { position: 'line 2', reason: 'timestamp is not a time: "noon"' },
    { position: 'line 3', reason: 'event_type is missing' },
  ]);
  expect(result.skipped).toEqual(['Suricata stats events are not read']);
  expect(statements(result.sightings)).toHaveLength(1);
});

const OUTBOUND = { src_ip: '10.0.0.5', src_port: 50_000, dest_ip: '192.0.2.1', dest_port: 443 };
const INBOUND = { src_ip: '192.0.2.1', src_port: 443, dest_ip: '10.0.0.5', dest_port: 50_000 };

test.each([
  ['a flow that we opened', { event_type: 'flow', ...OUTBOUND }, 'out'],
  ['a flow that reached us', { event_type: 'flow', ...INBOUND }, 'in'],
  ['an alert on a request', { event_type: 'alert', ...INBOUND, direction: 'to_server' }, 'in'],
  ['an alert on a reply', { event_type: 'alert', ...INBOUND, direction: 'to_client' }, 'out'],
  ['an old alert on a reply', { event_type: 'alert', ...INBOUND }, 'out'],
])('%s', async (_, event, how) => {
  const { sightings } = await readContent(jsonLines({ timestamp, ...event }));
  expect(statements(sightings, 'contact')).toEqual([`10.0.0.5 ${how} 192.0.2.1`]);
});

test('a flow dates from its start', async () => {
  const flow = {
    timestamp: '2024-03-09T00:00:00Z',
    event_type: 'flow',
    ...OUTBOUND,
    flow: { start: timestamp },
  };
  expect((await readContent(jsonLines(flow))).sightings[0].time).toBe(TIME);
});

test('a certificate whose expiry cannot be read is kept, with a note', async () => {
  const tls = { fingerprint: 'ab'.repeat(20), notafter: '01/02/2024' };
  const event = { timestamp: '2024-02-04T12:00:00Z', event_type: 'tls', tls };
  const { documents, skipped } = await readContent(JSON.stringify(event));
  expect(documents).toMatchObject([{ body: { notAfter: null } }]);
  expect(skipped).toEqual([expect.stringContaining('expiry')]);
});
