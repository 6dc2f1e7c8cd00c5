// A large list rests between sweeps, so all that bears on its entries must reach it by their keys.
import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { daysAgo, uuid } from '#server/importers/intel/intel.fixture.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { tlsxLine } from '#testing/certificate-lines.ts';
import { instanceForFile } from '#testing/file-instance.ts';
import { weightedOperation } from '#testing/property.ts';
import { openRule } from './building/candidates.ts';
import { entriesOf } from './entries.ts';
import { newTeam, SHA256 } from './lists.fixture.ts';
import { selectLists } from './lists.ts';

// To search further: REBUILD_SEED=7 REBUILD_STEPS=500 npx vitest run lists/following
const seed = Number(process.env.REBUILD_SEED ?? 1);
const numRuns = Number(process.env.REBUILD_STEPS ?? 16);

const instance = instanceForFile({ offline: true });
let team;
beforeEach(async () => void (team = await newTeam(instance)));

async function rest({ id }) {
  await instance.settled();
  await instance.services.workspace
    .updateTable('lists')
    .set({ rebuiltAt: Date.now() + DAY_MS })
    .where('guid', '=', id)
    .execute();
}

test('an old report takes all of its undated copy off the list, until it is deleted', async () => {
  const shared = ['a', 'b', 'c', 'd', 'e'].map((label) => `${label}.example`);
  const names = [...shared, 'only-in-copy.example'];
  // A new source would start a sweep, so the report's is there already.
  await team.report(['faded.example'], { date: '2015-01-01' });
  await team.analyst.upload(names.join('\n'), { file: 'indicators.txt' });
  const list = await team.create();
  expect(await team.lines(list)).toEqual(names);

  await rest(list);
  await team.report(shared, { uuid: uuid(900), date: '2015-03-01' });
  expect(await team.lines(list)).toEqual([]);
  await team.admin.call('DELETE /api/v1/articles/:guid', { guid: uuid(900) });
  expect(await team.lines(list)).toEqual(names);
});

test('a hash leaves once it proves to be that of a cleared certificate', async () => {
  const sha1 = 'cd'.repeat(20);
  await team.report([SHA256]);
  await team.classify(sha1, 'non_malicious');
  await team.analyst.upload(tlsxLine({ host: 'a.example', fingerprint_hash: { sha1 } }));
  const list = await team.create();
  expect(await team.lines(list, 'hashes')).toEqual([SHA256]);

  await rest(list);
  const hashes = { sha1, sha256: SHA256 };
  await team.analyst.upload(tlsxLine({ host: 'a.example', fingerprint_hash: hashes }));
  expect(await team.lines(list, 'hashes')).toEqual([]);
});

test('an artifact’s strict marking keeps a value off the list for as long as it stands', async () => {
  const query = 'secret.example';
  const { id } = await team.report([query], { Tag: [{ name: 'tlp:red' }] });
  const { guid: project } = await team.admin.call('PUT /pt/v2/project', { name: 'Case' });
  const { guid: artifact } = await team.admin.call('PUT /pt/v2/artifact', { project, query });
  await team.classify(query, 'malicious');
  await team.admin.call('DELETE /api/v1/imports/:id', { id });
  await instance.settled();
  const list = await team.create();
  expect(await team.lines(list)).toEqual([]);

  await rest(list);
  await team.admin.call('DELETE /pt/v2/artifact', { artifact });
  await team.look();
  expect(await team.lines(list)).toEqual([query]);
});

test.each(['203.0.113.9', '203.0.113.8/30'])(
  'a name enters by its score once %s, where it resolves, is reported',
  async (reported) => {
    await team.report(['other.example']);
    await team.classify('www.a.example', 'suspicious');
    const answer = { rrname: 'www.a.example', rrtype: 'A', rdata: '203.0.113.9' };
    await team.analyst.upload(JSON.stringify({ ...answer, time_first: 1.7e9, time_last: 1.7e9 }));
    const list = await team.create({ minScore: 70 });
    expect(await team.lines(list)).toEqual(['other.example']);

    await rest(list);
    await team.report([reported]);
    expect(await team.lines(list)).toEqual(['www.a.example', 'other.example']);
  },
);

