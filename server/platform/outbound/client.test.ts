import { readFileSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { DEFAULT_OUTBOUND } from '#server/platform/config.ts';
import { startInstance } from '#testing/instance.ts';
import { selfSigned } from '#testing/stand-ins/certificate.ts';
import { onLoopback } from '#testing/stand-ins/loopback.ts';
import { FAULTS, startWeb } from '#testing/stand-ins/web.ts';
import { openOutbound } from './client.ts';
import { retryTimeOf } from './outbound.ts';
import { openSecret, sealSecret } from './secrets.ts';

// The resolver and the connector are substitutes: whatever address the client picks, the
// connection goes to a stand-in on loopback.
const PUBLIC = '192.0.3.1';
const identity = selfSigned('secure.example');

let instance, web, secure, dialled, zone;

const network = {
  resolve: async (host) => (typeof zone[host] === 'function' ? zone[host]() : (zone[host] ?? [])),
  async connect(address, port, signal) {
    dialled.push(address);
    return connect({ host: '127.0.0.1', port: port === 443 ? secure.port : web.port, signal });
  },
};

function client(settings = {}, { offline = false, party = 'delivery' } = {}) {
  const { services, admin } = instance;
  const config = { ...services.config, offline, outbound: { ...DEFAULT_OUTBOUND, ...settings } };
  const purpose = { tenantId: admin.caller.tenantId, party, service: 'test', reason: 'A test' };
  return openOutbound({ ...services, config }, purpose, network);
}

beforeAll(async () => {
  [instance, web, secure] = await Promise.all([startInstance(), startWeb(), startWeb(identity)]);
});
afterAll(() => Promise.all([instance.stop(), web.stop(), secure.stop()]));
beforeEach(() => {
  dialled = [];
  zone = { 'api.example': [PUBLIC], 'other.example': [PUBLIC], 'secure.example': [PUBLIC] };
  for (const server of [web, secure]) {
    server.reset();
    server.serve('/', { body: 'hello' });
  }
});

describe('the address rules', () => {
  test.each([
    '127.0.0.1',
    '0.0.0.0',
    '10.1.2.3',
    '172.16.0.9',
    '192.168.1.1',
    '100.64.0.1',
    '169.254.7.7',
    '192.0.2.1',
    '224.0.0.9',
    '::',
    '::1',
    'fe80::7',
    'fd12::7',
    '::ffff:10.1.2.3',
    '::a01:203',
    '64:ff9b::a01:203',
    '2002:a01:203::1',
  ])('keep %s from the connector, as an answer, a literal or a redirect', async (address) => {
    const literal = `http://${address.includes(':') ? `[${address}]` : address}/`;
    zone['inside.example'] = [address];
    const endpoint = { host: 'inside.example', port: 443 };
    const outbound = client();
    for (const call of [
      () => outbound.http({ url: 'http://inside.example/' }),
      () => outbound.http({ url: literal }),
      () => outbound.exchange(endpoint, 'query'),
      () => outbound.certificate(endpoint),
    ]) {
      await expect(call()).rejects.toMatchObject({ outcome: 'refused' });
    }
    expect(dialled).toEqual([]);

    web.serve('/', { status: 302, headers: { location: literal } });
    await expect(outbound.http({ url: 'http://api.example/' })).rejects.toThrow('is not public');
    expect(dialled).toEqual([PUBLIC]);
  });

  test('check a name anew for each connection, so a changed answer is refused', async () => {
    const answers = [[PUBLIC], ['10.1.2.3']];
    zone['api.example'] = () => answers.shift();
    web.serve('/first', { status: 302, headers: { location: '/second' } });
    await expect(client().http({ url: 'http://api.example/first' })).rejects.toThrow('10.1.2.3');
    expect(dialled).toEqual([PUBLIC]);
  });

  test.each([
    ['10.1.0.0/16', true],
    ['10.1.2.3', true],
    ['hooks.example', true],
    ['hooks.example:80', true],
    ['hooks.example:8080', false],
    ['10.2.0.0/16', false],
    ['other.example', false],
  ])('with %s on the allow-list, dial a private host: %s', async (entry, isAllowed) => {
    zone['hooks.example'] = ['10.1.2.3'];
    await client({ allow: [entry] })
      .http({ url: 'http://hooks.example/' })
      .catch(() => null);
    expect(dialled).toEqual(isAllowed ? ['10.1.2.3'] : []);
  });
});

test('nothing is resolved or dialled offline, nor for a provider before an admin has chosen', async () => {
  zone['api.example'] = () => expect.unreachable();
  const request = { url: 'http://api.example/' };
  await expect(client({}, { offline: true }).http(request)).rejects.toThrow('--offline');
  await expect(client({}, { party: 'provider' }).http(request)).rejects.toThrow(
    'No admin has chosen',
  );
  expect(dialled).toEqual([]);
});

test('a key follows a redirect within its origin, and never to another', async () => {
  web.serve('/a', { status: 307, headers: { location: '/b' } });
  web.serve('/b', { status: 307, headers: { location: 'http://other.example/c' } });
  const secret = { method: 'POST', headers: { 'x-key': 'secret' }, body: 'secret' };
  await client().http({ url: 'http://api.example/a', ...secret });
  expect(web.requests.map(({ headers, body }) => [headers.host, headers['x-key'], body])).toEqual([
    ['api.example', 'secret', 'secret'],
    ['api.example', 'secret', 'secret'],
    ['other.example', undefined, ''],
  ]);
});

test.each([
  ['silence', FAULTS.timeout, { timeoutMs: 50 }, 'did not answer within 0.05 s'],
  ['a cut-off body', FAULTS['a cut-off body'], {}, 'was cut off'],
  ['a large body', { body: 'x'.repeat(3e6) }, {}, 'is larger than'],
  [
    'a body that inflates',
    { headers: { 'content-encoding': 'gzip' }, body: gzipSync('x'.repeat(3e6)) },
    {},
    'is larger than',
  ],
  ['endless redirects', { status: 302, headers: { location: '/' } }, {}, 'too many times'],
  ['a redirect to a file', { status: 302, headers: { location: 'file:///none' } }, {}, 'Only http'],
])('%s ends in an error that says so', async (_, reply, settings, message) => {
  web.serve('/', reply);
  const calling = client(settings).http({ url: 'http://api.example/', maxBytes: 2 ** 20 });
  await expect(calling).rejects.toThrow(message);
});

test('an unknown authority is refused until the operator adds it, and a wrong name always', async () => {
  const request = { url: 'https://secure.example/' };
  await expect(client().http(request)).rejects.toThrow('is not trusted');
  const trusting = client({ extraCa: identity.cert });
  expect(String((await trusting.http(request)).body)).toBe('hello');
  await expect(trusting.http({ url: 'https://other.example/' })).rejects.toThrow('is not trusted');
});

describe('a proxy', () => {
  let proxy, tunnels;
  const behindProxy = (settings = {}, purpose = {}) =>
    client({ proxy: `http://me:p%40ss%@127.0.0.1:${proxy.port}`, ...settings }, purpose);

  beforeAll(async () => {
    const server = createServer().on('connect', ({ url, headers }, socket) => {
      const isKnown = headers['proxy-authorization'] === `Basic ${btoa('me:p@ss%')}`;
      if (!isKnown) return void socket.end('HTTP/1.1 407 Who\r\n\r\n');
      tunnels.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(web.port, '127.0.0.1').on('error', () => undefined)).pipe(socket);
    });
    proxy = await onLoopback(server);
  });
  beforeEach(() => void (tunnels = []));
  afterAll(() => proxy.stop());

  test('is given a name that an admin set, once that has passed the local check', async () => {
    const outbound = behindProxy();
    Object.assign(zone, { 'inside.example': ['10.1.2.3'], 'both.example': [PUBLIC, '10.1.2.3'] });
    expect(String((await outbound.http({ url: 'http://api.example/' })).body)).toBe('hello');
    await outbound.http({ url: 'http://unresolved.example/' });
    await outbound.http({ url: 'http://both.example/' });
    await expect(outbound.http({ url: 'http://inside.example/' })).rejects.toThrow('not public');
    await expect(outbound.http({ url: 'http://wiki.corp/' })).rejects.toThrow('does not resolve');
    expect(tunnels).toEqual(['api.example:80', 'unresolved.example:80', `${PUBLIC}:80`]);
    expect(dialled).toEqual([]);
  });

  test('is given only the checked address of a target, or of another host in a redirect', async () => {
    web.serve('/a', { status: 302, headers: { location: '/b' } });
    web.serve('/b', { status: 302, headers: { location: 'http://other.example/' } });
    await behindProxy().http({ url: 'http://api.example/a' });

    await instance.admin.call('PUT /api/v1/contact', { level: 'target', feeds: false });
    const touching = behindProxy({}, { party: 'target' });
    await touching.http({ url: 'http://api.example/' });
    await expect(touching.http({ url: 'http://unresolved.example/' })).rejects.toThrow('resolve');
    expect(tunnels).toEqual(['api.example:80', 'api.example:80', `${PUBLIC}:80`, `${PUBLIC}:80`]);
  });

  test.each([
    ['*', true],
    ['example', true],
    ['.example', true],
    ['*.example', true],
    ['api.example:80', true],
    ['api.example:443', false],
    ['pi.example', false],
    ['10.0.0.0/8', false],
  ])('is passed by with NO_PROXY=%s: %s', async (entry, isDirect) => {
    await behindProxy({ noProxy: [entry] }).http({ url: 'http://api.example/' });
    expect([dialled.length, tunnels.length]).toEqual(isDirect ? [1, 0] : [0, 1]);
  });
});

