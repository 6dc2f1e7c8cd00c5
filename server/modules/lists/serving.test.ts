import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { HOUR_MS } from '#contract/time.ts';
import { asks, connects, requests } from '#server/modules/intel/matches/sensor.fixture.ts';
import { countRows } from '#server/platform/db/sql.ts';
import { instanceForFile } from '#testing/file-instance.ts';
import { hoursAgo, newTeam, SHA256 } from './lists.fixture.ts';

const instance = instanceForFile();
let team;
beforeEach(async () => void (team = await newTeam(instance)));
afterEach(() => vi.useRealTimers());

test('every format states what it can', async () => {
  const urls = ['http://site.example/a?b=1', 'https://site.example/a?b=1'];
  await team.report([
    'bad.example',
    '203.0.113.7',
    '198.51.100.0/24',
    '2001:db8::1',
    SHA256,
    ...urls,
  ]);
  const list = await team.create();

  expect(await team.lines(list, 'addresses')).toEqual([
    '203.0.113.7',
    '2001:db8::1',
    '198.51.100.0/24',
  ]);
  expect(await team.lines(list, 'urls')).toEqual(['site.example/a?b=1']);
  expect(await team.lines(list, 'hashes')).toEqual([SHA256]);
  expect(await team.lines(list, 'hosts')).toEqual(['0.0.0.0 bad.example']);
  expect(await team.lines(list, 'suricata')).toEqual(['YmFkLmV4YW1wbGU=']);
  expect(await team.lines(list, 'suricata&type=hash_sha256')).toEqual([SHA256]);
  expect((await team.lines(list, 'rpz')).slice(3)).toEqual([
    '32.7.113.0.203.rpz-ip CNAME .',
    '128.1.zz.db8.2001.rpz-ip CNAME .',
    '24.0.100.51.198.rpz-ip CNAME .',
    'bad.example CNAME .',
    '*.bad.example CNAME .',
  ]);
  expect(await team.lines(list, 'zeek')).toEqual([
    '#fields\tindicator\tindicator_type\tmeta.source',
    '203.0.113.7\tIntel::ADDR\tSpoor',
    '2001:db8::1\tIntel::ADDR\tSpoor',
    '198.51.100.0/24\tIntel::SUBNET\tSpoor',
    'bad.example\tIntel::DOMAIN\tSpoor',
    'site.example/a?b=1\tIntel::URL\tSpoor',
    `${SHA256}\tIntel::FILE_HASH\tSpoor`,
  ]);
  expect((await fetch(`${list.url}?format=csv`)).status).toBe(400);
});

test('a rehearsal counts the last 30 days, before saving and after', async () => {
  await team.report(['bad.example', '203.0.113.0/24', 'http://site.example/kit', 'gmail.com']);
  await team.classify('ok.bad.example', 'non_malicious');
  await team.analyst.upload(
    asks('10.0.0.1', 'bad.example', hoursAgo(1)) +
      asks('10.0.0.2', 'www.bad.example', hoursAgo(50)) +
      connects('10.0.0.1', '203.0.113.5', hoursAgo(2)) +
      requests('10.0.0.1', 'site.example', '/kit', hoursAgo(3)) +
      requests('10.0.0.3', 'site.example', '/news', hoursAgo(3)) +
      asks('10.0.0.3', 'bad.example', hoursAgo(31 * 24)) +
      asks('10.0.0.3', 'ok.bad.example', hoursAgo(1)) +
      asks('10.0.0.3', 'gmail.com', hoursAgo(1)),
  );

  const started = await team.admin.call('POST /api/v1/rehearsals');
  const { result } = await team.read('GET /api/v1/rehearsals/:id', started);
  expect(result).toMatchObject({ requests: 4, machines: 2, entries: 3, listed: 3, held: 1 });
  expect(result.byEntry[0]).toMatchObject({ value: 'bad.example', requests: 2, machines: 2 });
  expect(result.byMachine[0]).toMatchObject({ address: '10.0.0.1', requests: 3 });

  const saved = await team.read('GET /api/v1/lists/:id/rehearsal', await team.create());
  expect((await team.read('GET /api/v1/rehearsals/:id', saved)).result).toEqual(result);

  for (const { id } of [started, saved]) {
    await team.admin.call('POST /api/v1/rehearsals', { replaces: id });
  }
  await expect(team.read('GET /api/v1/rehearsals/:id', started)).rejects.toThrow('rehearsal');
  expect((await team.read('GET /api/v1/rehearsals/:id', saved)).state).toBe('done');
});

