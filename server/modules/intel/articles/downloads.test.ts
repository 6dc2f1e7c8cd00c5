import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { mispEvent } from '#server/importers/intel/intel.fixture.ts';
import { asks, requests } from '#server/modules/intel/matches/sensor.fixture.ts';
import { countRows } from '#server/platform/db/sql.ts';
import { catchUp } from '#server/store/followers.ts';
import { importFile } from '#server/store/ingest/import-file.ts';
import { ensureSource } from '#server/store/sources/sources.ts';
import { startInstance } from '#testing/instance.ts';
import { forgetDelisted, recountDownloadsJob } from './downloads.ts';

let instance;
let teams = 0;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

async function newFeed() {
  const { services } = instance;
  const user = await instance.addUser(`a@${++teams}.example`, 'admin', `Team ${teams}`);
  const { tenantId } = user.caller;
  const source = await ensureSource(services.workspace, { tenantId, name: 'feed', kind: 'feed' });
  let time = Date.now() - 1000;
  return {
    user,
    source,
    download: (lines, onProgress = async () => true) =>
      importFile(services, {
        input: {
          name: 'list.txt',
          bytes: Buffer.from(`${lines.join('\n')}\n`),
          edition: { series: `feed ${teams}`, time: ++time },
        },
        format: 'indicator-list',
        contacts: false,
        sourceFor: async () => source,
        onProgress,
      }),
    records: async (filter = 'feed') =>
      (await user.call('GET /api/v1/sources', { filter })).results[0].records,
    score: async (query) => (await user.call('GET /pt/v2/reputation', { query })).score,
  };
}

test('a value that two downloads share is never missing, so its match alerts once', async () => {
  const { user, download, score } = await newFeed();
  await download(['gone.example', 'c2.example']);
  await user.upload(asks('10.0.0.1', 'c2.example', new Date().toISOString()));

  const scores = [];
  const many = Array.from({ length: 25_000 }, (_, index) => `n${index}.example`);
  await download([...many, 'c2.example'], async () => {
    await catchUp(instance.services);
    return scores.push(await score('c2.example')) > 0;
  });
  expect(scores.length).toBeGreaterThan(1);
  expect(new Set(scores)).toEqual(new Set([75]));
  expect(await score('gone.example')).toBe(0);
  expect((await user.call('GET /api/v1/alerts', { kind: 'match' })).total).toBe(1);
});

const PAGE = 'http://shared.example/gate.php';

async function matchedFeed() {
  const feed = await newFeed();
  const { user, download } = feed;
  const before = new Date(Date.now() - 60_000).toISOString();
  await user.upload(
    asks('10.0.0.1', 'a.example', before) +
      requests('10.0.0.2', 'shared.example', '/gate.php', before),
  );
  await download(['kept.example', 'late.example', 'unseen.example', 'a.example', PAGE]);
  async function matched() {
    await catchUp(instance.services);
    const { results } = await user.call('GET /api/v1/matches', { rank: 'high' });
    return results.map(({ indicator }) => indicator).sort();
  }
  await matched();
  return { ...feed, before, matched };
}

test('a match and its one alert outlast a value that leaves its list and comes back', async () => {
  const { user, download, matched, score } = await matchedFeed();
  for (const values of [[], ['a.example'], [PAGE], ['a.example', PAGE], []]) {
    await download(['kept.example', ...values]);
    expect(await matched()).toEqual(['a.example', PAGE]);
    expect(await score('a.example')).toBe(values.includes('a.example') ? 75 : 0);
  }
  expect((await user.call('GET /api/v1/alerts', { kind: 'match' })).total).toBe(2);
});

