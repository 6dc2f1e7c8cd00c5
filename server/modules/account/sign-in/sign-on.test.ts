import { TOTP } from 'otpauth';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DEFAULT_OUTBOUND } from '#server/platform/config.ts';
import { clientOf, startInstance } from '#testing/instance.ts';
import { startSignInProvider } from '#testing/stand-ins/sign-in.ts';

const PASSWORD = 'a long enough phrase';
const PROOF = { current: PASSWORD };

describe.each(['entra', 'authentik'])('single sign-on through %s', (dialect) => {
  let provider, instance, admin, anonymous;
  beforeAll(async () => {
    provider = await startSignInProvider(dialect);
    const outbound = { ...DEFAULT_OUTBOUND, allow: ['127.0.0.1'] };
    instance = await startInstance({ sso: { ...provider.sso }, outbound });
    ({ admin, anonymous } = instance);
  });
  afterAll(() => Promise.all([instance.stop(), provider.stop()]));

  const browserAfter = ({ headers }) =>
    clientOf(instance.url, {
      cookie: headers.get('set-cookie').split(';')[0],
      origin: instance.url,
    });
  const finish = (client, { url, ticket }, person) =>
    client.request('POST /api/v1/sso/finish', { ticket, query: provider.logIn(url, person) });
  const signOn = async (person, input = {}) =>
    finish(anonymous, await anonymous.call('POST /api/v1/sso/start', input), person);
  const link = async (browser, person) =>
    finish(browser, await browser.call('POST /api/v1/account/sso', PROOF), person);
  const whoIs = async (person) => {
    const { body } = await signOn(person);
    return body.user?.email ?? body.message;
  };
  const tokenOf = (created) => new URL(created.link).hash.slice(1);
  const invite = async (email) =>
    tokenOf(await admin.call('POST /api/v1/invitations', { email, role: 'analyst' }));
  const joinWithPassword = async (email) =>
    browserAfter(
      await anonymous.request('POST /api/v1/join', {
        token: await invite(email),
        password: PASSWORD,
      }),
    );
  const audited = async (email) =>
    (await admin.call('GET /api/v1/audit')).results
      .filter(({ target, action }) => target === email && action.endsWith('-sso'))
      .map(({ action, detail }) => `${action} ${detail.replace(provider.sso.issuer, 'ISSUER')}`)
      .sort();

  test('a discovery that names another issuer says which', async () => {
    const { sso } = instance.services.config;
    sso.issuer = dialect === 'entra' ? `${sso.issuer}/` : sso.issuer.slice(0, -1);
    const { body } = await anonymous.request('POST /api/v1/sso/start');
    sso.issuer = provider.sso.issuer;
    expect(body.message).toContain(`calls its issuer ${provider.sso.issuer},`);
  });

  test('an unverified address opens neither an account nor an invitation', async () => {
    await invite('awaited@acme.example');
    for (const email of [admin.email, 'awaited@acme.example']) {
      for (const verified of [undefined, false]) {
        const person = { id: 'pretender', email, username: email, verified };
        expect(await whoIs(person)).toContain('Open your invitation’s link');
      }
    }
  });

  test('an invitation’s link admits one person once, and then their subject alone does', async () => {
    const email = 'new@acme.example';
    const invitation = await invite(email);
    const second = await anonymous.call('POST /api/v1/sso/start', { invitation });
    expect(new URL(second.url).searchParams.get('max_age')).toBe('60');
    const joined = await signOn({ id: 'new' }, { invitation });
    expect(joined.body.user).toMatchObject({ email, role: 'analyst', name: 'Pat Example' });
    expect((await finish(anonymous, second, { id: 'late' })).body.message).toContain(
      'has been used',
    );

    expect(await whoIs({ id: 'new' })).toBe(email);
    expect(await whoIs({ id: 'new', email: admin.email, verified: true })).toBe(email);
    expect(await audited(email)).toEqual(['member.link-sso new at ISSUER, by invitation']);

    const refused = await browserAfter(joined).request('DELETE /api/v1/account/sso');
    expect(refused.body.message).toContain('lock you out');
    const other = await invite('twice@acme.example');
    expect((await signOn({ id: 'new' }, { invitation: other })).status).toBe(409);
    await anonymous.call('POST /api/v1/join/check', { token: other });

    await admin.call('POST /api/v1/members/:id', { id: joined.body.user.id, active: false });
    expect(await whoIs({ id: 'new' })).toContain('deactivated');
  });

  test('a password link is no invitation', async () => {
    const id = instance.viewer.caller.userId;
    const invitation = tokenOf(await admin.call('POST /api/v1/members/:id/password-reset', { id }));
    expect((await anonymous.request('POST /api/v1/sso/start', { invitation })).status).toBe(400);
  });

  test('a signed-in person links, links anew and unlinks, and nobody else can do it for them', async () => {
    const email = 'member@acme.example';
    const browser = await joinWithPassword(email);
    const colleague = await joinWithPassword('colleague@acme.example');
    expect((await admin.request('POST /api/v1/account/sso', PROOF)).status).toBe(400);
    for (const other of [anonymous, colleague]) {
      const begun = await browser.call('POST /api/v1/account/sso', PROOF);
      expect((await finish(other, begun, { id: 'one' })).status).toBe(403);
    }

    await link(browser, { id: 'one', username: 'pat' });
    expect((await browser.call('GET /api/v1/account/sso')).links).toMatchObject([{ label: 'pat' }]);
    expect((await link(colleague, { id: 'one' })).status).toBe(409);
    const signedOn = browserAfter(await signOn({ id: 'one' }));

    await link(browser, { id: 'two' });
    expect((await signedOn.request('GET /api/v1/account/sso')).status).toBe(401);
    expect(await whoIs({ id: 'two' })).toBe(email);
    await browser.call('DELETE /api/v1/account/sso');
    for (const id of ['one', 'two']) expect(await whoIs({ id, email })).toContain('not linked');
    expect(await audited(email)).toEqual([
      'member.link-sso one at ISSUER, while signed in',
      'member.link-sso two at ISSUER, while signed in',
      'member.unlink-sso one at ISSUER',
      'member.unlink-sso two at ISSUER',
    ]);
  });

  test.runIf(dialect === 'authentik')(
    'a session alone links nobody, and a new password or an admin ends a link',
    async () => {
      const email = 'careful@acme.example';
      const browser = await joinWithPassword(email);
      const { id } = (await browser.call('GET /api/v1/session')).user;
      const linkedTo = async () =>
        (await admin.call('GET /api/v1/members')).results.find((each) => each.id === id).linkedTo;
      await link(browser, { id: 'first', username: 'pat' });
      expect(await linkedTo()).toBe('pat');
      expect(JSON.stringify(await instance.analyst.call('GET /api/v1/members'))).not.toContain(
        'linkedTo',
      );
      const signedOn = browserAfter(await signOn({ id: 'first' }));
      await admin.call('DELETE /api/v1/members/:id/sso', { id });
      expect((await signedOn.request('GET /api/v1/account/sso')).status).toBe(401);
      expect(await whoIs({ id: 'first' })).toContain('not linked');
      expect((await admin.call('GET /api/v1/audit')).results).toContainEqual(
        expect.objectContaining({
          action: 'member.unlink-sso',
          target: email,
          actor: admin.email,
        }),
      );

      const again = browserAfter(
        await anonymous.request('POST /api/v1/session', { email, password: PASSWORD }),
      );
      const { setupKey } = await again.call('PUT /api/v1/account/codes');
      const { recoveryCodes } = await again.call('POST /api/v1/account/codes', {
        code: new TOTP({ secret: setupKey }).generate(),
      });
      const refused = async (proof) =>
        Object.keys((await again.request('POST /api/v1/account/sso', proof)).body.fields ?? {});
      expect(await refused({})).toEqual(['current']);
      expect(await refused({ current: 'a guess', code: recoveryCodes[0] })).toEqual(['current']);
      expect(await refused(PROOF)).toEqual(['code']);
      const begun = await again.call('POST /api/v1/account/sso', {
        ...PROOF,
        code: recoveryCodes[0],
      });
      await finish(again, begun, { id: 'second' });
      expect(await whoIs({ id: 'second' })).toBe(email);

      const token = tokenOf(await admin.call('POST /api/v1/members/:id/password-reset', { id }));
      await anonymous.call('POST /api/v1/join', { token, password: 'another long phrase' });
      expect(await whoIs({ id: 'second' })).toContain('not linked');
      expect(await linkedTo()).toBeNull();
    },
  );

  test('a link that 0.1.0 stored still signs in', async () => {
    const { email, caller } = instance.analyst;
    const stored = { issuer: provider.sso.issuer, subject: 'old', userId: caller.userId };
    await instance.services.workspace.insertInto('identities').values(stored).execute();
    expect(await whoIs({ id: 'old' })).toBe(email);
  });

  test('a refusal at the provider is quoted', async () => {
    const { url, ticket } = await anonymous.call('POST /api/v1/sso/start');
    const query = new URLSearchParams({
      state: new URL(url).searchParams.get('state'),
      error: 'access_denied',
      error_description: 'You are not assigned.\r\nTrace ID: 1',
    }).toString();
    const { body } = await anonymous.request('POST /api/v1/sso/finish', { ticket, query });
    expect(body.message).toMatch(/answered access_denied. You are not assigned.$/);
  });

  test('a client secret that the provider no longer takes is named as the cause', async () => {
    const { clientSecret } = provider.sso;
    provider.sso.clientSecret = 'rotated';
    const message = await whoIs({ id: 'old' });
    provider.sso.clientSecret = clientSecret;
    expect(message).toContain('answered invalid_client');
  });

  test.runIf(dialect === 'entra')('xms_edov verifies an address', async () => {
    const { email } = instance.viewer;
    expect(await whoIs({ id: 'vouched', email: email.toUpperCase(), verified: true })).toBe(email);
    expect(await audited(email)).toEqual([
      'member.link-sso vouched at ISSUER, by verified address',
    ]);
  });
});
