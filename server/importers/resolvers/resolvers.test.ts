import { encode } from 'dns-packet';
import { expect, test } from 'vitest';
import { readContent } from '#testing/read-file.ts';

async function read(lines) {
  const { format, events, sightings, rejections } = await readContent(lines.join('\r\n'));
  expect(rejections).toEqual([]);
  return {
    format,
    time: new Date(events[0].time).toISOString(),
    events: events.map(({ machine, way, name, addresses, blocked }) =>
      [machine, way, name, ...addresses, ...(blocked ? ['blocked'] : [])].join(' '),
    ),
    facts: sightings
      .filter(({ kind }) => kind === 'dns')
      .map((fact) => `${fact.subject} ${fact.value}`),
    leases: sightings.filter(({ kind }) => kind === 'lease').map(({ subject }) => subject),
  };
}

test('Pi-hole: replies out of order, blocks and a lease', async () => {
  const lines = [
    'query[A] a.example from 10.0.0.5',
    'query[AAAA] a.example from 10.0.0.6',
    'reply a.example is 2001:db8::1',
    'reply a.example is 192.0.2.1',
    'query[A] ads.example from 10.0.0.7',
    'gravity blocked ads.example is 10.0.0.53',
  ].map((message) => `Mar  1 10:00:00 dnsmasq[7]: ${message}`);
  lines.push(
    'Mar  1 10:00:01 gw dnsmasq-dhcp[7]: 123 DHCPACK(br0) 10.0.0.5 02:00:00:00:00:05 desk',
  );
  expect(await read(lines)).toMatchObject({
    events: [
      '10.0.0.5 query a.example',
      '10.0.0.6 query a.example',
      '10.0.0.6 answer a.example 2001:db8::1',
      '10.0.0.5 answer a.example 192.0.2.1',
      '10.0.0.7 query ads.example blocked',
      '10.0.0.7 answer ads.example blocked',
    ],
    facts: ['a.example 2001:db8::1', 'a.example 192.0.2.1'],
    leases: ['10.0.0.5'],
  });
});

test('AdGuard Home', async () => {
  const entry = (QH, data, Result) => {
    const Answer = encode({ answers: [{ name: QH, type: 'A', data }] }).toString('base64');
    return JSON.stringify({ T: '2024-03-01T10:00:00.5+01:00', QH, IP: '10.0.0.5', Answer, Result });
  };
  const blocked = entry('ads.example', '0.0.0.0', { IsFiltered: true, Reason: 3 });
  expect(await read([entry('a.example', '192.0.2.1', {}), blocked])).toMatchObject({
    format: 'adguard',
    time: '2024-03-01T09:00:00.500Z',
    events: ['10.0.0.5 query a.example 192.0.2.1', '10.0.0.5 query ads.example blocked'],
    facts: ['a.example 192.0.2.1'],
  });
});

test('Route 53 Resolver', async () => {
  const entry = {
    query_timestamp: '2024-03-01T10:00:00Z',
    query_name: 'a.example.',
    srcaddr: '10.0.0.5',
  };
  const entries = [
    { ...entry, answers: [{ Rdata: '192.0.2.1', Type: 'A' }] },
    { ...entry, firewall_rule_action: 'BLOCK' },
  ];
  expect(await read(entries.map((each) => JSON.stringify(each)))).toMatchObject({
    format: 'route53',
    events: ['10.0.0.5 query a.example 192.0.2.1', '10.0.0.5 query a.example blocked'],
    facts: ['a.example 192.0.2.1'],
  });
});

test('Windows DNS: details, the server’s own queries, and a date order that a later line proves', async () => {
  const packet = (day, what) =>
    `${day}/04/2024 1:00:00 PM 0A10 PACKET  00000000028657F0 UDP ${what} [0001   D   NOERROR] A      (1)a(7)example(0)`;
  const record = (name, type, data) => [
    `    Name      "${name}"`,
    `      TYPE   ${type}  (1)`,
    `      DATA   ${data}`,
  ];
  const lines = [
    'DNS Server log file creation at 03/04/2024 12:59:00 PM',
    'Message logging key (for packets - other items use a subset of these fields):',
    packet('03', 'Rcv 10.0.0.5        0001   Q'),
    packet('03', 'Snd 192.0.2.53      77c1   Q'),
    packet('03', 'Rcv 192.0.2.53      77c1 R Q'),
    packet('03', 'Snd 10.0.0.5        0001 R Q'),
    '    ANSWER SECTION:',
    ...record('[C00C](1)a(7)example(0)', 'CNAME', '(1)b[C00E](7)example(0)'),
    ...record('[C027](1)b[C00E](7)example(0)', 'A', '192.0.2.1'),
    '    ADDITIONAL SECTION:',
    ...record('(2)ns(7)example(0)', 'A', '192.0.2.53'),
    packet('13', 'Rcv 10.0.0.6        0002   Q'),
  ];
  expect(await read(lines)).toMatchObject({
    format: 'windows-dns',
    time: '2024-04-03T13:00:00.000Z',
    events: [
      '10.0.0.5 query a.example',
      '10.0.0.5 answer a.example 192.0.2.1',
      '10.0.0.6 query a.example',
    ],
    facts: ['a.example b.example', 'b.example 192.0.2.1'],
  });
});
