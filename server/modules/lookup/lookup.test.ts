import { request as httpRequest } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';

let instance;
const at = (day) => `2024-03-${day}T10:00:00Z`;
const passive = (input) => instance.viewer.call('GET /pt/v2/dns/passive', input);
const answers = async (input) =>
  (await passive({ sort: 'resolve', order: 'asc', ...input })).results.map(
    ({ recordType, resolve, via }) => `${recordType} ${resolve}${via ? ` via ${via}` : ''}`,
  );

beforeAll(async () => {
  instance = await startInstance();
  const chain = [
    ['www.shop.example', 'CNAME', 'edge.cdn.example'],
    ['edge.cdn.example', 'CNAME', 'pop.cdn.example'],
    ['pop.cdn.example', 'A', '192.0.2.10'],
  ];
  await instance.analyst.upload(
    eveReply(at('01'), ...chain) +
      eveReply(at('09'), ...chain) +
      eveReply(at('20'), ['pop.cdn.example', 'A', '192.0.2.99']) +
      eveReply(
        at('02'),
        ['loop.example', 'CNAME', 'pool.example'],
        ['pool.example', 'CNAME', 'loop.example'],
      ) +
      eveReply(
        at('03'),
        ['ads.shop.example', 'A', '0.0.0.0'],
        ['db.int.shop.example', 'A', '10.1.1.1'],
      ) +
      eveReply(at('03'), ['notshop.example', 'A', '192.0.2.200']),
  );
  // As Zeek stores it: the address under the name that was asked.
  await instance.analyst.upload(eveReply(at('05'), ['www.shop.example', 'A', '192.0.2.10']), {
    source: 'edge',
  });
});
afterAll(() => instance.stop());

describe('CNAMEs', () => {
  test('lead to the addresses of their time, each shown once with all its sources', async () => {
    expect(await answers({ query: 'www.shop.example' })).toEqual([
      'A 192.0.2.10',
      'CNAME edge.cdn.example',
    ]);
    expect(
      (await passive({ query: 'www.shop.example', group: 'resolutions' })).results,
    ).toMatchObject([
      {
        source: ['edge', 'suricata'],
        count: 3,
        firstSeen: '2024-03-01 10:00:00',
        lastSeen: '2024-03-09 10:00:00',
      },
    ]);
  });

  test('are followed backwards from an address, and say which name holds the record', async () => {
    expect(await answers({ query: '192.0.2.10', sources: ['suricata'] })).toEqual([
      'A edge.cdn.example via pop.cdn.example',
      'A pop.cdn.example',
      'A www.shop.example via pop.cdn.example',
    ]);
    expect(await answers({ query: '192.0.2.99' })).toEqual(['A pop.cdn.example']);
  });

  test('that loop come to an end', async () => {
    expect(await answers({ query: 'loop.example' })).toEqual(['CNAME pool.example']);
  });
});

test('a period keeps the records really seen in it, not those that merely straddle it', async () => {
  const query = 'pop.cdn.example';
  expect(await answers({ query, start: '2024-03-09', end: '2024-03-09' })).toEqual([
    'A 192.0.2.10',
  ]);
  expect(await answers({ query, start: '2024-03-03', end: '2024-03-08' })).toEqual([]);
});

test('blocked and private answers are marked', async () => {
  expect((await passive({ query: 'ads.shop.example' })).results[0].scope).toBe('blocked');
  expect((await passive({ query: '10.0.0.0/8' })).results).toMatchObject([
    { value: '10.1.1.1', resolve: 'db.int.shop.example', scope: 'private' },
  ]);
});

test('unique answers come with how often they were seen', async () => {
  expect(
    await instance.viewer.call('GET /pt/v2/dns/passive/unique', { query: 'pop.cdn.example' }),
  ).toMatchObject({
    total: 2,
    frequency: [
      ['192.0.2.10', 2],
      ['192.0.2.99', 1],
    ],
  });
});

