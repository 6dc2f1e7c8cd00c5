import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { daysAgo, mispEvent } from '#server/importers/intel/intel.fixture.ts';
import { newTeam } from '#server/modules/lists/lists.fixture.ts';
import { basic, startInstance } from '#testing/instance.ts';
import { liveSource, startConnected } from '#testing/live.ts';

const TAXII = 'application/taxii+json;version=2.1';
let instance;
beforeAll(async () => void (instance = await startInstance({ offline: true })));
afterAll(() => instance.stop());

async function taxii({ headers }, path, { method = 'GET', accept = TAXII } = {}) {
  await instance.settled();
  const response = await fetch(`${instance.url}/taxii2/${path}`, {
    method,
    headers: { accept, ...headers },
  });
  expect(response.headers.get('content-type')).toBe(TAXII);
  return { status: response.status, headers: response.headers, ...(await response.json()) };
}

const collection = ({ id }) => `lists/collections/${id}/`;
const secretOf = ({ url }) => url.split('/').at(-1);
const shown = ({ objects = [] }) => objects.map(({ name, revoked }) => (revoked ? '-' : '') + name);
const marked = (tlp) => ({ Tag: [{ name: `tlp:${tlp}` }] });

test('a user finds the lists of their organization, and a secret only its own', async () => {
  const team = await newTeam(instance);
  const [list, other] = [await team.create({ name: 'A' }), await team.create({ name: 'B' })];
  const bySecret = { headers: { authorization: basic(list.id, secretOf(list)) } };
  const wrongSecret = { headers: { authorization: basic(list.id, secretOf(other)) } };

  const { api_roots: roots } = await taxii(team.analyst, '');
  expect(roots).toEqual([new URL('/taxii2/lists/', list.url).href]);
  expect((await taxii(bySecret, 'lists/')).versions).toEqual([TAXII]);
  expect((await taxii(team.analyst, 'lists/collections/')).collections).toMatchObject([
    { id: list.id, title: 'A', can_read: true, can_write: false },
    { title: 'B' },
  ]);
  expect((await taxii(bySecret, 'lists/collections/')).collections).toHaveLength(1);

  const objects = `${collection(list)}objects/`;
  for (const [status, client, path, options] of [
    [401, instance.anonymous, ''],
    [401, wrongSecret, objects],
    [404, instance.stranger, objects],
    [404, bySecret, `${collection(other)}objects/`],
    [404, bySecret, `${objects}indicator--1/`],
    [404, bySecret, 'lists/status/1/'],
    [403, team.admin, objects, { method: 'POST' }],
    [406, bySecret, objects, { accept: 'application/taxii+json;version=2.0' }],
    [400, bySecret, `${objects}?added_after=yesterday`],
    [400, bySecret, `${objects}?limit=0`],
  ]) {
    const reply = await taxii(client, path, options);
    expect(reply, path).toMatchObject({ status, http_status: String(status) });
  }

  const manifest = (client) => client.request(`GET /blocklists/${list.id}/misp/manifest.json`);
  const replies = await Promise.all(
    [team.analyst, instance.stranger, instance.anonymous].map(manifest),
  );
  expect(replies.map(({ status }) => status)).toEqual([200, 404, 401]);
});

test('cursors outlast changes, and a value that returns is a new object', async () => {
  const team = await newTeam(instance);
  await team.report(['a.example', 'b.example', 'c.example']);
  const path = collection(await team.create());
  const read = (rest) => taxii(team.analyst, path + rest);

  const first = await read('objects/?limit=2');
  expect([shown(first), first.more]).toEqual([['a.example', 'b.example'], true]);
  await team.classify('a.example', 'non_malicious');
  await instance.settled();
  await team.classify('a.example', 'malicious');

  const rest = await read(`objects/?next=${first.next}`);
  expect([shown(rest), rest.more]).toEqual([['c.example', '-a.example', 'a.example'], false]);
  const [, revoked, returned] = rest.objects;
  const [{ id, created }] = first.objects;
  expect(revoked).toMatchObject({ id, created });
  expect(returned.id).not.toBe(id);

  const after = ({ headers }) => `objects/?added_after=${headers.get('x-taxii-date-added-last')}`;
  expect((await read(after(first))).objects).toEqual(rest.objects);
  expect((await read(after(rest))).objects).toBeUndefined();
  expect((await read(`objects/${id}/`)).objects).toEqual([revoked]);
  expect((await read(`objects/${id}/versions/`)).versions).toEqual([revoked.modified]);
  expect((await read(`manifest/?match[id]=${id}`)).objects).toMatchObject([
    { id, version: revoked.modified },
  ]);
  expect((await read('objects/?match[type]=malware')).objects).toBeUndefined();
});

