import { sql } from 'kysely';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { mispEvent, uuid, warningList } from '#server/importers/intel/intel.fixture.ts';
import { asks, connects } from '#server/modules/intel/matches/sensor.fixture.ts';
import { startInstance } from '#testing/instance.ts';

let instance;
let tenants = 0;
beforeAll(async () => void (instance = await startInstance({ threads: true })));
afterAll(() => instance.stop());

const REPORT = mispEvent(1, [
  ['domain', 'bad.example'],
  ['domain', 'worse.example'],
  ['ip-dst', '198.51.100.0/25'],
]);

async function newTeam() {
  const user = await instance.addUser(`a@${++tenants}.example`, 'admin', `Tenant ${tenants}`);
  await user.upload(REPORT);
  const matches = async (input) => (await user.call('GET /api/v1/matches', input)).results;
  return {
    user,
    matches,
    alerts: async (input) =>
      (await user.call('GET /api/v1/alerts', { kind: 'match', ...input })).results,
    async decide(state) {
      const ids = (await matches({})).map(({ id }) => id);
      await user.call('POST /api/v1/matches/state', { ids, state });
    },
    async removeSource(filter) {
      const { results } = await user.call('GET /api/v1/sources', { filter });
      await user.call('DELETE /api/v1/sources/:id', { id: results[0].id });
      await instance.settled();
    },
  };
}

/** The tables of the workspace that hold this text in any column. */
async function tablesHolding(text) {
  const { workspace } = instance.services;
  const holding = [];
  for (const { name } of await workspace.introspection.getTables()) {
    const { rows } = await sql`select * from ${sql.table(name)}`.execute(workspace);
    if (JSON.stringify(rows).includes(text)) holding.push(name);
  }
  return holding;
}

test('an alert about many machines names the first', async () => {
  const { user, alerts } = await newTeam();
  await user.upload([12, 3, 7].map((host) => asks(`10.0.0.${host}`, 'bad.example')).join(''));
  expect(await alerts()).toMatchObject([
    { title: '10.0.0.3 and 2 other machines looked up bad.example' },
  ]);
});

test.each([
  ['their source is removed', '10.1.0', (team) => team.removeSource('office')],
  [
    'their contacts expire',
    '10.2.0',
    ({ user }) => user.call('PUT /api/v1/contacts/retention', { days: 30 }),
  ],
])('when %s, machines are forgotten and a third one alerts', async (_, network, forget) => {
  const team = await newTeam();
  const log = [1, 2].map((host) => asks(`${network}.${host}`, 'bad.example')).join('');
  await team.user.upload(log, { source: 'office' });
  await team.decide('acknowledged');
  expect(await tablesHolding(network)).toEqual(['matchMachines']);

  await forget(team);
  await instance.settled();
  expect(await tablesHolding(network)).toEqual([]);
  expect(await team.alerts()).toMatchObject([
    {
      title: '2 machines looked up bad.example (details no longer kept)',
      after: [],
      link: '/lookup/bad.example',
    },
  ]);

  await team.user.call('PUT /api/v1/contacts/retention', { days: null });
  await team.user.upload(asks('10.0.0.3', 'bad.example'));
  expect(await team.matches()).toMatchObject([{ state: 'new', machines: ['10.0.0.3'] }]);
  expect(await team.alerts()).toMatchObject([
    { title: '10.0.0.3 looked up bad.example', state: 'new', before: [], after: ['10.0.0.3'] },
    { state: 'acknowledged', after: [] },
  ]);
});

test.each([
  ['new', 1],
  ['acknowledged', 1],
  ['dismissed', 0],
])('a low match that is %s and rises to high gives %i alerts', async (state, count) => {
  const team = await newTeam();
  await team.user.upload(warningList('CDNs', 'hostname', ['bad.example']), { source: 'lists' });
  await team.user.upload(asks('10.0.0.1', 'bad.example'));
  await team.decide(state);
  expect(await team.alerts()).toEqual([]);

  await team.removeSource('lists');
  expect(await team.matches()).toMatchObject([{ rank: 'high', state: count ? 'new' : state }]);
  expect(await team.alerts()).toHaveLength(count);
});