// The values are few, so that operations often meet on one.
const value = fc.constantFrom(
  'a.example',
  'www.a.example',
  'http://a.example/',
  'b.example',
  'c.example',
  'gmail.com',
  '203.0.113.9',
  '203.0.113.8/30',
  SHA256,
);
const values = fc.uniqueArray(value, { minLength: 2, maxLength: 7 });
const choice = fc.nat(20);

async function withOne(items, index, act) {
  if (items?.length > 0) await act(items[index % items.length]);
}

const withArticle = async (index, act) =>
  withOne((await team.admin.call('GET /pt/v2/articles')).articles, index, act);

let version = 1_707_000_000;

/** Each entry: how often it is drawn, its arguments, and what the team does with them. */
const OPERATIONS = {
  report: [
    5,
    {
      values,
      event: fc.nat(2),
      age: fc.constantFrom(1, 100, 2000),
      tlp: fc.constantFrom('clear', 'amber', 'red'),
    },
    ({ values, event, age, tlp }) =>
      team.report(values, {
        uuid: uuid(910 + event),
        timestamp: String(++version),
        date: daysAgo(age),
        Tag: [{ name: `tlp:${tlp}` }],
      }),
  ],
  undatedList: [
    2,
    { values },
    ({ values }) =>
      team.analyst.upload(values.join('\n'), {
        file: `${++version}.txt`,
        format: 'indicator-list',
      }),
  ],
  classify: [
    5,
    { value, verdict: fc.constantFrom('malicious', 'non_malicious', 'unknown') },
    ({ value, verdict }) => team.classify(value, verdict),
  ],
  block: [1, {}, () => team.analyst.call('POST /api/v1/blocks', { value: 'blocked.example' })],
  unblock: [1, {}, () => team.analyst.call('DELETE /api/v1/blocks', { value: 'blocked.example' })],
  seed: [1, {}, () => team.analyst.call('POST /api/v1/inventory/seeds', { values: ['c.example'] })],
  deleteArticle: [
    1,
    { choice },
    ({ choice }) =>
      withArticle(choice, ({ guid }) => team.admin.call('DELETE /api/v1/articles/:guid', { guid })),
  ],
  undo: [
    2,
    { choice },
    async ({ choice }) =>
      withOne((await team.admin.call('GET /api/v1/imports')).results, choice, ({ id }) =>
        team.admin.call('DELETE /api/v1/imports/:id', { id }),
      ),
  ],
};

const operation = weightedOperation(OPERATIONS);

/** Dates that move by less than a day are not stored again. */
const COMPARED = ['key', 'value', 'type', 'tlp', 'validUntil', 'hold', 'holdDetail'];
const described = (entries) =>
  entries.map((entry) => COMPARED.map((name) => entry[name]).join()).sort();

/** What the rule gives when every key is judged from nothing. */
async function rebuilt(list) {
  const intel = await intelViewOf(instance.services, list);
  const { steps, judge } = await openRule(intel, list.rule, list.id);
  const entries = [];
  for await (const keys of steps()) entries.push(...(await judge(keys)).candidates);
  return entries;
}

test('after each of many operations, a resting list equals a rebuild', async () => {
  const db = instance.services.workspace;
  const created = await team.create();
  const [list] = await selectLists(db, { guid: created.id });
  const states = new Set();
  const steps = fc.sample(operation, { seed, numRuns, unbiased: true });
  for (const [index, [kind, given]] of steps.entries()) {
    await rest(created);
    const [, , perform] = OPERATIONS[kind];
    await perform(given);
    await instance.settled();

    const followed = await entriesOf(db, list.id).selectAll().execute();
    const step = `step ${index}, ${kind} ${JSON.stringify(given)}`;
    expect.soft(described(followed), step).toEqual(described(await rebuilt(list)));
    for (const { isListed, hold } of followed) {
      expect.soft(isListed === 1, step).toBe(hold === null);
      states.add(isListed ? 'listed' : 'held');
    }
  }
  // Empty lists would be equal too.
  expect([...states].sort()).toEqual(['held', 'listed']);
});
