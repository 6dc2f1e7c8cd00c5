import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeConfig } from '#server/platform/config.ts';
import { startServer } from '#server/serve.ts';
import { basic, clientOf } from '#testing/instance.ts';
import { throttleOf } from './throttle.ts';

// These tests follow one instance from its first start, and so run in order.
const dataDir = mkdtempSync(join(tmpdir(), 'spoor-sign-in-'));
const account = {
  email: 'Owner@Acme.example',
  password: 'a long enough phrase',
  organization: 'Acme',
};
const tagging = { query: 'a.example', tags: ['x'] };
let server;
let url;
let visitor;
let browser;
let keyed;

beforeAll(async () => {
  server = await startServer(makeConfig({ dataDir }), { host: '127.0.0.1', port: 0 });
  url = server.services.config.baseUrl;
  visitor = clientOf(url);
});
afterAll(async () => {
  await server.stop();
  rmSync(dataDir, { recursive: true });
});

test('the printed link creates the operator, once', async () => {
  const token = new URL(server.setupLink).hash.slice(1);
  expect(await visitor.call('GET /api/v1/session')).toMatchObject({ needsSetup: true, user: null });
  expect((await visitor.request('POST /api/v1/setup', { ...account, token: 'guess' })).status).toBe(
    403,
  );

  const { body, headers } = await visitor.request('POST /api/v1/setup', { ...account, token });
  expect(body.user).toMatchObject({ email: 'owner@acme.example', role: 'admin', operator: true });
  expect(headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
  browser = clientOf(url, { cookie: headers.get('set-cookie').split(';')[0] });

  const again = { ...account, email: 'second@acme.example', token };
  expect((await visitor.request('POST /api/v1/setup', again)).status).toBe(409);
});

test('neither the password nor the session is stored as it is', () => {
  const files = readdirSync(dataDir).filter((name) => name.endsWith('-wal'));
  const stored = files.map((name) => readFileSync(join(dataDir, name), 'latin1')).join();
  expect(stored).toContain('owner@acme.example');
  expect(stored).not.toContain(account.password);
  expect(stored).not.toContain(browser.headers.cookie.split('=')[1]);
});

test.each([
  ['our Origin', () => ({ origin: url }), 200],
  ['a foreign Origin', () => ({ origin: 'https://evil.example' }), 403],
  ['no Origin', () => ({}), 403],
])('a write by session with %s', async (_, headers, status) => {
  expect(
    (await browser.request('POST /pt/v2/actions/tags', tagging, { headers: headers() })).status,
  ).toBe(status);
});

test.each([
  ['localhost:8420', 200],
  ['evil.example', 403],
  ['127.0.0.1.evil.example', 403],
])('the Host %s', async (host, status) => {
  const response = await new Promise((resolve) =>
    get(`${url}/healthz`, { headers: { host } }, resolve),
  );
  expect(response.resume().statusCode).toBe(status);
});

test('every answer forbids inline and outside scripts', async () => {
  const policy = (await visitor.request('GET /api/v1/session')).headers.get(
    'content-security-policy',
  );
  expect(policy.split(';')).toEqual(
    expect.arrayContaining(["default-src 'none'", "script-src 'self'"]),
  );
});

test('signing out ends the session on the server, and signing in starts another', async () => {
  await browser.call('DELETE /api/v1/session', {}, { headers: { origin: url } });
  expect((await browser.request('GET /api/v1/sources')).status).toBe(401);
  expect((await visitor.call('POST /api/v1/session', account)).user.organization).toBe('Acme');
});

test('a password is no API key, and unknown and known accounts are refused alike', async () => {
  const asKey = clientOf(url, { authorization: basic(account.email, account.password) });
  expect((await asKey.request('GET /api/v1/sources')).status).toBe(401);
  const refusal = async (email) =>
    (await visitor.request('POST /api/v1/session', { email, password: 'wrong' })).text;
  expect(await refusal('nobody@acme.example')).toBe(await refusal(account.email));
});

test('a revoked key locks out no other key, no sensor and no password', async () => {
  const signedIn = await visitor.request('POST /api/v1/session', account);
  const cookie = signedIn.headers.get('set-cookie').split(';')[0];
  const owner = clientOf(url, { cookie, origin: url });
  const newKey = (name) => owner.call('POST /api/v1/account/keys', { name });
  const [good, revoked] = [await newKey('good'), await newKey('revoked')];
  const sensor = await owner.call('POST /api/v1/sensor-keys', { name: 'edge', source: 'edge' });
  await owner.call('DELETE /api/v1/account/keys/:id', { id: revoked.id });
  const statusWith = async (username, { key }) =>
    (await clientOf(url, { authorization: basic(username, key) }).request('GET /api/v1/session'))
      .status;

  for (let call = 0; call < 30; call++) {
    expect(await statusWith(account.email, revoked)).toBe(401);
    expect(await statusWith('sensor', revoked)).toBe(401);
  }
  expect([await statusWith(account.email, good), await statusWith('sensor', sensor)]).toEqual([
    200, 200,
  ]);
  expect((await visitor.request('POST /api/v1/session', account)).status).toBe(200);
  keyed = clientOf(url, { authorization: basic(account.email, good.key) });
});

test('guessing passwords is throttled whatever the case or forwarded address, and keys still work', async () => {
  const guess = (email, attempt) =>
    clientOf(url, { 'x-forwarded-for': `192.0.2.${attempt}` }).request('POST /api/v1/session', {
      email,
      password: 'wrong',
    });
  await Promise.all(
    Array.from({ length: 10 }, (_, attempt) =>
      guess(attempt % 2 ? 'OWNER@acme.example' : ' owner@acme.example', attempt),
    ),
  );
  const refused = await visitor.request('POST /api/v1/session', account);
  expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);

  expect((await guess('first@acme.example', 11)).status).toBe(401);
  // Counted directly, since each real guess costs a slow hash.
  for (let attempt = 0; attempt < 40; attempt++) {
    throttleOf(server.services).countFailure({ account: `user${attempt}`, address: '127.0.0.1' });
  }
  expect((await guess('last@acme.example', 12)).status).toBe(429);
  expect((await keyed.request('GET /api/v1/sources')).status).toBe(200);
});
