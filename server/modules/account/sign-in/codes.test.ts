import { TOTP } from 'otpauth';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hashPassword } from '#server/platform/auth/secrets.ts';
import { clientOf, startInstance } from '#testing/instance.ts';

// These tests follow one account, and so run in order.
const account = { email: 'analyst@acme.example', password: 'a long enough phrase' };
let instance;
let app;
let browser;
let otherBrowser;
let recoveryCodes;

const signIn = (code) => instance.anonymous.request('POST /api/v1/session', { ...account, code });
const nextCode = () => app.generate({ timestamp: Date.now() + 30_000 });
const reported = async () =>
  (await instance.analyst.call('GET /pt/v2/account')).features.two_factor_enabled;

async function openBrowser() {
  const cookie = (await signIn()).headers.get('set-cookie').split(';')[0];
  return clientOf(instance.url, { cookie, origin: instance.url });
}

beforeAll(async () => {
  instance = await startInstance();
  const passwordHash = await hashPassword(account.password);
  await instance.services.workspace.updateTable('users').set({ passwordHash }).execute();
});
afterAll(() => instance.stop());

test('codes are on only once the app has given a right one, and never by API key', async () => {
  [browser, otherBrowser] = [await openBrowser(), await openBrowser()];
  expect((await instance.analyst.request('PUT /api/v1/account/codes')).status).toBe(400);

  app = new TOTP({ secret: (await browser.call('PUT /api/v1/account/codes')).setupKey });
  expect((await browser.request('POST /api/v1/account/codes', { code: 'wrong' })).status).toBe(400);
  expect(await reported()).toBe(false);
  ({ recoveryCodes } = await browser.call('POST /api/v1/account/codes', { code: app.generate() }));
  expect([await reported(), new Set(recoveryCodes).size]).toEqual([true, 10]);
});

test('turning codes on signs every other session out', async () => {
  expect((await browser.request('GET /api/v1/sources')).status).toBe(200);
  expect((await otherBrowser.request('GET /api/v1/sources')).status).toBe(401);
});

test('the password alone no longer signs in, and each code works once', async () => {
  const refused = await signIn();
  expect([refused.body.fields, refused.headers.get('set-cookie')]).toEqual([
    { code: expect.any(String) },
    null,
  ]);
  for (const code of [nextCode(), recoveryCodes[0].toUpperCase()]) {
    expect([(await signIn(code)).status, (await signIn(code)).status]).toEqual([200, 400]);
  }
});

test('a password link is no way round the code', async () => {
  const { link } = await instance.admin.call('POST /api/v1/members/:id/password-reset', {
    id: instance.analyst.caller.userId,
  });
  const joined = await instance.anonymous.request('POST /api/v1/join', {
    ...account,
    token: link.split('#')[1],
  });
  expect([joined.status, joined.body.user, joined.headers.get('set-cookie')]).toEqual([
    200,
    null,
    null,
  ]);
});

test('guessing codes is throttled', async () => {
  const statuses = [];
  for (let guess = 0; guess < 9; guess++) statuses.push((await signIn(`guess-${guess}`)).status);
  expect([statuses[0], statuses.at(-1)]).toEqual([400, 429]);
});