test('AMBER+STRICT comes with its definition, and is withheld once the list may not hold it', async () => {
  const team = await newTeam(instance);
  await team.report(['secret.example'], marked('amber+strict'));
  const list = await team.create({ maxTlp: 'amber+strict' });
  const read = () => taxii(team.analyst, `${collection(list)}objects/`);
  const before = await read();
  expect(shown(before)).toEqual(['TLP:AMBER+STRICT', 'secret.example']);

  await team.admin.call('PUT /api/v1/lists/:id', { id: list.id, name: list.name, maxTlp: 'amber' });
  const { objects } = await read();
  expect(objects).toMatchObject([{ id: before.objects[1].id, revoked: true }]);

  const [event] = Object.keys(await (await fetch(`${list.url}/manifest.json`)).json());
  const { Event } = await (await fetch(`${list.url}/${event}.json`)).json();
  expect(Event.Attribute).toMatchObject([{ deleted: true }]);
  expect(JSON.stringify([objects, Event])).not.toContain('secret.example');
});

test('a Spoor that follows another, by TAXII or MISP feed, ends with the same entries', async () => {
  const { instance: follower } = await startConnected();
  onTestFinished(follower.stop);

  const team = await newTeam(instance);
  const attributes = [
    ['domain', 'a.example'],
    ['domain', '*.wild.example', marked('green')],
    ['domain', 'victim.example', { to_ids: false }],
    ['ip-dst', '198.51.100.0/30', marked('amber')],
    ['ip-dst', '2001:db8::1', marked('clear')],
    ['url', "https://b.example/it's?a=1", marked('amber+strict')],
    ['sha256', 'ab'.repeat(32), marked('red')],
    ['ja3-fingerprint-md5', 'cd'.repeat(16)],
    ['x509-fingerprint-sha1', 'ef'.repeat(20)],
  ].map(([type, value, fields]) => [type, value, { to_ids: true, ...fields }]);
  await team.analyst.upload(mispEvent(900, attributes, { date: daysAgo(1) }));
  // More than a page of TAXII, and more than an event of the feed.
  const bulk = await team.report(Array.from({ length: 2050 }, (_, at) => `n${at}.example`));
  const list = await team.create({ maxTlp: 'red' });

  const ways = [
    [follower.admin, `${instance.url}/taxii2/${collection(list)}`, `${list.id}:${secretOf(list)}`],
    [follower.stranger, `${list.url}/manifest.json`],
  ];
  for (const [admin, address, key] of ways) {
    await admin.call('PUT /api/v1/contact', { level: 'third-parties', feeds: false });
    await admin.call('POST /api/v1/feeds', { name: 'upstream', address, key });
  }

  async function everyRow(client, route, input) {
    const rows = [];
    for (let page = 0; rows.length === page * 1000; page++) {
      rows.push(...(await client.call(route, { ...input, page, size: 1000 })).results);
    }
    return rows;
  }
  const describe = ({ value, type, tlp, role = 'indicator' }) => `${value} ${type} ${role} ${tlp}`;

  async function expectSame(count) {
    await instance.settled();
    const entries = await everyRow(team.admin, 'GET /api/v1/lists/:id/entries', { id: list.id });
    expect(entries).toHaveLength(count);
    for (const [admin] of ways) {
      await follower.settled();
      await admin.call('POST /api/v1/live-sources/:name/run', { name: 'upstream' });
      await follower.settled();
      expect((await liveSource(admin, 'upstream')).error).toBeNull();

      const rows = [];
      for (const { guid } of (await admin.call('GET /pt/v2/articles')).articles) {
        rows.push(...(await everyRow(admin, 'GET /api/v1/articles/:guid/indicators', { guid })));
      }
      const standing = rows.filter(({ status }) => status !== 'revoked');
      expect(standing.map(describe).sort()).toEqual(entries.map(describe).sort());
    }
  }

  await expectSame(2058);
  await team.admin.call('DELETE /api/v1/imports/:id', { id: bulk.id });
  await team.classify('a.example', 'non_malicious');
  await team.classify('198.51.100.1', 'non_malicious');
  await expectSame(8);

  await team.classify('a.example', 'malicious');
  await team.report(['2001:db8::1'], marked('amber'));
  await expectSame(9);

  // It leaves, returns and leaves again between two fetches.
  for (const classification of ['non_malicious', 'malicious', 'non_malicious']) {
    await team.classify('a.example', classification);
    await instance.settled();
  }
  await expectSame(8);

  // An address that an analyst classified stays listed, long after a report of it would have faded.
  await team.classify('203.0.113.7', 'malicious');
  await expectSame(9);
  onTestFinished(() => vi.useRealTimers());
  await team.pass(100 * DAY_MS);
  for (const [admin] of ways) {
    await admin.call('POST /api/v1/live-sources/:name/run', { name: 'upstream' });
    await follower.settled();
    const { url } = await admin.call('POST /api/v1/lists', { name: 'Ours' });
    expect(await (await fetch(`${url}?format=addresses`)).text()).toBe('203.0.113.7\n');
  }
}, 120_000);
