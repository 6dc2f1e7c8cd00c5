import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { eveReply } from '#testing/dns-lines.ts';
import { basic, clientOf, startInstance } from '#testing/instance.ts';

const PASSWORD = 'a long enough password';
let instance, admin, anonymous;

beforeAll(async () => {
  instance = await startInstance();
  ({ admin, anonymous } = instance);
});
afterAll(() => instance.stop());

const tokenOf = ({ link }) => new URL(link).hash.slice(1);
const idOf = (user) => user.caller.userId;
const check = async (link) =>
  (await anonymous.request('POST /api/v1/join/check', { token: tokenOf(link) })).status;

function sessionFrom({ headers }) {
  return clientOf(instance.url, {
    cookie: headers.get('set-cookie').split(';')[0],
    origin: instance.url,
  });
}

describe('a link', () => {
  test('admits one person, once, with the role that the admin chose', async () => {
    const link = await admin.call('POST /api/v1/invitations', {
      email: 'New@Acme.example',
      role: 'viewer',
    });
    const input = {
      token: tokenOf(link),
      password: PASSWORD,
      name: 'Ada Byron',
      role: 'admin',
      operator: true,
    };
    const joined = await anonymous.request('POST /api/v1/join', input);
    expect(joined.body.user).toMatchObject({
      email: 'new@acme.example',
      role: 'viewer',
      operator: false,
    });
    expect((await anonymous.request('POST /api/v1/join', input)).status).toBe(404);

    const session = sessionFrom(joined);
    expect(await session.call('GET /pt/v2/account')).toMatchObject({
      firstName: 'Ada',
      lastName: 'Byron',
      admin: false,
    });
    const wrong = await session.request('POST /api/v1/account/password', {
      current: 'wrong',
      password: PASSWORD,
    });
    expect(wrong).toMatchObject({ status: 400, body: { fields: { current: expect.any(String) } } });

    const reset = await admin.call('POST /api/v1/members/:id/password-reset', {
      id: joined.body.user.id,
    });
    await anonymous.call('POST /api/v1/join', {
      token: tokenOf(reset),
      password: 'another password',
    });
    expect((await session.request('GET /pt/v2/account')).status).toBe(401);
    await anonymous.call('POST /api/v1/session', {
      email: 'new@acme.example',
      password: 'another password',
    });
    const { text } = await admin.request('GET /api/v1/audit', { size: 100 });
    expect(text).toContain('member.set-password');
    expect(text).not.toMatch(new RegExp(`${tokenOf(link)}|${tokenOf(reset)}|scrypt`));
  });

  test('stops working when it is replaced, or its maker stops being an admin', async () => {
    const leaver = await instance.addUser('leaver@acme.example', 'admin');
    const invite = () =>
      leaver.call('POST /api/v1/invitations', { email: 'friend@x.example', role: 'admin' });
    const [first, second] = [await invite(), await invite()];
    expect([await check(first), await check(second)]).toEqual([404, 200]);
    await admin.call('POST /api/v1/members/:id', { id: idOf(leaver), role: 'analyst' });
    expect(await check(second)).toBe(404);
    expect((await leaver.request('GET /api/v1/audit')).status).toBe(403);
  });
});

describe('a member', () => {
  test('who is deactivated is refused until reactivated', async () => {
    const { viewer } = instance;
    await admin.call('POST /api/v1/members/:id', { id: idOf(viewer), active: false });
    expect((await viewer.request('GET /pt/v2/account')).status).toBe(401);
    expect((await admin.call('GET /pt/v2/account/organization')).inactiveMembers).toEqual([
      viewer.email,
    ]);
    const back = await admin.call('POST /api/v1/members/:id', {
      id: idOf(viewer),
      active: true,
      operator: true,
    });
    expect(back.operator).toBe(false);
    expect((await viewer.call('GET /pt/v2/account')).roles).toEqual(['viewer']);
  });

  test('who is demoted is refused at the very next request', async () => {
    const member = await instance.addUser('demoted@acme.example', 'analyst');
    const edit = () =>
      member.request('POST /pt/v2/actions/tags', { query: 'a.example', tags: ['x'] });
    expect((await edit()).status).toBe(200);
    await admin.call('POST /api/v1/members/:id', { id: idOf(member), role: 'viewer' });
    expect((await edit()).status).toBe(403);
  });

  test.each([{ role: 'viewer' }, { active: false }])(
    'who is the last admin refuses %o',
    async (change) => {
      const { stranger } = instance;
      const { status, body } = await stranger.request('POST /api/v1/members/:id', {
        id: idOf(stranger),
        ...change,
      });
      expect([status, body.message]).toEqual([409, expect.stringContaining('is the last admin')]);
    },
  );

  test('who is the operator is out of an admin’s reach', async () => {
    const id = idOf(instance.operator);
    expect((await admin.request('POST /api/v1/members/:id', { id, role: 'viewer' })).status).toBe(
      403,
    );
    expect((await admin.request('POST /api/v1/members/:id/password-reset', { id })).status).toBe(
      403,
    );
  });
});

test('an API key is shown once, notes its use, and only its owner revokes it', async () => {
  const { analyst } = instance;
  const { id, key } = await analyst.call('POST /api/v1/account/keys', { name: 'Script' });
  const script = clientOf(instance.url, { authorization: basic(analyst.email, key) });
  const listed = await script.request('GET /api/v1/account/keys');
  expect(listed.body.results[0]).toMatchObject({ name: 'Script', lastUsedAt: expect.any(String) });
  expect(listed.text).not.toContain(key);

  for (const path of ['account/keys', 'sensor-keys']) {
    expect((await admin.request(`DELETE /api/v1/${path}/:id`, { id })).status).toBe(404);
  }
  await analyst.call('DELETE /api/v1/account/keys/:id', { id });
  expect((await script.request('GET /pt/v2/account')).status).toBe(401);
});

test('a sensor key imports into its source, and reads nothing', async () => {
  const { id, key } = await admin.call('POST /api/v1/sensor-keys', {
    name: 'Edge',
    source: 'edge',
  });
  const sensor = clientOf(instance.url, { authorization: basic('sensor', key) });
  const line = eveReply('2024-03-01T10:00:00Z', ['seen.example', 'A', '192.0.2.1']);
  expect(await sensor.upload(line)).toMatchObject({ source: 'edge', state: 'done' });
  expect((await sensor.request('GET /pt/v2/account')).status).toBe(403);
  expect(
    (await admin.call('GET /pt/v2/account/sources', { source: 'edge' })).sources,
  ).toMatchObject([{ source: 'edge', active: true }]);
  await admin.call('DELETE /api/v1/sensor-keys/:id', { id });
  expect((await sensor.request('POST /api/v1/imports', {}, { file: line })).status).toBe(401);
});

test('the operator creates a tenant together with its invitation, or not at all', async () => {
  const { operator } = instance;
  const refused = await operator.request('POST /api/v1/tenants', {
    name: 'Third',
    email: admin.email,
  });
  expect(refused.status).toBe(409);
  const link = await operator.call('POST /api/v1/tenants', {
    name: 'Third',
    email: 'boss@third.example',
  });
  expect(await anonymous.call('POST /api/v1/join/check', { token: tokenOf(link) })).toEqual({
    purpose: 'invitation',
    email: 'boss@third.example',
    organization: 'Third',
  });
  expect(
    (await operator.request('POST /api/v1/tenants/:id', { id: link.id, name: 'ACME' })).status,
  ).toBe(409);
});
