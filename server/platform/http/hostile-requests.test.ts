import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { fieldsOf, hostileChanges, MISSHAPEN } from '#testing/hostile-fields.ts';
import { SECRET, startPopulated } from '#testing/populated.ts';
import { declaredRoutes } from './contract-routes.ts';

const BASE_URL = 'https://spoor.example';

let instance;
let examples;
let send;
let db;

const withMethod = (...methods) => declaredRoutes.filter(({ method }) => methods.includes(method));
const reads = withMethod('GET');
// Deletions come last, so that the others find their data. A route without input cannot be misled.
const writes = [...withMethod('POST', 'PUT'), ...withMethod('DELETE')].filter(
  ({ route }) => fieldsOf(route).length > 0,
);

beforeAll(async () => {
  ({ instance, examples, send } = await startPopulated());
  instance.services.config.baseUrl = BASE_URL;
  db = instance.services.workspace;
});
afterAll(() => instance.stop());

async function allRows() {
  const rows = [];
  for (const { name } of await db.introspection.getTables()) {
    const stored = await db.selectFrom(name).selectAll().execute();
    rows.push(...stored.map((row) => ({ table: name, row })));
  }
  return rows;
}

test('no read edits anything, or builds a link from the Host header', async () => {
  const audited = () => db.selectFrom('audit').selectAll().execute();
  const before = await audited();
  const headers = { 'x-forwarded-host': 'forged.example' };
  let links = 0;
  for (const declared of reads) {
    const { text } = await send(instance.operator, declared, { headers });
    expect.soft(text, declared.key).not.toContain(new URL(instance.url).host);
    expect.soft(text, declared.key).not.toContain('forged.example');
    if (text.includes(BASE_URL)) links++;
  }
  expect(links).toBeGreaterThan(5);
  expect(await audited()).toEqual(before);
});

test('no reply, export, log line or database holds a secret, and no reply holds its hash', async () => {
  const { admin, anonymous, operator, dataDir } = instance;
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const [email, password] = ['planted@acme.example', 'planted password'];
  const { link } = await admin.call('POST /api/v1/invitations', { email, role: 'viewer' });
  const token = new URL(link).hash.slice(1);
  const joined = await anonymous.request('POST /api/v1/join', { token, password });
  const [, session] = /=(\w+)/.exec(joined.headers.get('set-cookie'));
  await anonymous.request('POST /api/v1/session', { email, password: 'planted mistake' });
  await admin.call('POST /api/v1/live-sources/:name', { name: 'shodan', key: 'planted-key' });
  const feed = { name: 'paid', address: 'https://paid.example/list', key: 'planted-feed-key' };
  await admin.call('POST /api/v1/feeds', feed);
  await admin.request('POST /api/v1/live-sources/:name/run', feed);
  const hook = { name: 'Planted', url: 'https://chat.example/planted-hook' };
  const { secret: signingKey } = await admin.call('POST /api/v1/webhooks', hook);
  const mailLogin = { username: 'spoor', password: 'planted-mail', security: 'tls' };
  const mailServer = { ...examples['PUT /api/v1/mail-server'], ...mailLogin };
  await operator.call('PUT /api/v1/mail-server', mailServer);
  await instance.settled();

  const secrets = [admin.key, token, session, signingKey, password, 'planted mistake'];
  secrets.push('planted-key', feed.key, 'planted-hook', mailLogin.password);
  const stored = (await allRows())
    .flatMap(({ row }) => Object.entries(row))
    .filter(([column, value]) => /hash$|sealed|secret/i.test(column) && value?.length > 30)
    .map(([, value]) => value);
  expect(stored.length).toBeGreaterThan(8);
  const leaks = (text, sought) => sought.filter((secret) => text.includes(secret));

  for (const declared of reads) {
    const { text } = await send(declared.route.access === 'operator' ? operator : admin, declared);
    expect.soft(leaks(text, [...secrets, ...stored]), declared.key).toEqual([]);
  }
  expect(leaks(log.mock.calls.join(), [...secrets, ...stored])).toEqual([]);
  for (const file of readdirSync(dataDir).filter((name) => name.includes('.db'))) {
    expect.soft(leaks(readFileSync(join(dataDir, file), 'latin1'), secrets), file).toEqual([]);
  }
});

test('SQL wildcards in a filter match no more than any other letter', async () => {
  for (const declared of reads) {
    for (const [name, { type, enum: choices }] of fieldsOf(declared.route)) {
      if (type !== 'string' || choices) continue;
      const finds = async (value) => {
        const { text } = await send(instance.admin, declared, { fields: { [name]: value } });
        return text.includes(SECRET);
      };
      // A filter that finds the secret by any text does not narrow that part of the reply.
      const isWild = (await finds('c_nfi%tial')) && !(await finds('cxnfixtial'));
      expect.soft(isWild, `${name} of ${declared.key}`).toBe(false);
    }
  }
});

test('an unknown sort, order or field is refused', async () => {
  for (const declared of declaredRoutes) {
    for (const [name] of fieldsOf(declared.route)) {
      if (!['sort', 'order', 'field'].includes(name)) continue;
      const fields = { [name]: 'constructor' };
      const { status } = await send(instance.operator, declared, { fields });
      expect.soft(status, `${name} of ${declared.key}`).toBe(400);
    }
  }
});

test('privilege fields that a write does not list change nothing', async () => {
  const { stranger, viewer, analyst, admin } = instance;
  const { tenantId, userId } = stranger.caller;
  const privileges = {
    admin: true,
    operator: true,
    role: 'admin',
    roles: ['admin'],
    tenantId,
    userId,
    owner: 'usurper',
    organization: 'usurper',
    creator: 'usurper',
    createdBy: 'usurper',
  };
  const callers = { viewer, analyst, importer: analyst, admin };
  const ids = [stranger, viewer, analyst, admin].map(({ caller }) => caller.userId);
  const standing = async () => ({
    users: await db
      .selectFrom('users')
      .select(['role', 'tenantId', 'operator'])
      .where('id', 'in', ids)
      .execute(),
    usurped: (await allRows()).filter(
      ({ row }) => row.tenantId === tenantId || Object.values(row).includes('usurper'),
    ),
  });

  const before = await standing();
  let accepted = 0;
  for (const declared of writes.filter(({ method }) => method !== 'DELETE')) {
    const { access, input } = declared.route;
    if (!callers[access]) continue;
    const unlisted = Object.entries(privileges).filter(([name]) => !(name in input.shape));
    const fields = Object.fromEntries(unlisted);
    if ((await send(callers[access], declared, { fields })).status === 200) accepted++;
  }
  expect(accepted).toBeGreaterThan(40);
  expect(await standing()).toEqual(before);
});

test('quotes, wildcards, huge numbers and wrong shapes in any field never make the server fail', async () => {
  for (const declared of [...reads, ...writes]) {
    const { key, route, path } = declared;
    const misshapen = fieldsOf(route)
      .filter(([name]) => !path.includes(`:${name}`))
      .map(([name]) => [name, MISSHAPEN]);
    for (const fields of [Object.fromEntries(misshapen), ...hostileChanges(route, examples[key])]) {
      const { status } = await send(instance.operator, declared, { fields });
      expect.soft(status, `${key} with ${JSON.stringify(fields)}`).toBeLessThan(500);
    }
  }
  await instance.settled();
  const failed = db.selectFrom('jobs').select(['name', 'error']).where('error', 'is not', null);
  expect(await failed.execute()).toEqual([]);
});
