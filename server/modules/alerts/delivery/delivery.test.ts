import { createHmac } from 'node:crypto';
import {
  afterAll,
  afterEach,
  beforeAll,
  beforeEach,
  expect,
  onTestFinished,
  test,
  vi,
} from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { cofLine, watch } from '#server/modules/alerts/alerts.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { selfSigned } from '#testing/stand-ins/certificate.ts';
import { startInternet } from '#testing/stand-ins/internet.ts';
import { SMTP_LOGIN, startSmtp } from '#testing/stand-ins/smtp.ts';
import { scheduleDelivery } from './job.ts';

const certificate = selfSigned('mail.example');
let internet, smtp, instance, admin, analyst, webhook;

beforeAll(async () => {
  [internet, smtp] = [await startInternet(), await startSmtp()];
  instance = await startInstance({ outbound: { ...internet.outbound, extraCa: certificate.cert } });
  ({ admin, analyst } = instance);
  webhook = await admin.call('POST /api/v1/webhooks', {
    name: 'SIEM',
    url: `${internet.web.url}/hook/token`,
  });
});
beforeEach(async () => {
  internet.reset();
  internet.web.serve('/hook', {});
  smtp.mails.length = 0;
  await admin.call('PUT /api/v1/mail-server', smtp.settings);
});
afterEach(() => vi.useRealTimers());
afterAll(() => Promise.all([instance.stop(), internet.stop(), smtp.stop()]));

const hooks = () => internet.web.requestsTo('/hook');
const log = async (size) => (await admin.call('GET /api/v1/deliveries', { size })).results;

async function change(name, { type = 'A', data = '192.0.2.1', ...fields } = {}) {
  const project = await watch(instance, analyst, [name], fields);
  await analyst.upload(cofLine(name, type, data));
  await instance.settled();
  return project;
}

async function wait(ms) {
  const now = Date.now() + ms;
  vi.useFakeTimers({ toFake: ['Date'] });
  vi.setSystemTime(now);
  await instance.settled();
}

test('an alert reaches a webhook, signed, and the mailbox of each subscriber', async () => {
  await change('a.example');
  const [{ headers, body }, ...repeats] = hooks();
  const key = Buffer.from(webhook.secret.replace('whsec_', ''), 'base64');
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  expect(headers['webhook-signature']).toBe(
    `v1,${createHmac('sha256', key).update(signed).digest('base64')}`,
  );
  expect([JSON.parse(body).alerts, repeats]).toMatchObject([
    [{ subject: 'a.example', after: ['192.0.2.1'] }],
    [],
  ]);
  expect(smtp.mails).toMatchObject([
    { to: analyst.email, text: expect.stringContaining('After: 192[.]0[.]2[.]1') },
  ]);
  expect((await log(2)).map(({ state }) => state)).toEqual(['delivered', 'delivered']);
  for (const route of ['webhooks', 'outbound-log', 'audit']) {
    expect((await admin.request(`GET /api/v1/${route}`)).text).not.toMatch(/token|whsec/);
  }
});

test('collected text stays text in Slack', async () => {
  await admin.call('POST /api/v1/webhooks/:id', { id: webhook.id, format: 'slack' });
  await change('b.example', { type: 'TXT', data: '<!channel> https://lure.test/x' });
  await admin.call('POST /api/v1/webhooks/:id', { id: webhook.id, format: 'json' });
  expect(JSON.parse(hooks()[0].body).text).toContain('&lt;!channel&gt; hxxps://lure[.]test/x');
});

test('a restricted project reaches no webhook, even if it is restricted between attempts', async () => {
  await change('c.example', { visibility: 'analyst' });
  expect([hooks().length, smtp.mails.length]).toEqual([0, 1]);

  internet.web.serve('/hook', { status: 500 });
  const { guid } = await change('d.example');
  await analyst.call('POST /pt/v2/project', { project: guid, visibility: 'analyst' });
  await wait(61_000);
  expect(hooks()).toHaveLength(1);
  expect((await log(2)).map(({ state }) => state)).toContain('skipped');
});

test('a value marked amber leaves only as a pointer', async () => {
  await analyst.upload('value,tlp\ne.example,amber\n', { file: 'shared.csv' });
  await change('e.example');
  expect(JSON.parse(hooks()[0].body).alerts[0].title).toContain('TLP:AMBER');
  expect(hooks()[0].body + smtp.mails[0].text + smtp.mails[0].headers).not.toMatch(
    /\be(\.|\[\.\])example/,
  );
});

test('a failed delivery is tried again under the same id, given up, and can be resent', async () => {
  internet.web.serve('/hook', { status: 429, headers: { 'retry-after': '600' } });
  smtp.state.refusing = true;
  await change('f.example');
  smtp.state.refusing = false;
  expect((await log(2)).map(({ error }) => error).join()).toMatch(/451 Try later.*HTTP 429/);
  await wait(61_000);
  expect([hooks().length, smtp.mails.length]).toEqual([1, 1]);

  for (let attempt = 0; attempt < 7; attempt++) await wait(DAY_MS / 2);
  const [{ id, attempts }] = (await admin.call('GET /api/v1/deliveries', { state: 'failed' }))
    .results;
  expect(attempts).toBe(7);
  internet.web.serve('/hook', { status: 204 });
  await admin.call('POST /api/v1/deliveries/:id/retry', { id });
  await instance.settled();
  expect((await admin.call('GET /api/v1/deliveries', { state: 'failed' })).total).toBe(0);
  expect([
    hooks().length,
    new Set(hooks().map(({ headers }) => headers['webhook-id'])).size,
  ]).toEqual([8, 1]);
});

test('a daily mail gathers the day’s alerts', async () => {
  await analyst.call('PUT /api/v1/account/alert-mail', { frequency: 'daily', kinds: ['monitor'] });
  await change('g.example');
  await change('h.example');
  expect(smtp.mails).toEqual([]);
  await wait(DAY_MS);
  expect(smtp.mails).toMatchObject([
    { text: expect.stringMatching(/g\[\.\]example.*h\[\.\]example/s) },
  ]);
});

test('offline, a delivery is held and not lost', async () => {
  const { config } = instance.services;
  config.offline = true;
  await change('i.example');
  expect(await admin.call('GET /api/v1/deliveries')).toMatchObject({ offline: true, queued: 1 });
  expect(hooks()).toEqual([]);
  config.offline = false;
  await scheduleDelivery(instance.services);
  await instance.settled();
  expect(hooks()).toHaveLength(1);
});

test.each(['starttls', 'tls'])(
  'mail signs in over %s, and says why it could not',
  async (security) => {
    const secured = await startSmtp({ ...certificate, secure: security === 'tls' });
    onTestFinished(() => secured.stop());
    internet.dns.zone['mail.example'] = internet.dns.zone['other.example'] = { A: ['127.0.0.1'] };
    async function sendTest(fields) {
      const settings = { ...secured.settings, ...SMTP_LOGIN, host: 'mail.example', security };
      await admin.call('PUT /api/v1/mail-server', { ...settings, ...fields });
      return (await admin.call('POST /api/v1/mail-server/test')).error;
    }
    expect(await sendTest({ password: 'mistyped' })).toContain('Wrong password');
    expect(await sendTest({ host: 'other.example' })).toContain('altnames');
    expect(await sendTest({})).toBeNull();
    expect(secured.mails).toMatchObject([{ to: admin.email, secure: true }]);
  },
);