test('a slow rehearsal is run again once there are logs, or the list has changed', async () => {
  await team.report(['bad.example']);
  const list = await team.create();
  async function stopped() {
    const started = await team.read('GET /api/v1/lists/:id/rehearsal', list);
    const { result } = await team.read('GET /api/v1/rehearsals/:id', started);
    await instance.services.workspace
      .updateTable('listRehearsals')
      .set({ startedAt: Date.now() - 30_000 })
      .where('id', '=', started.id)
      .execute();
    return result.requests;
  }

  expect(await stopped()).toBe(0);
  const names = ['bad.example', 'lure.example'];
  await team.analyst.upload(names.map((name) => asks('10.0.0.1', name, hoursAgo(1))).join(''));
  expect(await stopped()).toBe(1);
  await team.analyst.call('POST /api/v1/blocks', { value: 'lure.example' });
  expect(await stopped()).toBe(2);
});

test('a secret reads only its list, is for admins, and can be replaced', async () => {
  const [list, other] = [await team.create(), await team.create()];
  const status = async (url, user) => (await fetch(url, { headers: user?.headers })).status;
  expect((await team.analyst.call('GET /api/v1/lists/:id', { id: list.id })).url).toBeNull();
  expect(await status(list.url.replace(list.id, other.id))).toBe(404);
  expect(await status(list.basicUrl)).toBe(401);
  expect(await status(list.basicUrl, team.analyst)).toBe(200);
  expect(await status(list.basicUrl, instance.stranger)).toBe(404);

  const { url } = await team.admin.call('POST /api/v1/lists/:id/secret', { id: list.id });
  expect([await status(list.url), await status(url)]).toEqual([404, 200]);
});

test('an unchanged list is 304, and one that cannot be read or updated is 503', async () => {
  await team.report(['a.example']);
  const list = await team.create();
  const headers = { 'if-none-match': (await fetch(list.url)).headers.get('etag') };
  await team.report(['old.example'], { date: '2020-01-01' });
  await instance.settled();
  expect((await fetch(list.url, { headers })).status).toBe(304);
  await team.report(['b.example']);
  await instance.settled();
  expect((await fetch(list.url, { headers })).status).toBe(200);

  const db = instance.services.workspace;
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  await db.schema.alterTable('listEntries').renameTo('away').execute();
  const unreadable = await fetch(list.url);
  await db.schema.alterTable('away').renameTo('listEntries').execute();
  log.mockRestore();
  expect(unreadable.status).toBe(503);

  await db.updateTable('lists').set({ error: 'Broken' }).where('guid', '=', list.id).execute();
  expect((await fetch(list.url)).status).toBe(503);
  await team.look();
  expect(await team.lines(list)).toHaveLength(2);
});

test('a reader that stops fetching raises one alert', async () => {
  const list = await team.create();
  await team.lines(list, 'rpz');
  await team.pass(HOUR_MS);
  await team.lines(list, 'rpz');
  await team.pass(2 * HOUR_MS);
  expect(await team.alerts()).toEqual([]);

  await team.pass(2 * HOUR_MS);
  await team.pass(2 * HOUR_MS);
  expect(await team.alerts()).toMatchObject([{ subject: '127.0.0.1' }]);
  const { results } = await team.read('GET /api/v1/lists/:id/readers', list);
  expect(results).toMatchObject([{ format: 'rpz', fetches: 2, stopped: true }]);
});

test('a deleted list is gone at once, with its name, and leaves no rows', async () => {
  await team.report(Array.from({ length: 2100 }, (_, at) => `n${at}.example`));
  const list = await team.create({ name: 'Old' });
  expect(await team.lines(list)).toHaveLength(2100);
  const db = instance.services.workspace;
  const { id } = await db
    .selectFrom('lists')
    .select('id')
    .where('guid', '=', list.id)
    .executeTakeFirst();

  await team.admin.call('DELETE /api/v1/lists/:id', { id: list.id });
  expect((await fetch(list.url)).status).toBe(404);
  expect(await team.lines(await team.create({ name: 'Old' }))).toHaveLength(2100);
  for (const table of ['listEntries', 'listChanges', 'listReaders']) {
    expect(await countRows(db.selectFrom(table).where('listId', '=', id)), table).toBe(0);
  }
});
