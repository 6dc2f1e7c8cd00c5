import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeConfig } from '#server/platform/config.ts';
import { startServer } from '#server/serve.ts';
import { basic, clientOf } from '#testing/instance.ts';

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

test('guessing is throttled whatever its case, method or forwarded address', async () => {
  const guess = (email, attempt) =>
    clientOf(url, {
      authorization: basic(email, 'wrong'),
      'x-forwarded-for': `192.0.2.${attempt}`,
    }).request('GET /api/v1/sources');
  for (let attempt = 0; attempt < 10; attempt++) {
    await guess(attempt % 2 ? 'OWNER@acme.example' : ' owner@acme.example', attempt);
  }
  const refused = await visitor.request('POST /api/v1/session', account);
  expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);

  const statuses = [];
  for (let attempt = 0; attempt < 50; attempt++) {
    statuses.push((await guess(`user${attempt}@acme.example`, attempt)).status);
  }
  expect([statuses[0], statuses.at(-1)]).toEqual([401, 429]);
});
