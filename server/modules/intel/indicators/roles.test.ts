import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { bundle, mispEvent, stixObject, uuid } from '#server/importers/intel/intel.fixture.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { instanceForFile } from '#testing/file-instance.ts';
import { roleMigrations } from './role-tables.ts';

const instance = instanceForFile();
let tenants = 0;

const newTenant = () => instance.addUser(`a@${++tenants}.example`, 'admin', `Tenant ${tenants}`);
const HASH = 'ab'.repeat(20);
const REPORT = `= Heron

== C&C servers
* bad[.]example

== Targeted webmail services
It steals from mail[.]example when it can.

== Legitimate files
* ${HASH}
`;
const LOG = ['bad.example', 'mail.example']
  .map((name) => asks('10.0.0.1', name, new Date()))
  .join('');

async function withReport(text = REPORT) {
  const user = await newTenant();
  const { article: guid } = await user.upload(text, { file: 'heron.adoc' });
  const setRole = async (values, role) => {
    await user.call('PUT /api/v1/articles/:guid/roles', { guid, values, role });
    await instance.settled();
  };
  return { user, guid, setRole };
}

const scoreOf = async (user, query) => (await user.call('GET /pt/v2/reputation', { query })).score;
const matched = async (user) =>
  (await user.call('GET /api/v1/matches')).results.map(({ indicator }) => indicator);
const exported = async (user, guid, format) =>
  (await user.request('GET /api/v1/articles/:guid/export', { guid, format })).text;

async function rolesIn(user, guid) {
  const { results } = await user.call('GET /api/v1/articles/:guid/indicators', { guid });
  return Object.fromEntries(results.map(({ value, role }) => [value, role]));
}

test('context can be found with its heading and sentence, and counts for nothing', async () => {
  const { user, guid } = await withReport();
  await user.upload(LOG);
  await instance.settled();

  const query = 'mail.example';
  expect((await user.call('GET /api/v1/mentions', { query })).results).toMatchObject([
    {
      role: 'context',
      reason: 'victim',
      heading: 'Targeted webmail services',
      note: 'It steals from mail[.]example when it can.',
    },
  ]);
  expect((await user.call('GET /pt/v2/articles', { query })).articles).toMatchObject([
    { contextCount: 2, indicators: [{ count: 1, values: ['bad.example'] }] },
  ]);
  expect([await scoreOf(user, query), await scoreOf(user, 'bad.example')]).toEqual([0, 75]);
  expect(await matched(user)).toEqual(['bad.example']);
  expect((await user.call('GET /api/v1/alerts')).total).toBe(1);
  expect(await exported(user, guid, 'blocklist')).toBe('bad.example\n');
  expect((await user.call('GET /pt/v2/articles/indicators')).totalRecords).toBe(1);
  expect(await user.call('GET /api/v1/articles/:guid/coverage', { guid })).toMatchObject({
    total: 1,
    seen: 1,
  });
});

test('an analyst’s choice moves score, matches and counts, and outlives a corrected file', async () => {
  const { user, guid, setRole } = await withReport();
  await user.upload(LOG);
  await setRole(['BAD[.]example'], 'context');
  await setRole(['mail.example', HASH], 'indicator');

  expect(await matched(user)).toEqual(['mail.example']);
  expect(await exported(user, guid, 'blocklist')).toBe('mail.example\n');
  expect(await user.call('GET /pt/v2/articles/:guid', { guid })).toMatchObject({
    contextCount: 1,
    indicators: [{ values: ['mail.example'] }, { values: [HASH] }],
  });

  await user.upload(`${REPORT}\n== More\n* new[.]example\n`, { file: 'heron.adoc' });
  expect([await scoreOf(user, 'bad.example'), await scoreOf(user, 'new.example')]).toEqual([0, 75]);

  await user.upload('= Marten\n\n* bad[.]example\n', { file: 'marten.adoc' });
  expect(await scoreOf(user, 'bad.example')).toBe(75);
});

test('a choice outlives a newer version, binds no other tenant, and names a stray value', async () => {
  const [user, other] = [await newTenant(), await newTenant()];
  const event = (timestamp, info) => mispEvent(1, [['domain', 'bad.example']], { timestamp, info });
  const change = { guid: uuid(1), values: ['bad.example'], role: 'context' };
  await user.upload(event('1707000000', 'Draft'));
  await user.call('PUT /api/v1/articles/:guid/roles', change);
  for (const each of [user, other]) await each.upload(event('1708000000', 'Final'));

  expect(await rolesIn(user, uuid(1))).toEqual({ 'bad.example': 'context' });
  expect(await rolesIn(other, uuid(1))).toEqual({ 'bad.example': 'indicator' });
  const stray = await user.request('PUT /api/v1/articles/:guid/roles', {
    ...change,
    values: ['absent.example'],
  });
  expect([stray.status, stray.text]).toEqual([400, expect.stringContaining('absent.example')]);
});

test.each(['stix', 'misp', 'csv'])('roles survive an export as %s', async (format) => {
  const { user, guid, setRole } = await withReport();
  const received = async () => {
    const receiver = await newTenant();
    return rolesIn(receiver, (await receiver.upload(await exported(user, guid, format))).article);
  };
  const context = { 'mail.example': 'context', [HASH]: 'context' };
  expect(await received()).toEqual({ ...context, 'bad.example': 'indicator' });

  await setRole(['bad.example'], 'context');
  expect(await received()).toEqual({ ...context, 'bad.example': 'context' });
});

test('a word that a value is legitimate outweighs its place in a list, in either order', async () => {
  const lines = ['* ip[.]example\n* bad[.]example', 'ip[.]example is a legitimate service.'];
  for (const text of [lines.join('\n'), lines.toReversed().join('\n')]) {
    const { user, guid } = await withReport(`${text}\n\nRead about bad.example in our blog.`);
    expect(await rolesIn(user, guid)).toEqual({
      'ip.example': 'context',
      'bad.example': 'indicator',
    });
  }
});

test('an upgrade makes context of stored private addresses and wide blocks', async () => {
  const db = instance.services.reference;
  const values = [
    '10.1.2.3',
    '172.20.0.0/16',
    '172.32.0.1',
    'fd00::1',
    '44.0.0.0/10',
    '48.0.0.0/10',
  ];
  const { user, guid } = await withReport(`= Old IOCs\n\n${values.join('\n')}`);
  const stored = db.updateTable('indicators');
  await stored.set({ context: null }).where('value', 'in', values).execute();
  await stored.set({ value: '48.0.0.0/4', prefix: 4 }).where('value', '=', '48.0.0.0/10').execute();

  const { sql: script } = roleMigrations.find(({ name }) => name === '0301-stored-context');
  const statements = script.split(';').filter((each) => each.trim());
  for (const statement of statements) await sql.raw(statement).execute(db);
  expect(await exported(user, guid, 'blocklist')).toBe('172.32.0.1\n44.0.0.0/10\n');
});

test('an observable does not bring a revoked indicator back', async () => {
  const user = await newTenant();
  const pattern = "[domain-name:value = 'old.example']";
  const observable = { type: 'domain-name', id: `domain-name--${uuid(2)}`, value: 'old.example' };
  await user.upload(bundle(stixObject('indicator', 1, { pattern, revoked: true }), observable));
  const { results } = await user.call('GET /api/v1/mentions', { query: 'old.example' });
  expect(results).toMatchObject([{ status: 'revoked' }]);
});