test('a match says that its value has left the list, and later machines alert only if it returns', async () => {
  const { user, download, matched } = await matchedFeed();
  const alerts = async () => (await user.call('GET /api/v1/alerts', { kind: 'match' })).total;
  const match = async () =>
    (await user.call('GET /api/v1/matches', { filter: 'a.example' })).results[0];
  await user.call('POST /api/v1/matches/state', {
    ids: [(await match()).id],
    state: 'acknowledged',
  });
  await download(['kept.example']);
  await user.upload(asks('10.0.0.9', 'a.example', new Date(Date.now() + 60_000).toISOString()));
  await matched();
  expect(await alerts()).toBe(2);
  expect(await match()).toMatchObject({
    state: 'acknowledged',
    machineCount: 2,
    context: [expect.stringMatching(/^Indicator expired on \d{4}-/)],
  });

  await download(['kept.example', 'a.example']);
  await matched();
  expect(await alerts()).toBe(3);
  expect(await match()).toMatchObject({ state: 'new', context: [] });
});

test('a value that has left its list matches a late log, and is forgotten if it matches none', async () => {
  const { user, source, before, download, matched, records } = await matchedFeed();
  await download(['kept.example']);
  await forgetDelisted(instance.services, source, Date.now() + DAY_MS / 2);
  const later = new Date(Date.now() + 60_000).toISOString();
  await user.upload(
    asks('10.0.0.3', 'late.example', before) + asks('10.0.0.3', 'unseen.example', later),
  );
  expect([await matched(), await records()]).toEqual([['a.example', PAGE, 'late.example'], 6]);

  await forgetDelisted(instance.services, source, Date.now() + 400 * DAY_MS);
  expect([await matched(), await records()]).toEqual([['a.example', PAGE, 'late.example'], 5]);
});

test('what a shared feed keeps does not show what its owner has seen', async () => {
  const { source, download, records } = await matchedFeed();
  const shared = { ...source, shared: true };
  await download(['kept.example']);
  await forgetDelisted(instance.services, shared, Date.now() + 29 * DAY_MS);
  expect(await records()).toBe(6);
  await forgetDelisted(instance.services, shared, Date.now() + 31 * DAY_MS);
  expect(await records()).toBe(2);
});

test('a download replaces what the one before it said of a value', async () => {
  const { user, download } = await newFeed();
  const described = async () => {
    const [{ guid }] = (await user.call('GET /pt/v2/articles')).articles;
    const { results } = await user.call('GET /api/v1/articles/:guid/indicators', { guid });
    return results.map(({ value, note, firstSeen }) => [value, note, firstSeen?.slice(0, 10)]);
  };
  const header = 'indicator,first seen,comment';
  await download([header, 'a.example,2024-01-01,dropper', 'b.example,2024-01-01,loader']);
  await download([header, 'a.example,2024-05-01,stealer', 'a.example,2024-04-01,panel']);
  expect(await described()).toContainEqual(['a.example', 'stealer; panel', '2024-04-01']);
});

test('only what has changed is counted, logged for lists, or takes room', async () => {
  const { source, download, records } = await newFeed();
  const { reference, sightings } = instance.services;
  const logged = () => countRows(reference.selectFrom('indicatorChanges'));
  await download(['a.example', 'b.example', 'c.example']);
  const before = await logged();

  const { added } = await download(['a.example', 'b.example', 'd.example']);
  expect([added, await records(), (await logged()) - before]).toEqual([1, 5, 2]);
  const stored = new Sqlite(join(instance.dataDir, 'sightings.db'), { readonly: true });
  expect(stored.prepare('select key from segments where source = ?').all(source.id)).toEqual([]);
  stored.close();

  await sightings.setTotal(source.id, 7);
  await recountDownloadsJob.run(instance.services, null);
  expect(await records()).toBe(5);
});

test('a newer version of a MISP event is counted in place of the old one', async () => {
  const { user, records } = await newFeed();
  const values = [['domain', 'a.example']];
  await user.upload(mispEvent(1, values, { timestamp: '1700000001' }), { source: 'misp' });
  const first = await records('misp');
  await user.upload(mispEvent(1, values, { timestamp: '1700000002' }), { source: 'misp' });
  expect(await records('misp')).toBe(first);
});
