import { expect, test } from 'vitest';
import { factsOf } from '#testing/host-facts.ts';
import { readContent } from '#testing/read-file.ts';

function entry(url, mimeType, response = {}, serverIPAddress = '') {
  return {
    pageref: 'page_1',
    startedDateTime: '2024-03-01T10:00:00.000+01:00',
    serverIPAddress,
    request: { url, headers: [{ name: 'Cookie', value: 'sent=secret' }] },
    response: { status: 200, content: { mimeType }, ...response },
  };
}

const har = (...entries) => JSON.stringify({ log: { version: '1.2', pages: [], entries } });
const cookies = [{ name: 'sid', value: 'secret' }];
const VISIT = har(
  entry('http://short.test/a', '', { status: 302, redirectURL: 'https://login.example/' }),
  entry('https://login.example/', 'text/html', { cookies }, '[2001:db8::7]'),
  entry('https://cdn.example.net/jquery-3.4.1.js', 'text/javascript', {}, '127.0.0.1'),
  entry('https://stats.example.org/collect?tid=UA-1234567-1', 'image/gif'),
  entry('data:image/png;base64,AA', 'image/png'),
);

test('pairs follow the redirect, and carry their cause', async () => {
  expect(factsOf(await readContent(VISIT), 'pair')).toEqual([
    'short.test redirect login.example',
    'login.example script.src cdn.example.net',
    'login.example img.src stats.example.org',
  ]);
});

test('libraries and analytics IDs belong to the page that loads them', async () => {
  const result = await readContent(VISIT);
  expect(factsOf(result, 'component')).toEqual([
    '2001:db8::7 443 jQuery 3.4.1',
    'login.example 443 jQuery 3.4.1',
  ]);
  expect(factsOf(result, 'tracker')).toContain(
    'login.example GoogleAnalyticsTrackingId UA-1234567-1',
  );
});

test('cookie names are kept and values never, and a local proxy is no address', async () => {
  const result = await readContent(VISIT);
  expect(factsOf(result, 'cookie')).toContain('login.example login.example sid');
  expect(JSON.stringify(result)).not.toContain('secret');
  expect(factsOf(result, 'dns')).toEqual(['login.example AAAA 2001:db8::7']);
});

test('a cut-off capture gives its whole entries, and a bad entry is rejected', async () => {
  const cut = await readContent(VISIT.slice(0, VISIT.indexOf('stats.example.org')));
  expect(factsOf(cut, 'pair')).toHaveLength(2);
  expect(cut.warnings).toEqual([expect.stringContaining('ends early')]);
  expect((await readContent(har({ request: {} }))).rejections).toEqual([
    { position: 'entry 1', reason: 'request.url is missing' },
  ]);
});