test('subdomains are labels, and a name that only ends alike is none', async () => {
  expect(
    await instance.viewer.call('GET /pt/v2/enrichment/subdomains', { query: '*.shop.example' }),
  ).toMatchObject({
    primaryDomain: 'shop.example',
    subdomains: ['ads', 'db.int', 'www'],
  });
});

test('tags are added, replaced and removed, and filter the rows that they are on', async () => {
  const query = '192.0.2[.]99';
  const change = async (method, tags) =>
    (await instance.analyst.call(`${method} /pt/v2/actions/tags`, { query, tags })).tags;
  await Promise.all([change('POST', ['b']), change('POST', ['a'])]);
  expect(await change('POST', [])).toEqual(['a', 'b']);
  expect(await change('PUT', ['c', 'b'])).toEqual(['b', 'c']);
  expect(await change('DELETE', ['b'])).toEqual(['c']);
  expect(await answers({ query: 'pop.cdn.example', tag: 'c' })).toEqual(['A 192.0.2.99']);
  expect(
    (await instance.viewer.call('GET /pt/v2/actions/tags/search', { query: 'c' })).results,
  ).toMatchObject([{ focus: '192.0.2.99', user_tags: ['c'], username: 'analyst@acme.example' }]);
});

describe('the habits of existing clients', () => {
  /** `fetch` refuses to send a body with GET. */
  const send = (method, path, body = '', headers = {}) =>
    new Promise((resolve, reject) => {
      const all = {
        ...instance.analyst.headers,
        'content-length': Buffer.byteLength(body),
        ...headers,
      };
      httpRequest(instance.url + path, { method, headers: all }, (response) =>
        resolve(json(response)),
      )
        .on('error', reject)
        .end(body);
    });

  test.each([
    [
      'a JSON body on GET, with no content type',
      'GET',
      '/v2/enrichment/subdomains',
      '{"query":"cdn.example"}',
      { subdomains: ['edge', 'pop'] },
    ],
    [
      'doubled and trailing slashes',
      'GET',
      '/pt//v2/dns/passive/?query=loop.example&start=',
      '',
      { totalRecords: 1 },
    ],
    [
      'POST to a search, under another name',
      'POST',
      '/v2/dns/search/keyword',
      '{"keyword":"notshop"}',
      { results: [{ focusPoint: 'notshop.example' }] },
    ],
    [
      'a boolean as text',
      'POST',
      '/v2/actions/sinkhole',
      '{"query":"192.0.2.7","status":"True"}',
      { sinkhole: true },
    ],
    [
      'a comma-joined list',
      'POST',
      '/v2/actions/bulk/classification?queries=a.example,B.example&classification=non-malicious',
      '',
      { classification: 'non_malicious' },
    ],
    [
      'a repeated key',
      'GET',
      '/v2/actions/bulk/classification?query=c.example&query=C.Example',
      '',
      { results: { 'C.Example': { classification: '' } } },
    ],
    [
      'null for "not given"',
      'GET',
      '/v2/dns/passive',
      '{"query":"loop.example","start":null}',
      { totalRecords: 1 },
    ],
  ])('%s', async (_, method, path, body, expected) => {
    expect(await send(method, path, body)).toMatchObject(expected);
  });

  test('JSON labelled as a form', async () => {
    const form = { 'content-type': 'application/x-www-form-urlencoded' };
    expect(
      await send('POST', '/v2/actions/tags', '{"query":"f.example","tags":"one"}', form),
    ).toEqual({ tags: ['one'] });
  });

  test.each([
    ['/v2/dns/passive', 'query: is required'],
    ['/v2/dns/passive?query=a..b', '"a..b" is not a valid domain'],
    ['/v2/dns/passive?query=a.example&start=03/04/2024', 'is not a time'],
    ['/v2/dns/passive?query=a.example&sort=size', 'use one of lastSeen, firstSeen'],
    ['/v2/dns/search/keyword?query=ab', 'at least three'],
  ])('%s is refused with its cause', async (path, cause) => {
    const text = expect.stringContaining(cause);
    expect(await send('GET', path)).toMatchObject({
      success: false,
      code: 'invalid_input',
      error: text,
      message: text,
    });
  });
});
