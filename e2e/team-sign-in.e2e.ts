import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { TOTP } from 'otpauth';
import { addAccount } from './accounts.ts';
import { expect, freshTest, test } from './fixtures.ts';

const CLIENT = { client_id: 'spoor', client_secret: 'a-secret-of-this-test' };

/** A real provider on loopback. Whoever `person.current` names is taken to have logged in there. */
const signOnTest = freshTest.extend({
  async provider({}, use) {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    await use({ server, issuer: `http://127.0.0.1:${server.address().port}`, current: null });
    server.close().closeAllConnections();
  },
  otherOrigins: ({ provider }, use) => use([provider.issuer]),
  serveFlags: ({ provider }, use) =>
    use([
      '--oidc-issuer',
      provider.issuer,
      '--allow-outbound',
      '127.0.0.1',
      '--oidc-client-id',
      CLIENT.client_id,
      '--oidc-client-secret',
      CLIENT.client_secret,
    ]),
});

function serveProvider(provider, spoorUrl) {
  const oidc = new Provider(provider.issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${spoorUrl}/sign-in/return`] }],
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, accountId) => ({ accountId, claims: () => provider.current }),
  });
  const answer = oidc.callback();
  provider.server.on('request', async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return answer(request, response);
    const login = { accountId: provider.current.sub };
    const grant = new oidc.Grant({ ...login, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email profile');
    await oidc.interactionFinished(request, response, {
      login,
      consent: { grantId: await grant.save() },
    });
  });
}

signOnTest(
  'single sign-on admits the invited and the linked, and nobody unverified or unknown',
  async ({ page, server, provider }) => {
    serveProvider(provider, server.url);
    const admin = await addAccount(server, 'Acme', 'admin');
    await admin.call('POST /api/v1/invitations', { email: 'new@acme.example', role: 'analyst' });

    async function signOnAs(person) {
      provider.current = person;
      await page.context().clearCookies();
      await page.goto('/projects');
      await page.getByRole('button', { name: 'Use single sign-on' }).click();
    }

    async function linkAccount() {
      await page.getByRole('button', { name: 'Link your account' }).click();
      await page.getByLabel('Your password in Spoor').fill(admin.password);
      await page.getByRole('button', { name: 'Continue' }).click();
    }

    await signOnAs({ sub: 'one', email: admin.email, email_verified: false });
    await expect(page.getByText('did not give a verified e-mail address')).toBeVisible();
    await signOnAs({ sub: 'two', email: 'stranger@acme.example', email_verified: true });
    await expect(page.getByText('There is no account for stranger@acme.example')).toBeVisible();

    await signOnAs({ sub: 'three', email: 'New@acme.example', email_verified: true });
    await expect(page.getByRole('heading', { name: 'Projects', level: 1 })).toBeVisible();
    const account = await (await page.request.get('/pt/v2/account')).json();
    expect(account).toMatchObject({
      username: 'new@acme.example',
      ssoSuccess: true,
      ssoIntegrationId: provider.issuer,
    });
    expect(await admin.call('GET /pt/v2/account')).toMatchObject({ ssoSuccess: false });

    await signOnAs({ sub: 'four', email: 'new@acme.example', email_verified: true });
    await expect(page.getByText('is tied to someone else')).toBeVisible();

    // As with Authentik, whose addresses are never verified.
    const invitation = { email: 'linked@acme.example', role: 'viewer' };
    provider.current = { sub: 'five', email: 'pat@home.example', email_verified: false };
    await page.context().clearCookies();
    await page.goto((await admin.call('POST /api/v1/invitations', invitation)).link);
    await page.getByRole('button', { name: 'Join with single sign-on' }).click();
    await page.waitForURL(`${server.url}/`);
    await page.goto('/settings/sso');
    await expect(page.getByText('pat@home.example')).toBeVisible();
    await expect(page.getByRole('button', { name: 'Unlink' })).toBeDisabled();

    await page.context().clearCookies();
    await page.request.post('/api/v1/session', {
      data: { email: admin.email, password: admin.password },
    });
    await page.goto('/settings/sso');
    await linkAccount();
    await expect(page.getByText('is already linked to another account')).toBeVisible();
    await page.getByRole('link', { name: 'Back to settings' }).click();
    await page.context().clearCookies({ name: /^_session/ });
    provider.current = { sub: 'six', email: 'ada@home.example', email_verified: false };
    await linkAccount();
    await expect(page.getByText('ada@home.example')).toBeVisible();
    await page.getByRole('button', { name: 'Unlink' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Unlink' }).click();
    await expect(page.getByText('Not linked')).toBeVisible();
  },
);

test('a user turns one-time codes on, and signs in with a recovery code', async ({
  page,
  admin,
}) => {
  await page.goto('/settings/codes');
  await page.getByRole('button', { name: 'Set up an app' }).click();
  const secret = await page.getByText(/^[A-Z2-7]{32}$/).textContent();
  await page.getByLabel('Code from the app').fill(new TOTP({ secret }).generate());
  await page.getByRole('button', { name: 'Turn on' }).click();
  const [recoveryCode] = (await page.getByText(/^\w{5}-\w{5}-/).textContent()).split('\n');

  await page.context().clearCookies();
  await page.reload();
  await page.getByLabel('E-mail').fill(admin.email);
  await page.getByLabel('Password').fill(admin.password);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByLabel('One-time code').fill(recoveryCode);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByRole('definition').filter({ hasText: /^9$/ })).toBeVisible();
});