test('a match and its alerts are decided together, and an alert still leads to its match', async () => {
  const { user, alerts, matches, decide } = await newTeam();
  const states = async () => [...(await matches()), ...(await alerts())].map(({ state }) => state);
  await user.upload(asks('10.0.0.1', 'bad.example'));
  await user.upload(asks('10.0.0.2', 'bad.example'));

  await decide('dismissed');
  expect(await states()).toEqual(['dismissed', 'dismissed', 'dismissed']);
  const [latest] = await alerts();
  expect(latest).toMatchObject({
    decidedBy: user.caller.username,
    link: expect.stringMatching(/^\/intel\/matches\/\d+$/),
  });

  await decide('new');
  expect(await states()).toEqual(['new', 'new', 'dismissed']);
  await user.call('POST /api/v1/alerts/state', { ids: [latest.id], state: 'dismissed' });
  expect(await states()).toEqual(['acknowledged', 'dismissed', 'dismissed']);
});

test('an alert says who did what', async () => {
  const { user, alerts } = await newTeam();
  for (const log of [
    asks('10.0.0.1', 'c2.bad.example'),
    asks('10.0.0.2', 'a.bad.example') + asks('10.0.0.3', 'b.bad.example'),
    connects('10.0.0.4', '198.51.100.7'),
    connects('198.51.100.8', '10.0.0.5'),
  ]) {
    await user.upload(log);
  }
  expect((await alerts()).map(({ title }) => title).reverse()).toEqual([
    '10.0.0.1 looked up c2.bad.example, under bad.example',
    '10.0.0.2 and 10.0.0.3 looked up names under bad.example',
    '10.0.0.4 connected to 198.51.100.7, in 198.51.100.0/25',
    '10.0.0.5 had a connection from 198.51.100.8, in 198.51.100.0/25',
  ]);
});

test('machines past the first fifty are in every answer', async () => {
  const { user, alerts, matches } = await newTeam();
  const machines = Array.from({ length: 161 }, (_, host) => `10.0.1.${host + 1}`);
  const log = machines.map((each, index) =>
    asks(each, index < 101 ? 'bad.example' : 'worse.example'),
  );
  await user.upload(log.join('') + asks('10.0.1.1', 'worse.example'));

  const guid = uuid(1);
  expect(await user.call('GET /api/v1/articles/:guid/coverage', { guid })).toMatchObject({
    machines,
    machineCount: 161,
  });
  const ofFirst = machines.slice(0, 101);
  const filter = '10.0.1.99';
  expect(await matches({ filter })).toMatchObject([{ machines: ofFirst, machineCount: 101 }]);
  expect(await alerts({ filter })).toMatchObject([{ after: ofFirst }]);
  expect((await user.call('GET /api/v1/contacts', { query: 'bad.example' })).total).toBe(101);

  // Names are most of a row's size, so a list has them all only when an export asks.
  const named = ([row]) => row.namedMachines.map(({ address }) => address);
  expect(named(await matches({ filter }))).toEqual(ofFirst.slice(0, 50));
  expect(named(await alerts({ filter }))).toEqual(ofFirst.slice(0, 50));
  expect(named(await matches({ filter, allNames: true }))).toEqual(ofFirst);
  const listing = { guid, filter: 'bad.example', allNames: true };
  const { results } = await user.call('GET /api/v1/articles/:guid/indicators', listing);
  expect(named(results.map(({ match }) => match))).toEqual(ofFirst);
});

test('undoing the list that raised a low match withdraws its alert, until it rises again', async () => {
  const team = await newTeam();
  // The team's report is of 2024, so its indicators have faded by now.
  await team.user.upload(asks('10.0.0.1', 'bad.example', new Date().toISOString()));
  expect(await team.matches()).toMatchObject([{ rank: 'low' }]);
  const listAgain = () => team.user.upload('bad[.]example\n', { file: 'iocs.txt' });

  const { id } = await listAgain();
  expect(await team.alerts()).toMatchObject([{ state: 'new' }]);

  await team.user.call('DELETE /api/v1/imports/:id', { id });
  await instance.settled();
  expect(await team.matches()).toMatchObject([{ rank: 'low' }]);
  expect(await team.alerts()).toEqual([]);

  await listAgain();
  expect(await team.alerts()).toMatchObject([{ state: 'new', after: ['10.0.0.1'] }]);
});

test('the page of an import names the machine in the alert that it raised', async () => {
  const { user } = await newTeam();
  const { id } = await user.upload(asks('10.0.0.9', 'bad.example'));
  const { results } = await user.call('GET /api/v1/imports/:id/effects', { id });
  expect(results.find(({ what }) => what === 'alert').items).toMatchObject([
    { label: '10.0.0.9 looked up bad.example' },
  ]);
});
