import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DAY_MS, HOUR_MS } from '#contract/time.ts';
import {
  bundle,
  daysAgo,
  mispEvent,
  relationship,
  stixObject,
  uuid,
  warningList,
} from '#server/importers/intel/intel.fixture.ts';
import { storeArticle } from '#server/modules/intel/articles/write-articles.ts';
import { changedKeys, lastIndicatorChange } from '#server/modules/intel/indicators/changes.ts';
import { placeValue, textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { storeIndicators } from '#server/modules/intel/indicators/write-indicators.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { underFeedLock } from '#server/store/ingest/feed-lock.ts';
import { instanceForFile } from '#testing/file-instance.ts';
import { hoursAgo, newTeam } from './lists.fixture.ts';

const instance = instanceForFile();
let team;
beforeEach(async () => void (team = await newTeam(instance)));
afterEach(() => vi.useRealTimers());

const rowOf = ({ id }) =>
  instance.services.workspace
    .selectFrom('lists')
    .selectAll()
    .where('guid', '=', id)
    .executeTakeFirst();

async function setRow({ id }, fields) {
  await instance.settled();
  await instance.services.workspace
    .updateTable('lists')
    .set(fields)
    .where('guid', '=', id)
    .execute();
}

test('the default list follows imports, verdicts and undo, and its history says why', async () => {
  await team.report(['a.example'], { info: 'First' });
  await team.report(['old.example'], { date: '2020-01-01' });
  const list = await team.create();
  const built = await team.read('GET /api/v1/lists/:id', list);
  expect(built).toMatchObject({ state: 'ready', listed: 1, maxTlp: 'amber' });

  const second = await team.report(['b.example'], { info: 'Second' });
  await instance.settled();
  await team.classify('c.example', 'malicious');
  await team.classify('doubtful.example', 'suspicious');
  expect(await team.lines(list)).toEqual(['a.example', 'b.example', 'c.example']);

  await team.classify('a.example', 'non_malicious');
  await instance.settled();
  await team.admin.call('DELETE /api/v1/imports/:id', { id: second.id });
  expect(await team.lines(list)).toEqual(['c.example']);
  expect(await team.history(list)).toEqual([
    'a.example entered: Named in “First”',
    'b.example entered: Named in “Second”',
    `c.example entered: Classified as malicious by ${team.analyst.email}`,
    `a.example left: Cleared by ${team.analyst.email}`,
    'b.example left: No longer reported, classified or blocked',
  ]);
});

test('the history’s total is right after a removal, a filter and pruning', async () => {
  await team.classify('a.example', 'malicious');
  await team.classify('b.example', 'malicious');
  const list = await team.create();
  async function counts(input) {
    const { total, results } = await team.read('GET /api/v1/lists/:id/history', list, input);
    return [total, results.length];
  }
  expect(await counts()).toEqual([2, 2]);

  await team.classify('a.example', 'non_malicious');
  expect(await counts()).toEqual([3, 3]);
  expect(await counts({ event: 'left' })).toEqual([1, 1]);
  expect(await counts({ filter: 'a.ex' })).toEqual([2, 2]);

  await team.pass(91 * DAY_MS);
  expect(await counts()).toEqual([2, 2]);
});

test('a rule narrows by article, project, tag, type and score', async () => {
  await team.report(['a.example', '203.0.113.1'], { uuid: uuid(900), Tag: [{ name: 'phishing' }] });
  await team.report(['b.example', 'c.example']);
  await team.report(['fading.example'], { date: daysAgo(330) });

  const { guid: project } = await team.admin.call('PUT /pt/v2/project', {
    name: 'Case',
    visibility: 'private',
  });
  for (const query of ['b.example', 'victim.example']) {
    await team.admin.call('PUT /pt/v2/artifact', { project, query });
  }
  const linesOf = async (rule) => team.lines(await team.create(rule));

  expect(await linesOf({ articles: [uuid(900)] })).toEqual(['a.example']);
  expect(await linesOf({ types: ['ip'] })).toEqual([]);
  expect(await linesOf({ minScore: 75 })).toEqual(['a.example', 'b.example', 'c.example']);
  const tagged = await team.create({ tags: ['phishing'] });
  await team.analyst.call('POST /pt/v2/actions/tags', { query: 'c.example', tags: ['phishing'] });
  await team.look();
  expect(await team.lines(tagged)).toEqual(['a.example', 'c.example']);

  const list = await team.create({ projects: [project] });
  expect(await team.lines(list)).toEqual(['b.example']);
  await team.admin.call('POST /pt/v2/project', { project, visibility: 'analyst' });
  await team.look();
  expect(await team.lines(list)).toEqual([]);
  await expect(team.create({ projects: [project] })).rejects.toThrow('personal project');
});

test('over its size, a list keeps the highest and freshest, and counts the rest', async () => {
  await team.report(['older.example'], { date: daysAgo(20) });
  await team.report(['newer.example']);
  await team.classify('sure.example', 'malicious');
  const list = await team.create({ maxSize: 2 });
  expect(await team.read('GET /api/v1/lists/:id', list)).toMatchObject({ listed: 2, leftOut: 1 });
  expect(await team.lines(list)).toEqual(['newer.example', 'sure.example']);
  await team.classify('sure.example', 'non_malicious');
  expect(await team.lines(list)).toEqual(['newer.example', 'older.example']);
});

test('a block ends at its expiry, and an indicator when it has faded', async () => {
  await team.report(['203.0.113.1'], { date: daysAgo(58) });
  const list = await team.create();
  const block = { value: 'blocked[.]example', expiresAt: hoursAgo(-2) };
  const { lists } = await team.analyst.call('POST /api/v1/blocks', block);
  expect(lists).toMatchObject([{ id: list.id, entry: { state: 'listed' } }]);
  const beneath = await team.analyst.call('GET /api/v1/blocks', { value: 'www.blocked.example' });
  expect(beneath.lists[0].entry.value).toBe('blocked.example');

  await team.pass(3 * HOUR_MS);
  expect((await team.history(list)).at(-1)).toBe('blocked.example left: Its block expired');
  expect(await team.lines(list, 'addresses')).toHaveLength(1);
  await team.pass(3 * DAY_MS);
  expect(await team.lines(list, 'addresses')).toEqual([]);
});

test('a rule draws on a source or a profile, and follows what they gain', async () => {
  const actor = stixObject('intrusion-set', 1, { name: 'Paper Heron' });
  function attributed(number, name) {
    const indicator = stixObject('indicator', number, {
      pattern: `[domain-name:value = '${name}']`,
      valid_from: hoursAgo(5),
    });
    return bundle(actor, indicator, relationship(number, indicator, 'indicates', actor));
  }
  await team.report(['misp.example']);
  await team.analyst.upload(attributed(2, 'heron.example'));
  await team.classify('own.example', 'malicious');
  await instance.settled();

  const { results: sources } = await team.admin.call('GET /api/v1/sources');
  const bySource = await team.create({ sources: [sources.find(({ name }) => name === 'misp').id] });
  const byProfile = await team.create({ profiles: ['paper-heron'] });
  expect(byProfile.origins).toMatchObject([{ kind: 'profiles', name: 'Paper Heron' }]);

  await team.report(['later.example']);
  const { id } = await team.analyst.upload(attributed(3, 'second.example'));
  expect(await team.lines(bySource)).toEqual(['later.example', 'misp.example']);
  expect(await team.lines(byProfile)).toEqual(['heron.example', 'second.example']);
  await team.admin.call('DELETE /api/v1/imports/:id', { id });
  expect(await team.lines(byProfile)).toEqual(['heron.example']);

  const stranger = await newTeam(instance);
  await expect(stranger.create({ sources: bySource.sources })).rejects.toThrow('not among');
  await expect(stranger.create({ profiles: ['paper-heron'] })).rejects.toThrow('not among');
});

test('a new version, a role, another source’s copy and a marking need no sweep of the whole list', async () => {
  const guid = uuid(901);
  await team.analyst.upload(mispEvent(900, [['domain', 'kept.example']], { date: daysAgo(1) }), {
    source: 'partner',
  });
  await team.report(['a.example', 'b.example', 'c.example'], { uuid: guid });
  const list = await team.create();
  // It rests as a large list does.
  const rebuiltAt = Date.now() + HOUR_MS;
  await setRow(list, { rebuiltAt });

  const names = ['b.example', 'c.example', 'd.example'];
  await team.report(names, { uuid: guid, timestamp: '1707000001' });
  expect(await team.lines(list)).toEqual([...names, 'kept.example']);
  await team.analyst.call('PUT /api/v1/articles/:guid/roles', {
    guid,
    values: ['b.example'],
    role: 'context',
  });
  expect(await team.lines(list)).toEqual(['c.example', 'd.example', 'kept.example']);

  // Another source's newer copy of the article stands for both.
  const attributes = [['domain', 'e.example']];
  const copy = mispEvent(901, attributes, { date: daysAgo(1), timestamp: '1707000002' });
  await team.analyst.upload(copy, { source: 'partner' });
  expect(await team.lines(list)).toEqual(['e.example', 'kept.example']);
  await team.report(['e.example'], {
    uuid: guid,
    timestamp: '1707000003',
    Tag: [{ name: 'tlp:red' }],
  });
  expect(await team.lines(list)).toEqual(['kept.example']);
  expect((await rowOf(list)).rebuiltAt).toBe(rebuiltAt);
});

test('nor does a score that moves with the verdict on a parent domain', async () => {
  await team.report(['www.parent.example'], { date: daysAgo(330) });
  const list = await team.create({ minScore: 50 });
  await setRow(list, { rebuiltAt: Date.now() + HOUR_MS });
  expect(await team.lines(list)).toEqual([]);
  await team.classify('parent.example', 'malicious');
  expect(await team.lines(list)).toEqual(['parent.example', 'www.parent.example']);
  await team.classify('parent.example', 'unknown');
  expect(await team.lines(list)).toEqual([]);
});

test('keys that a feed only lists again are judged last, and by no other tenant', async () => {
  const [guid, list] = [uuid(902), await team.create()];
  await team.report(['a.example', 'gone.example'], { uuid: guid });
  await instance.settled();
  const intel = await intelViewOf(instance.services, await rowOf(list));
  const { source } = await intel.db
    .selectFrom('articles')
    .selectAll()
    .where('guid', '=', guid)
    .executeTakeFirst();
  const after = await lastIndicatorChange(intel.db);

  await intel.db.transaction().execute(async (db) => {
    const article = { guid, version: 2e12, kind: 'report', title: 'Feed', published: null };
    await storeArticle(db, source, article);
    const records = ['a.example', 'new.example'].map((value) => ({
      type: 'domain',
      value,
      article,
    }));
    await storeIndicators(db, source, records);

    const changed = async (view) => (await changedKeys({ ...view, db }, after, 9)).map(textOfKey);
    expect(await changed(intel)).toEqual(['gone.example', 'new.example', 'a.example']);
    expect(await changed({ ...intel, sourceIds: [] })).not.toContain('new.example');
  });
});

test('while a feed is half stored, only what an analyst clears leaves a list', async () => {
  const guid = uuid(903);
  await team.report(['a.example', 'b.example', 'c.example'], { uuid: guid });
  const list = await team.create();
  await instance.settled();

  const { reference, config } = instance.services;
  for await (const _ of underFeedLock(config.dataDir, [{ isLast: false }])) {
    await reference.deleteFrom('articles').where('guid', '=', guid).execute();
    await team.classify('a.example', 'non_malicious');
    expect(await team.lines(list)).toEqual(['b.example', 'c.example']);
  }
  await team.report(['b.example'], { uuid: guid });
  expect(await team.lines(list)).toEqual(['b.example']);
  expect((await team.history(list)).filter((line) => line.startsWith('b.'))).toHaveLength(1);
});

test('a sweep goes on from where it stopped, and a warning list starts one', async () => {
  await team.report(['a.example', 'z.example']);
  const list = await team.create();
  await instance.settled();
  const { id } = await rowOf(list);
  await instance.services.workspace.deleteFrom('listEntries').where('listId', '=', id).execute();
  await setRow(list, { sweptTo: placeValue('m.example').key, rebuiltAt: Date.now() + HOUR_MS });
  await team.look();
  expect(await team.lines(list)).toEqual(['z.example']);

  await team.analyst.upload(warningList('Partners', 'hostname', ['z.example']));
  expect(await team.lines(list)).toEqual(['a.example']);
});
