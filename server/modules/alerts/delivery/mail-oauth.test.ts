import { createServer } from 'node:http';
import { connect } from 'node:net';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { cofLine, watch } from '#server/modules/alerts/alerts.fixture.ts';
import { examine } from '#server/modules/operations/doctor/doctor.ts';
import { DEFAULT_OUTBOUND } from '#server/platform/config.ts';
import { startInstance } from '#testing/instance.ts';
import { selfSigned } from '#testing/stand-ins/certificate.ts';
import { startDns } from '#testing/stand-ins/dns.ts';
import { onLoopback } from '#testing/stand-ins/loopback.ts';
import { grantToken, SMTP_CLIENT, SMTP_SCOPE, startSmtp } from '#testing/stand-ins/smtp.ts';
import { startWeb } from '#testing/stand-ins/web.ts';

const certificate = selfSigned('login.example', 'mail.example');
const tunnels = [];
let dns, login, smtp, proxy, instance, admin, settings;

// Neither name resolves, so both are reached only through the proxy, and trusted only by the extra CA.
beforeAll(async () => {
  [dns, login, smtp] = [
    await startDns(),
    await startWeb(certificate),
    await startSmtp(certificate),
  ];
  login.serve('/token', grantToken);
  login.serve('/page', { body: '<html>Sign in</html>' });
  login.serve('/moved', { status: 307, headers: { location: '/token' } });
  const server = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const port = url.endsWith(':587') ? smtp.settings.port : login.port;
    socket.pipe(connect(port, '127.0.0.1').on('error', () => undefined)).pipe(socket);
  });
  proxy = await onLoopback(server);

  const network = { proxy: `http://127.0.0.1:${proxy.port}`, extraCa: certificate.cert };
  instance = await startInstance({
    outbound: { ...DEFAULT_OUTBOUND, ...network, dnsServers: [dns.server] },
  });
  ({ admin } = instance);
  settings = {
    ...smtp.settings,
    ...SMTP_CLIENT,
    host: 'mail.example',
    port: 587,
    security: 'starttls',
    authentication: 'oauth2',
    tokenUrl: 'https://login.example/token',
    scope: SMTP_SCOPE,
  };
});
afterAll(() => Promise.all([instance, dns, login, smtp, proxy].map((each) => each.stop())));

const save = (fields) => admin.request('PUT /api/v1/mail-server', { ...settings, ...fields });
async function sendTest(fields) {
  expect((await save(fields)).status).toBe(200);
  return (await admin.call('POST /api/v1/mail-server/test')).error;
}
async function diagnosis() {
  const found = await examine(instance.services, [{ id: admin.caller.tenantId }]);
  return found.find(({ check }) => check === 'mail server');
}

test('mail signs in with a token that came through the proxy, and uses it for later mails', async () => {
  expect(await sendTest({})).toBeNull();
  expect(tunnels).toEqual(['login.example:443', 'mail.example:587']);
  expect(await diagnosis()).toMatchObject({ result: 'ok' });
  expect(smtp.mails).toMatchObject([{ to: admin.email, secure: true }]);

  await watch(instance, instance.analyst, ['a.example']);
  await admin.upload(cofLine('a.example', 'A', '192.0.2.1'));
  await instance.settled();
  expect(smtp.mails.map(({ to }) => to)).toEqual([admin.email, instance.analyst.email]);
  expect(login.requests).toHaveLength(1);
});

test('each failure names its cause, and no secret is shown or logged', async () => {
  expect(await sendTest({ tokenUrl: 'https://other.example/token' })).toMatch(/certificate/i);
  expect(await sendTest({ tokenUrl: 'https://login.example/page' })).toContain('not as a token');
  expect(await sendTest({ tokenUrl: 'https://login.example/moved' })).toContain('HTTP 307');
  expect(await sendTest({ scope: 'mail' })).toContain('invalid_scope');
  expect(await sendTest({ username: 'other@acme.example' })).toContain('5.7.3');
  expect(await sendTest({ clientSecret: 'marker~ex pired' })).toContain('AADSTS7000215');
  const shown = [await diagnosis()];
  expect(shown).toMatchObject([
    { result: 'failed', detail: expect.stringContaining('invalid_client') },
  ]);

  for (const path of ['mail-server', 'deliveries', 'outbound-log', 'audit']) {
    shown.push(await admin.call(`GET /api/v1/${path}`));
  }
  expect(JSON.stringify(shown)).not.toContain('marker');
});

test('a saved secret goes nowhere else, and none goes unencrypted', async () => {
  await save({});
  const refused = async (fields) =>
    Object.keys((await save({ clientSecret: undefined, ...fields })).body.fields ?? {});
  expect(await refused({ tokenUrl: 'https://other.example/token' })).toEqual(['clientSecret']);
  expect(await refused({ host: 'other.example' })).toEqual(['clientSecret']);
  expect(await refused({ authentication: 'password', username: 'spoor' })).toEqual(['password']);
  expect(await refused({ tokenUrl: 'http://login.example/token' })).toEqual(['tokenUrl']);
  expect(await refused({ security: 'none' })).toEqual(['security']);
  expect(await sendTest({ clientSecret: undefined })).toBeNull();
});
