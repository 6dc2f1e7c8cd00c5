import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { DAY_MS, toIsoTime } from '#contract/time.ts';
import { CVES, NEW, OLD } from '#server/modules/attack-surface/flaws.fixture.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { importInto } from '#server/modules/live/feeds/import-into.ts';
import { expiredJournal } from '#server/store/undo/expiry.ts';
import { filesKeptAfter, keepFile } from '#server/store/undo/kept-files.ts';
import { tlsxLine } from '#testing/certificate-lines.ts';
import { cofSpan, eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';
import { mispEvent } from '#testing/misp-event.ts';
import { storedData } from '#testing/rebuild/stored-data.ts';
import { scanOf } from '#testing/surface.ts';
import { dropSources } from './source-jobs.ts';
import { expireJournal, finishUndoing } from './undo.ts';

let instance;
let tenants = 0;
beforeAll(async () => (instance = await startInstance({ offline: true })));
afterAll(() => instance.stop());

const newUser = () => instance.addUser(`admin@t${++tenants}.example`, 'admin', `T${tenants}`);
const undo = (user, { id }, input = {}) =>
  user.call('DELETE /api/v1/imports/:id', { id, ...input });
const timeOf = (hours) => toIsoTime(Date.UTC(2024, 1, 27) + hours * 3_600_000);
const reply = (hours, name = 'a.example') => eveReply(timeOf(hours), [name, 'A', '192.0.2.1']);
const resolutions = async (user, query = 'a.example') =>
  (await user.call('GET /pt/v2/dns/passive', { query })).results;
const alertsOf = async (user) => (await user.call('GET /api/v1/alerts')).results;

async function undoDays(user, start, end) {
  const [{ id }] = (await user.call('GET /api/v1/sources', { filter: 'suricata' })).results;
  return user.call('DELETE /api/v1/sources/:id/days', { id, start, end });
}

async function expectSameAs(user, files) {
  const twin = await newUser();
  for (const file of files) await twin.upload(file);
  expect(await storedData(instance, user)).toEqual(await storedData(instance, twin));
}

const name = fc.constantFrom('a.example', 'b.example', 'c.example');
const hour = fc.nat(24 * 6);
const lines = (line) => fc.array(line, { minLength: 1, maxLength: 6 }).map((all) => all.join(''));
const presented = (host, hours) =>
  tlsxLine({ timestamp: timeOf(hours), host, fingerprint_hash: { sha1: 'a'.repeat(40) } });

/** Files other than logs come from few choices, so that they often repeat or begin alike. */
const file = fc.oneof(
  { weight: 3, arbitrary: lines(fc.tuple(hour, name).map((each) => reply(...each))) },
  lines(fc.tuple(name, fc.constantFrom(1, 90)).map((each) => presented(...each))),
  lines(
    fc
      .tuple(hour, fc.nat(9))
      .map(([last, n]) => cofSpan('a.example', '192.0.2.1', timeOf(0), timeOf(last), n + 1)),
  ),
  fc
    .tuple(fc.nat(2), fc.constantFrom(OLD, NEW))
    .map(([day, ports]) => scanOf(day, { 'a.example': ports })),
  fc.tuple(fc.nat(2), fc.uniqueArray(name, { minLength: 1 })).map((each) => mispEvent(...each)),
  fc.constant(CVES),
);

test.each([1, 2])('the store is as if undone imports had never happened, seed %i', async (seed) => {
  const user = await newUser();
  const files = fc.sample(file, { seed, numRuns: 24, unbiased: true });
  const choices = fc.sample(fc.nat(99), { seed, numRuns: 24, unbiased: true });
  const standing = [];

  for (const [step, content] of files.entries()) {
    standing.push({ content, ...(await user.upload(content, { restore: true })) });
    if (step < 8 || step % 2 === 0) continue;
    const [undone] = standing.splice(choices[step] % standing.length, 1);
    expect(await undo(user, undone)).toMatchObject({ state: 'undone', undoable: false });
  }
  await expectSameAs(
    user,
    standing.map(({ content }) => content),
  );

  for (const each of standing) await undo(user, each);
  expect(await storedData(instance, user)).toEqual({});
});

test('days are undone exactly, and the imports around them can still be', async () => {
  const user = await newUser();
  const [early, late] = [
    [1, 30, 31, 50, 100],
    [2, 40, 80],
  ].map((hours) => hours.map((each) => reply(each)));
  const first = await user.upload(early.join(''));
  await user.upload(late.join(''));

  expect(await undoDays(user, '2024-02-28', '2024-02-29')).toMatchObject({
    state: 'undone',
    warnings: [],
  });
  await expectSameAs(user, [early[0] + early[4], late[0] + late[2]]);
  const again = await user.upload(early.join(''));
  expect(again).toMatchObject({ added: 0, merged: 0 });
  await undo(user, first);
  await expectSameAs(user, [early[0] + early[4], late[0] + late[2]]);
  await undo(user, again);
  await expectSameAs(user, [late[0] + late[2]]);
});

test('past its time an import is refused, and its days go with an estimate that is said', async () => {
  const user = await newUser();
  const { id } = await user.upload([1, 2, 30, 31].map((hours) => reply(hours)).join(''));
  const [{ id: source }] = (await user.call('GET /api/v1/sources')).results;
  const { services } = instance;
  expect(await expiredJournal(services, source, 0)).toBeNull();

  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 31 * DAY_MS);
  expect(await expiredJournal(services, source)).toBeNull();
  await expireJournal(services, source, 0).finally(() => clock.mockRestore());
  expect((await user.request('DELETE /api/v1/imports/:id', { id })).text).toMatch(
    /no longer be undone/,
  );

  const later = await user.upload(reply(3));
  expect((await undoDays(user, '2024-02-28')).warnings).toEqual([
    expect.stringMatching(/estimates/),
  ]);
  await undo(user, later);
  expect((await storedData(instance, user)).suricata.sightings).toEqual([
    expect.stringContaining('["count",2],["days",67108864]'),
  ]);
});

