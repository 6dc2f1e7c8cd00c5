import { expect, test } from 'vitest';
import { readContent } from '#testing/read-file.ts';
import {
  ANNA,
  BEN,
  bindLogs,
  dnsmasqLog,
  squidLogs,
  unboundLog,
  ZONE,
} from './real-logs.fixture.ts';

const QUERIES = [
  `${ANNA} www.shop.example`,
  `${BEN} www.shop.example`,
  `${BEN} ads.example blocked`,
  `${ANNA} last.example`,
];

/** The servers run in another zone, so a time that is misread is hours off. */
async function read(log, format) {
  const result = await readContent(log, { timeZone: ZONE });
  expect(result).toMatchObject({ format, rejections: [] });
  for (const { time } of result.events) expect(Math.abs(time - Date.now())).toBeLessThan(300_000);
  return result;
}

const eventsOf = ({ events }, way) =>
  events
    .filter((event) => event.way === way)
    .map(({ machine, name, addresses, blocked }) =>
      [machine, name, ...addresses, ...(blocked ? ['blocked'] : [])].join(' '),
    );

test.each(['log-queries', 'log-queries=extra'])('dnsmasq with %s', async (logging) => {
  const result = await read(await dnsmasqLog(logging), 'dnsmasq');
  expect(eventsOf(result, 'query')).toEqual(QUERIES.with(3, `${ANNA} last.example blocked`));
  expect(eventsOf(result, 'answer').slice(0, 4).sort()).toEqual(
    [ANNA, BEN].flatMap((who) => [5, 6].map((host) => `${who} www.shop.example 203.0.113.${host}`)),
  );
  const facts = result.sightings.filter(({ kind }) => kind === 'dns');
  expect([...new Set(facts.map(({ subject, value }) => `${subject} ${value}`))].sort()).toEqual([
    'edge.cdn.example 203.0.113.5',
    'edge.cdn.example 203.0.113.6',
    'www.shop.example edge.cdn.example',
  ]);
});

test.each([
  [['log-queries: yes', 'log-replies: yes', 'log-local-actions: yes'], true],
  [
    ['log-queries: yes', 'log-replies: yes', 'log-tag-queryreply: yes', 'log-time-ascii: yes'],
    false,
  ],
  [['log-replies: yes'], false],
])('Unbound with %j', async (logging, showsBlocks) => {
  const result = await read(await unboundLog(logging), 'unbound');
  expect(eventsOf(result, 'query')).toEqual(
    showsBlocks ? QUERIES : QUERIES.with(2, `${BEN} ads.example`),
  );
});

test('BIND, with each way to print the time', async () => {
  for (const log of await bindLogs(['local', 'iso8601', 'iso8601-utc'])) {
    expect(eventsOf(await read(log, 'bind'), 'query')).toEqual(QUERIES);
  }
});

test('Squid, in each of its formats', async () => {
  const { logs, port } = await squidLogs(['squid', 'common', 'combined']);
  for (const log of logs) {
    const { events } = await read(log, 'squid');
    // A tunnel is logged when it closes, which may be after the next request.
    const inOrder = events.toSorted((a, b) => String(a.url).localeCompare(String(b.url)));
    expect(inOrder).toMatchObject([
      { machine: ANNA, url: 'http://ads.example/banner.js', port: 80, blocked: true },
      { machine: ANNA, url: `http://shop.example:${port}/cart`, port, blocked: false },
      { machine: ANNA, name: 'shop.example', url: null, port, blocked: false },
    ]);
    expect(inOrder[1].addresses).toEqual(log === logs[0] ? ['127.0.0.1'] : []);
  }
});
