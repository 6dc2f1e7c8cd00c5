import { expect, test } from 'vitest';
import { bodiesOf, factsOf } from '#testing/host-facts.ts';
import { readContent } from '#testing/read-file.ts';

const lines = (...objects) => objects.map((object) => JSON.stringify(object)).join('\n');

test('httpx gives the service, its products, fingerprints and certificate', async () => {
  const probe = { timestamp: '2024-03-01T10:00:00Z', input: 'shop.example', failed: false };
  const result = await readContent(
    lines(
      {
        ...probe,
        url: 'https://shop.example:8443',
        host: 'shop.example',
        host_ip: '192.0.2.5',
        webserver: 'nginx',
        tech: ['Nginx:1.24.0'],
        favicon: '-12345',
        jarm_hash: '0'.repeat(62),
        tls: { subject_dn: 'CN=shop.example', fingerprint_hash: { sha256: 'ab'.repeat(32) } },
      },
      { ...probe, url: 'http://gone.example', failed: true },
      probe,
    ),
  );
  expect(factsOf(result, 'service')).toEqual(['192.0.2.5 tcp 8443']);
  expect(factsOf(result, 'component')).toContain('shop.example 8443 nginx 1.24.0');
  expect(factsOf(result, 'tracker')).toEqual([
    'shop.example FaviconHash -12345',
    '192.0.2.5 FaviconHash -12345',
  ]);
  expect(factsOf(result, 'certificate')).toContain(`192.0.2.5 8443 ${'ab'.repeat(32)}`);
  expect(result.skipped).toEqual(['the host did not answer']);
  expect(result.rejections).toEqual([{ position: 'line 3', reason: 'url is missing' }]);
});

test('httpx does not credit a host with the software of the one that it redirects to', async () => {
  const result = await readContent(
    lines({
      timestamp: '2024-03-01T10:00:00Z',
      input: 'old.example',
      url: 'http://old.example',
      final_url: 'https://new.example/',
      host: '192.0.2.5',
      webserver: 'nginx/1.24.0',
      failed: false,
    }),
  );
  expect(factsOf(result, 'component')).toEqual(['new.example 443 nginx 1.24.0']);
  expect(factsOf(result, 'service')).toEqual(['192.0.2.5 tcp 80']);
  expect(factsOf(result, 'pair')).toEqual(['old.example redirect new.example']);
});

const BANNER = {
  _shodan: { module: 'ssh' },
  ip_str: '192.0.2.6',
  port: 22,
  transport: 'tcp',
  timestamp: '2024-03-01T10:00:00.123456',
  cpe23: ['cpe:2.3:a:openbsd:openssh:7.4'],
  vulns: { 'CVE-2023-38408': { verified: false } },
  data: 'SSH-2.0-OpenSSH_7.4\n',
};

test.each([
  ['a download', lines(BANNER, BANNER)],
  ['a search', JSON.stringify({ matches: [BANNER], total: 1 }, null, 2)],
  ['a host', JSON.stringify({ ip_str: '192.0.2.6', ports: [22], data: [BANNER] })],
])('Shodan: %s', async (_, text) => {
  expect(bodiesOf(await readContent(text), 'service')[0]).toMatchObject({
    address: '192.0.2.6',
    name: 'ssh',
    products: [{ label: 'OpenSSH', version: '7.4' }],
    inferredCves: ['CVE-2023-38408'],
  });
});

test('InternetDB does not pin its products to a port', async () => {
  const reply = { cpes: ['cpe:/a:php:php:7.4.8'], hostnames: [], ip: '192.0.2.6', ports: [80] };
  expect(bodiesOf(await readContent(lines(reply)), 'service')).toMatchObject([
    { port: 80, products: [] },
    { port: null, products: [{ label: 'PHP', version: '7.4.8' }] },
  ]);
});

test.each([
  {
    ts: 1_700_000_000,
    uid: 'C1',
    'id.orig_h': '10.0.0.5',
    'id.resp_h': '192.0.2.8',
    trans_depth: 1,
    request_body_len: 0,
    host: 'Ads.example:8080',
    referrer: 'http://news.example/a',
  },
  {
    timestamp: '2023-11-14T22:13:20.000000+0000',
    event_type: 'http',
    src_ip: '10.0.0.5',
    dest_ip: '192.0.2.8',
    http: { hostname: 'ads.example', http_refer: 'http://news.example/a' },
  },
])('a sensor’s HTTP log gives the contact and the pair (%#)', async (row) => {
  const result = await readContent(lines(row));
  expect(factsOf(result, 'contact')).toEqual([
    '10.0.0.5 http ads.example',
    '10.0.0.5 http 192.0.2.8',
  ]);
  expect(factsOf(result, 'pair')).toEqual(['news.example parentPage ads.example']);
});

test.each([
  ['192.0.2.0\t192.0.2.255\t64496\tNL\tExample, Inc.', 'NL'],
  ['3221225984\t3221226239\t64496\tNone\tExample, Inc.', null],
  ['"192.0.2.0";"192.0.2.255";"64496";"NL";"Example, Inc."', 'NL'],
  ['192.0.2.0,192.0.2.255,64496,"Example, Inc."', null],
])('the AS table %j', async (line, country) => {
  const { references } = await readContent(`${line}\n`);
  expect(references.map(({ record }) => record)).toEqual([
    { first: '4c0000200', last: '4c00002ff', asn: 64_496, name: 'Example, Inc.', country },
  ]);
});