test('a busy key’s totals and the keywords forget an undone import', async () => {
  const user = await newUser();
  const many = (from, hours) =>
    Array.from({ length: 1200 }, (_, n) =>
      eveReply(timeOf(hours), [`h${from + n}.busy.example`, 'A', '192.0.2.77']),
    ).join('');
  await user.upload(many(0, 1));
  async function totals() {
    const input = { query: '192.0.2.77', size: 1, page: 0 };
    const { totalRecords, firstSeen, lastSeen } = await user.call('GET /pt/v2/dns/passive', input);
    return { totalRecords, firstSeen, lastSeen };
  }
  const before = await totals();
  const second = await user.upload(many(600, 50));
  expect((await totals()).totalRecords).toBe(1800);

  await undo(user, second);
  expect(await totals()).toEqual(before);
  expect((await instance.services.sightings.findTerms('name', 'h1799.busy')).keys).toEqual([]);
});

test('a log that is posted again leaves undone lines out, unless a person asks for them', async () => {
  const user = await newUser();
  await undo(user, await user.upload(reply(1)));
  const grown = reply(1) + reply(2, 'b.example');
  expect(await user.upload(grown)).toMatchObject({
    undone: 1,
    added: 1,
    warnings: [expect.stringMatching(/--restore/)],
  });
  expect(await resolutions(user)).toEqual([]);

  const restored = await user.upload(grown, { restore: true });
  await expectSameAs(user, [grown]);
  await undo(user, restored);
  await expectSameAs(user, [reply(2, 'b.example')]);
});

test('a log whose backfilled contacts were undone is not called all known', async () => {
  const user = await newUser();
  const log = JSON.stringify({
    ...JSON.parse(reply(1)),
    src_ip: '10.0.0.1',
    src_port: 53,
    dest_ip: '10.0.0.7',
  });
  await user.upload(log, { contacts: false });
  await undo(user, await user.upload(log));
  expect(await user.upload(log)).toMatchObject({
    undone: 1,
    warnings: [expect.stringMatching(/--restore/)],
  });
});

test('an undone or deleted article returns by a person’s import, not by a feed', async () => {
  const user = await newUser();
  const event = mispEvent(1, ['evil.example']);
  const source = { tenantId: user.caller.tenantId, name: 'misp' };
  const feed = (content) =>
    importInto(
      instance.services,
      source,
      { name: 'e', bytes: Buffer.from(content), edition: { series: 'f', time: 1 } },
      {},
    );
  const articles = async () => (await user.call('GET /pt/v2/articles')).articles ?? [];

  await undo(user, await user.upload(event, { source: 'misp' }));
  await feed(event);
  expect(await articles()).toEqual([]);

  const { article: guid } = await user.upload(event, { source: 'misp' });
  expect(await articles()).toHaveLength(1);
  await user.call('DELETE /api/v1/articles/:guid', { guid });
  await feed(mispEvent(2, ['evil.example']));
  expect(await articles()).toEqual([]);

  await user.upload(event, { source: 'misp' });
  await expectSameAs(user, [event]);
});

