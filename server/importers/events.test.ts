import { expect, test } from 'vitest';
import { readContent } from '#testing/read-file.ts';

const [MD5, SHA1, SHA256] = [16, 20, 32].map((bytes) => 'ab'.repeat(bytes));
const JA4 = 't13d1516h2_8daaf6152771_02713d6af862';
const ts = '2024-03-05T10:00:00Z';
const OUT = { machine: '10.0.0.5', addresses: ['192.0.2.8'], inbound: false };

const zeek = (_path, fields) => ({
  _path,
  ts,
  'id.orig_h': '10.0.0.5',
  'id.resp_h': '192.0.2.8',
  'id.resp_p': 8080,
  ...fields,
});
const eve = (event_type, fields) => ({
  timestamp: ts,
  event_type,
  src_ip: '10.0.0.5',
  src_port: 50_000,
  dest_ip: '192.0.2.8',
  dest_port: 80,
  ...fields,
});
const FROM_SERVER = { src_ip: '192.0.2.8', src_port: 80, dest_ip: '10.0.0.5', dest_port: 50_000 };
const FROM_OUTSIDE = { 'id.orig_h': '192.0.2.8', 'id.resp_h': '10.0.0.5' };

test.each([
  [
    'a connection',
    zeek('conn', { orig_bytes: 0, resp_bytes: 7 }),
    { way: 'out', port: 8080, bytesSent: 0, bytesReceived: 7 },
  ],
  [
    'a connection from outside',
    zeek('conn', { ...FROM_OUTSIDE, orig_bytes: 3 }),
    { way: 'in', inbound: true, port: 8080, bytesSent: null, bytesReceived: 3 },
  ],
  [
    'a request from outside',
    zeek('http', { ...FROM_OUTSIDE, host: 'ours.example', uri: '/' }),
    { way: 'http', inbound: true, name: null, url: 'http://ours.example:8080/' },
  ],
  [
    'a query with its answers',
    zeek('dns', { query: 'A.example', answers: ['cdn.example', '192.0.2.8'] }),
    { way: 'query', name: 'a.example', blocked: false },
  ],
  [
    'a blocked query',
    zeek('dns', { query: 'a.example', answers: ['0.0.0.0'] }),
    { blocked: true, addresses: ['0.0.0.0'] },
  ],
  [
    'a handshake with no name',
    zeek('ssl', { ja3: MD5.toUpperCase(), ja4: JA4, cert_chain_fps: [SHA256] }),
    { way: 'tls', name: null, ja3: MD5, ja4: JA4, certificate: SHA256 },
  ],
  [
    'a session id in a path',
    zeek('http', { host: 'a.example:80', uri: '/cart;jsessionid=secret#top' }),
    { url: 'http://a.example/cart', queryHash: expect.stringMatching(/^[\da-f]{12}$/) },
  ],
  [
    'a CONNECT with no Host header',
    zeek('http', { method: 'CONNECT', uri: 'two.example:443' }),
    { name: 'two.example', url: null },
  ],
  [
    'a CONNECT with a false Host header',
    zeek('http', { method: 'CONNECT', host: 'front.example', uri: 'two.example:443' }),
    { name: 'two.example' },
  ],
  [
    'a request to a proxy',
    zeek('http', { host: 'front.example', uri: 'http://ann:secret@two.example/a' }),
    { name: 'two.example', url: 'http://two.example/a', queryHash: null },
  ],
  [
    'a download',
    zeek('files', { is_orig: false, seen_bytes: 9, md5: MD5, sha1: SHA1, sha256: SHA256 }),
    { way: 'file', bytesReceived: 9, md5: MD5, sha1: SHA1, sha256: SHA256 },
  ],
  [
    'an upload in an older log',
    {
      ts,
      fuid: 'F1',
      tx_hosts: ['10.0.0.5'],
      rx_hosts: ['192.0.2.8'],
      is_orig: true,
      seen_bytes: 9,
    },
    { way: 'file', bytesSent: 9 },
  ],
  [
    'a certificate that was hashed as a file',
    zeek('files', { source: 'SSL', sha1: SHA1, sha256: SHA256 }),
    { certificate: SHA1, sha256: null },
  ],
  [
    'a dropped flow',
    eve('flow', { flow: { bytes_toserver: 5, bytes_toclient: 6, action: 'drop' } }),
    { way: 'out', port: 80, bytesSent: 5, bytesReceived: 6, blocked: true },
  ],
  [
    'an alert on a reply',
    eve('alert', { ...FROM_SERVER, alert: { signature: 'Odd reply', action: 'blocked' } }),
    { way: 'alert', port: 80, signature: 'Odd reply', blocked: true },
  ],
  [
    'a file with its URL',
    eve('fileinfo', {
      ...FROM_SERVER,
      http: { hostname: 'a.example', http_port: 81, url: '/a.exe' },
      fileinfo: { size: 9, sha256: SHA256 },
    }),
    { way: 'file', name: 'a.example', url: 'http://a.example:81/a.exe', sha256: SHA256 },
  ],
  [
    'a handshake with its fingerprints',
    eve('tls', {
      tls: { sni: 'a.example', subject: 'CN=a', fingerprint: SHA1, ja3s: { hash: MD5 }, ja4: JA4 },
    }),
    { way: 'tls', name: 'a.example', certificate: SHA1, ja3s: MD5, ja4: JA4 },
  ],
])('%s is one event', async (_, line, event) => {
  expect((await readContent(JSON.stringify(line))).events).toMatchObject([{ ...OUT, ...event }]);
});

test('a reply on a line of its own gives its addresses, and no second contact', async () => {
  const question = { version: 2, rrname: 'a.example', rrtype: 'A' };
  const answers = [
    { ...question, rdata: '192.0.2.8' },
    { ...question, rrtype: 'TXT', rdata: '192.0.2.9' },
  ];
  const lines = [
    eve('dns', { dest_port: 53, dns: { ...question, type: 'query' } }),
    eve('dns', { dest_port: 53, dns: { ...question, type: 'answer', answers } }),
  ];
  const { events, sightings } = await readContent(
    lines.map((line) => JSON.stringify(line)).join('\n'),
  );
  expect(events).toMatchObject([{ way: 'query' }, { ...OUT, way: 'answer', name: 'a.example' }]);
  expect(sightings.filter(({ kind }) => kind === 'contact')).toHaveLength(1);
});