test('the log names the host and the reason, and no path', async () => {
  await client().http({ url: 'http://api.example/token-in-path?key=token' });
  const { results } = await instance.admin.call('GET /api/v1/outbound-log', { size: 1 });
  expect(results).toMatchObject([
    { destination: 'api.example', reason: 'A test', outcome: 'answered', detail: 'HTTP 200' },
  ]);
  expect(JSON.stringify(results)).not.toContain('token');
});

test.each([
  ['120', 121_000],
  ['Thu, 01 Jan 1970 00:10:00 GMT', 600_000],
  ['soon', null],
])('Retry-After: %s', (value, time) => {
  expect(retryTimeOf({ headers: [['retry-after', value]] }, 1000)).toBe(time);
});

test('a sealed secret opens only with its key file, which others cannot read', () => {
  const { dataDir } = instance;
  const keyFile = join(dataDir, 'secret.key');
  const sealed = sealSecret(dataDir, 'pässword');
  expect(openSecret(dataDir, sealed)).toBe('pässword');
  expect(sealSecret(dataDir, 'pässword')).not.toBe(sealed);
  expect([statSync(keyFile).mode & 0o777, readFileSync(keyFile).length]).toEqual([0o600, 32]);
  rmSync(keyFile);
  expect(openSecret(dataDir, sealed)).toBeNull();
});
