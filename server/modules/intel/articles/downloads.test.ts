import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { mispEvent } from '#server/importers/intel/intel.fixture.ts';
import { asks, requests } from '#server/modules/intel/matches/sensor.fixture.ts';
import { countRows } from '#server/platform/db/sql.ts';
import { catchUp } from '#server/store/followers.ts';
import { importFile } from '#server/store/ingest/import-file.ts';
import { ensureSource } from '#server/store/sources/sources.ts';
import { startInstance } from '#testing/instance.ts';
import { recountDownloadsJob } from './downloads.ts';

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

test('matches follow the names and pages that a download adds and drops', async () => {
  const { user, download } = await newFeed();
  const now = new Date().toISOString();
  const page = 'http://shared.example/gate.php';
  await user.upload(
    asks('10.0.0.1', 'a.example', now) +
      asks('10.0.0.1', 'b.example', now) +
      requests('10.0.0.2', 'shared.example', '/gate.php', now),
  );

  for (const values of [['a.example'], ['b.example', page], ['a.example'], [page]]) {
    await download(['unseen.example', ...values]);
    await catchUp(instance.services);
    const { results } = await user.call('GET /api/v1/matches');
    expect(results.map(({ indicator }) => indicator).sort()).toEqual(values);
  }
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
  expect(await described()).toEqual([['a.example', 'stealer; panel', '2024-04-01']]);
});

test('only what has changed is counted, logged for lists, or takes room', async () => {
  const { source, download, records } = await newFeed();
  const { reference, sightings } = instance.services;
  const logged = () => countRows(reference.selectFrom('indicatorChanges'));
  await download(['a.example', 'b.example', 'c.example']);
  const before = await logged();

  const { added } = await download(['a.example', 'b.example', 'd.example']);
  expect([added, await records(), (await logged()) - before]).toEqual([1, 4, 2]);
  const stored = new Sqlite(join(instance.dataDir, 'sightings.db'), { readonly: true });
  expect(stored.prepare('select key from segments where source = ?').all(source.id)).toEqual([]);
  stored.close();

  await sightings.setTotal(source.id, 7);
  await recountDownloadsJob.run(instance.services, null);
  expect(await records()).toBe(4);
});

test('a newer version of a MISP event is counted in place of the old one', async () => {
  const { user, records } = await newFeed();
  const values = [['domain', 'a.example']];
  await user.upload(mispEvent(1, values, { timestamp: '1700000001' }), { source: 'misp' });
  const first = await records('misp');
  await user.upload(mispEvent(1, values, { timestamp: '1700000002' }), { source: 'misp' });
  expect(await records('misp')).toBe(first);
});
