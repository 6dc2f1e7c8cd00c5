import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { DAY_MS, HOUR_MS } from '#contract/time.ts';
import { daysAgo, uuid } from '#server/importers/intel/intel.fixture.ts';
import {
  asks,
  connects,
  downloads,
  requests,
} from '#server/modules/intel/matches/sensor.fixture.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';
import { hoursAgo, newTeam } from './lists.fixture.ts';

const SHA256 = 'ab'.repeat(32);

let instance;
let team;
beforeAll(async () => void (instance = await startInstance()));
beforeEach(async () => void (team = await newTeam(instance)));
afterEach(() => vi.useRealTimers());
afterAll(() => instance.stop());

/** The server also looks by itself, every few seconds. */
const look = () => requestCatchUp(instance.services.workspace);

async function pass(ms) {
  await instance.settled();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true });
  await look();
  await instance.settled();
}

async function alerts() {
  await instance.settled();
  return (await team.admin.call('GET /api/v1/alerts', { kind: 'list' })).results;
}

test('the default list follows imports, verdicts and undo, and its history says why', async () => {
  await team.report(['a.example'], { info: 'First' });
  await team.report(['old.example'], { date: '2020-01-01' });
  const list = await team.create();
  expect(list).toMatchObject({ state: 'ready', listed: 1, maxTlp: 'amber' });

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

test('what could break the company is held back until an analyst releases it', async () => {
  await team.analyst.call('POST /api/v1/inventory/seeds', {
    values: ['www.ours.example', '192.0.2.9'],
  });
  await team.analyst.call('POST /api/v1/vendors', {
    name: 'Supplier',
    seeds: ['supplier.example'],
  });
  const expected = {
    'www.ours.example': 'own-asset',
    'ours.example': 'covers',
    '192.0.2.0/24': 'covers',
    'supplier.example': 'vendor-asset',
    'gmail.com': 'popular',
    'github.io': 'platform',
    '8.8.8.0/24': 'covers',
    '10.1.2.3': 'private',
  };
  await team.report([...Object.keys(expected), 'tenant.github.io']);
  await team.classify('gmail.com', 'malicious');
  const list = await team.create();
  expect(await team.held(list)).toEqual(expected);
  expect(await team.lines(list)).toEqual(['tenant.github.io']);
  expect(await team.lines(list, 'addresses')).toEqual([]);

  const release = { id: list.id, values: ['supplier.example'] };
  await team.analyst.call('POST /api/v1/lists/:id/releases', release);
  expect(await team.lines(list)).toContain('supplier.example');
  await team.analyst.call('DELETE /api/v1/lists/:id/releases', release);
  expect(await team.lines(list)).toEqual(['tenant.github.io']);
});

test('a value long in wide use is held back, and raises one alert for review', async () => {
  const used = (name, machines, days, firstDay) =>
    Array.from({ length: Math.max(machines, days) }, (_, index) =>
      asks(`10.0.0.${1 + (index % machines)}`, name, hoursAgo(24 * (firstDay - (index % days)))),
    ).join('');
  await team.report(['wide.example', 'few.example', 'brief.example', 'recent.example']);
  const list = await team.create();
  await team.analyst.upload(
    used('cdn.wide.example', 10, 14, 40) +
      used('few.example', 9, 14, 40) +
      used('brief.example', 10, 13, 40) +
      used('recent.example', 10, 14, 29),
  );

  expect(await team.held(list)).toEqual({ 'wide.example': 'widely-used' });
  await team.create();
  expect(await alerts()).toMatchObject([{ subject: 'wide.example' }]);
  const ranks = (await team.admin.call('GET /api/v1/matches')).results.map(({ rank }) => rank);
  expect(ranks).toEqual(['high', 'high', 'high', 'high']);
});

test('so are a page, a file and an address that only DNS answers show', async () => {
  const pages = ['http://site.example/app.js', 'http://site.example/kit'];
  await team.report([...pages, SHA256, '203.0.113.9']);
  const list = await team.create();
  const days = Array.from({ length: 14 }, (_, day) => {
    const [machine, time] = [`10.0.0.${1 + day}`, hoursAgo(24 * (40 - day))];
    const reply = {
      ...JSON.parse(eveReply(time, ['cdn.example', 'A', '203.0.113.9'])),
      src_ip: machine,
    };
    const visit = requests(machine, 'site.example', '/app.js', time);
    return `${visit}${downloads(machine, { sha256: SHA256 }, time)}${JSON.stringify(reply)}\n`;
  });
  await team.analyst.upload(days.join(''));
  expect(Object.keys(await team.held(list))).toEqual(['203.0.113.9', pages[0], SHA256]);
});

test('a cleared address is cut out of a block, and comes back when that is taken back', async () => {
  await team.report(['203.0.113.8/30']);
  const list = await team.create();
  await team.classify('203.0.113.9', 'non_malicious');
  expect(await team.lines(list, 'addresses')).toEqual(['203.0.113.10/31', '203.0.113.8']);
  await team.classify('203.0.113.9', 'unknown');
  expect(await team.lines(list, 'addresses')).toEqual(['203.0.113.8/30']);
});

test('strict markings need an explicit choice, even once an analyst has classified the value', async () => {
  for (const tlp of ['amber', 'amber+strict', 'red']) {
    await team.report([`${tlp.replace('+', '-')}.example`], { Tag: [{ name: `tlp:${tlp}` }] });
  }
  await team.classify('red.example', 'malicious');
  expect(await team.lines(await team.create())).toEqual(['amber.example']);

  const list = await team.create({ maxTlp: 'red' });
  expect(await team.lines(list)).toHaveLength(3);
  await team.admin.call('PUT /api/v1/lists/:id', { id: list.id, maxTlp: 'green' });
  expect(await team.lines(list)).toEqual([]);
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
  await look();
  expect(await team.lines(tagged)).toEqual(['a.example', 'c.example']);

  const list = await team.create({ projects: [project] });
  expect(await team.lines(list)).toEqual(['b.example']);
  await team.admin.call('POST /pt/v2/project', { project, visibility: 'analyst' });
  await look();
  expect(await team.lines(list)).toEqual([]);
  await expect(team.create({ projects: [project] })).rejects.toThrow('personal project');
});

test('over its size, a list keeps the highest and freshest, and counts the rest', async () => {
  await team.report(['older.example'], { date: daysAgo(20) });
  await team.report(['newer.example']);
  await team.classify('sure.example', 'malicious');
  const list = await team.create({ maxSize: 2 });
  expect(list).toMatchObject({ listed: 2, leftOut: 1 });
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

  await pass(3 * HOUR_MS);
  expect((await team.history(list)).at(-1)).toBe('blocked.example left: Its block expired');
  expect(await team.lines(list, 'addresses')).toHaveLength(1);
  await pass(3 * DAY_MS);
  expect(await team.lines(list, 'addresses')).toEqual([]);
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
  await look();
  expect(await team.lines(list)).toHaveLength(2);
});

test('a reader that stops fetching raises one alert', async () => {
  const list = await team.create();
  await team.lines(list, 'rpz');
  await pass(HOUR_MS);
  await team.lines(list, 'rpz');
  await pass(2 * HOUR_MS);
  expect(await alerts()).toEqual([]);

  await pass(2 * HOUR_MS);
  await pass(2 * HOUR_MS);
  expect(await alerts()).toMatchObject([{ subject: '127.0.0.1' }]);
  const { results } = await team.read('GET /api/v1/lists/:id/readers', list);
  expect(results).toMatchObject([{ format: 'rpz', fetches: 2, stopped: true }]);
});