test('a batch goes together with its matches and open alerts; decisions stay', async () => {
  const user = await newUser();
  await user.upload(asks('10.0.0.5', 'evil.example') + asks('10.0.0.5', 'worse.example'));
  const event = await user.upload(mispEvent(1, ['evil.example', 'worse.example']), { batch: 'b' });
  await user.upload(CVES, { batch: 'b' });
  const [decided] = (await user.call('GET /api/v1/matches')).results;
  expect(await alertsOf(user)).toHaveLength(2);
  await user.call('POST /api/v1/matches/state', { ids: [decided.id], state: 'dismissed' });

  await undo(user, event, { batch: true });
  expect(Object.keys(await storedData(instance, user))).toEqual(['suricata']);
  expect((await user.call('GET /api/v1/matches')).results).toEqual([]);
  expect((await alertsOf(user)).filter(({ state }) => state === 'new')).toEqual([]);

  await user.upload(mispEvent(1, ['evil.example', 'worse.example']));
  expect((await user.call('GET /api/v1/matches', { state: 'dismissed' })).total).toBe(1);
});

test('findings get their state and dates back, and an undo raises no alert', async () => {
  const user = await newUser();
  const host = 'www.example.com';
  await user.call('POST /api/v1/inventory/seeds', { values: ['example.com'] });
  await user.upload(CVES);
  const { workspace } = instance.services;
  const findings = () =>
    workspace
      .selectFrom('findings')
      .selectAll()
      .where('tenantId', '=', user.caller.tenantId)
      .execute();

  const history = [];
  for (const [day, ports] of [OLD, NEW, OLD].entries()) {
    const before = [await findings(), await alertsOf(user)];
    history.push({ before, scan: await user.upload(scanOf(day, { [host]: ports })) });
    await instance.settled();
  }
  expect(await alertsOf(user)).toHaveLength(2);

  for (const { before, scan } of history.reverse()) {
    await undo(user, scan);
    await instance.settled();
    expect([await findings(), await alertsOf(user)]).toEqual(before);
  }
});

test('a monitor’s alert is withdrawn, and comes again if the change really does', async () => {
  const user = await newUser();
  await user.upload(reply(1));
  const project = (await user.call('PUT /pt/v2/project', { name: 'Watch' })).guid;
  await user.call('PUT /pt/v2/artifact', { project, query: 'a.example' });
  const { artifacts } = await user.call('GET /pt/v2/artifact', { project });
  await user.call('POST /pt/v2/artifact', { artifact: artifacts[0].guid, monitor: true });
  await instance.settled();

  const moved = (hours) => eveReply(timeOf(hours), ['a.example', 'A', '192.0.2.9']);
  const mistake = await user.upload(moved(50));
  expect(await alertsOf(user)).toHaveLength(1);
  await undo(user, mistake);
  expect(await alertsOf(user)).toEqual([]);
  await user.upload(moved(60));
  expect(await alertsOf(user)).toHaveLength(1);
});

test('an undo that is cut off after any step ends right when it is taken up again', async () => {
  const user = await newUser();
  const { services } = instance;
  const kept = [reply(1) + reply(30), mispEvent(1, ['a.example']), presented('a.example', 1)];
  const gone = [reply(2), mispEvent(2, ['b.example']), presented('a.example', 1), reply(30)];
  for (const content of gone.slice(2)) await user.upload(content, { batch: 'cut' });
  for (const content of kept) await user.upload(content);
  for (const content of gone.slice(0, 2)) await user.upload(content, { batch: 'cut' });
  await instance.settled();
  await services.workspace
    .updateTable('imports')
    .set({ state: 'undoing' })
    .where('batch', '=', 'cut')
    .execute();

  for (const step of ['countUndone', 'undo', 'write']) {
    const real = services.sightings[step];
    const cut = async (...given) => {
      await real(...given);
      throw new Error('Cut off');
    };
    const sightings = { ...services.sightings, [step]: cut };
    await expect(finishUndoing({ ...services, sightings })).rejects.toThrow(/Cut off/);
  }
  await finishUndoing(services);
  await expectSameAs(user, kept);
});

test('removing a source spares the file that another import is keeping at that moment', async () => {
  const user = await newUser();
  for (const source of ['goes', 'stays']) await user.upload(reply(1), { source });
  const [goes, stays] = (await user.call('GET /api/v1/sources')).results;
  const { services } = instance;
  const kept = { input: { name: 'a.txt', bytes: Buffer.from('a.example') }, importId: 1 };
  await keepFile(services.reference, stays.id, kept);

  // The import starts once the removal is under way, and has stored only the content so far.
  let rows;
  async function keepHalf() {
    const files = services.reference.deleteFrom('keptFiles').where('source', '=', stays.id);
    rows = await files.returningAll().execute();
  }
  await dropSources({ ...services, modules: [{ dropSource: keepHalf }] }, [goes.id]);
  await services.reference.insertInto('keptFiles').values(rows).execute();

  const texts = [];
  for await (const { input } of filesKeptAfter(services, stays.id, 0)) {
    texts.push(readFileSync(input.path, 'utf8'));
  }
  expect(texts).toEqual(['a.example']);
});
