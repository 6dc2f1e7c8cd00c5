import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { dropSources } from '#server/modules/data/source-jobs.ts';
import { liveSource, startConnected } from '#testing/live.ts';

const EDIT = 'POST /api/v1/live-sources/:name';
let instance, web, admin, name;
let feeds = 0;

beforeAll(async () => {
  ({ instance, web, admin } = await startConnected());
});
beforeEach(async () => {
  name = `blocklist-${++feeds}`;
  await admin.call('PUT /api/v1/contact', { level: 'third-parties', feeds: false });
});
afterAll(() => instance.stop());

const list = (...labels) => labels.map((label) => `${label}.${name}.example\n`).join('');
const add = (settings = {}) =>
  admin.call('POST /api/v1/feeds', { name, address: `${web.url}/${name}/`, ...settings });
const until = (check) => vi.waitFor(check, { timeout: 8000 });

async function publish(reply, run = () => admin.call(`${EDIT}/run`, { name })) {
  web.serve(`/${name}/`, reply);
  await run();
  await instance.settled();
  return liveSource(admin, name);
}

async function isListed(query) {
  const { articles } = await admin.call('GET /pt/v2/articles/indicator', { query });
  if (!articles?.length) return false;
  const articleGuid = articles[0].guid;
  const { indicators } = await admin.call('GET /pt/v2/articles/indicators', { articleGuid });
  return indicators.some(({ value }) => value === query);
}

async function listed() {
  const labels = ['a', 'b', 'c', 'e'];
  const found = await Promise.all(labels.map((label) => isListed(`${label}.${name}.example`)));
  return labels.filter((_, index) => found[index]).join('');
}

test('a list that goes back to an earlier edition is that edition again', async () => {
  await publish({ body: list(...'abc') }, add);
  await publish({ body: list(...'abe') });
  expect(await listed()).toBe('abe');
  await publish({ body: list(...'abc') });
  expect(await listed()).toBe('abc');
  expect((await publish({ body: list(...'abc') })).lastResult).toBe('Nothing new');
});

test('a feed keeps what it still lists fresh, whether or not its file changes', async () => {
  const scoreOf = async (label) =>
    (await admin.call('GET /pt/v2/reputation', { query: `${label}.${name}.example` })).score;
  async function passTwoYears() {
    const earlier = (column) => (row) => ({ [column]: row(column, '-', 730 * DAY_MS) });
    const { reference } = instance.services;
    await reference.updateTable('indicators').set(earlier('listedAt')).execute();
    const editions = reference.updateTable('feedListings').where('listedAt', '>', 0);
    await editions.set(earlier('listedAt')).execute();
    await reference.updateTable('feedListings').set(earlier('confirmedAt')).execute();
  }
  const rows = (...labels) =>
    `indicator,first seen\n${list(...labels).replaceAll('\n', ',2015-03-10\n')}`;

  await publish({ body: rows(...'abc') }, add);
  expect(await scoreOf('a')).toBe(75);
  for (const reply of [
    { body: rows(...'abc') },
    { status: 304, body: '' },
    { body: rows(...'abe') },
  ]) {
    await passTwoYears();
    expect(await scoreOf('a')).toBe(0);
    const { id, url } = await admin.call('POST /api/v1/lists', { name: 'Resting' });
    const served = async () => (await fetch(`${url}?format=domains`)).text();
    await instance.settled();
    expect(await served()).not.toContain(list('a'));
    // A large list rests between its sweeps.
    const rebuiltAt = Date.now() + DAY_MS;
    await instance.services.workspace.updateTable('lists').set({ rebuiltAt }).execute();

    await publish(reply);
    expect(await scoreOf('a')).toBe(75);
    expect(await served()).toContain(list('a'));
    await admin.call('DELETE /api/v1/lists/:id', { id });
  }
  expect(await scoreOf('c')).toBe(0);
});

test.each([undefined, 'indicator-list'])(
  'a message or a damaged list replaces nothing, with the format %s',
  async (format) => {
    await publish({ body: list(...'abc') }, () => add({ format }));
    const many = Array.from({ length: 500 }, (_, index) => `n${index}`);
    for (const body of [
      'Access denied, renew your token at accounts.vendor.example',
      'Your key has expired.\n\nhttps://accounts.vendor.example/\n',
      'accounts.vendor.example: too many requests',
      'Please visit accounts.vendor.example to log in',
      'Payment required\nhttps://accounts.vendor.example/billing\n',
      'accounts.vendor.example has moved this list',
      '{"message": "Bad auth", "docs": "https://accounts.vendor.example/help"}',
      'Bitte erneuern Sie Ihr Abonnement unter accounts.vendor.example',
      '{"error": "Unauthorized", "see": "accounts.vendor.example"}',
      `["e.${name}.example", "accounts.vendor.example", "cut`,
      'Rate limit exceeded. Your IP 192.0.2.3 is blocked',
      gzipSync(list('e', ...many)).subarray(0, -100),
    ]) {
      expect.soft((await publish({ body })).health, String(body)).toBe('failing');
      expect(await listed()).toBe('abc');
      expect(await isListed('accounts.vendor.example')).toBe(false);
    }

    const short = `# Rate limit: once an hour\na.${name}.example # access denied page\n`;
    expect((await publish({ body: short })).health).toBe('ok');
    expect(await listed()).toBe('a');
  },
);

test('a list that stops halfway replaces nothing, but one that only shrinks does', async () => {
  const rows = (...labels) =>
    `indicator,description\n${list(...labels).replaceAll('\n', ',"bad, very"\n')}`;
  const start = Array.from({ length: 20 }, (_, index) => `n${index}`);
  const rest = Array.from({ length: 200 }, (_, index) => `m${index}`);
  await publish({ body: rows(...start, ...rest, ...'abc') }, add);

  for (const end of [
    `e.${name}.example,"bad, ve`,
    `e.${name}.example,"bad, ve\n`,
    `e.${name}.exa`,
    '<br />\n<b>Fatal error</b>: Allowed memory size exhausted<br />\n',
    'Fatal error: Maximum execution time exceeded\n',
    'PHP Fatal error:  Uncaught PDOException\nStack trace:\n#0 {main}\n  thrown on line 12\n',
    'Traceback (most recent call last):\ndb.OperationalError: (2013, "Lost db.vendor.example")\n',
    `${list(...rest, ...rest)}Error: connection to db.vendor.example lost\n`,
    rows(...rest, ...'abc').slice(22, -20),
  ]) {
    const { error } = await publish({ body: rows(...start) + end });
    expect.soft(error, end).toContain('The list stops');
    expect(await listed()).toBe('abc');
  }
  for (const end of [
    '# EOF',
    '# 5" disk\n',
    'f.example,"c2\nseen twice"\n',
    'f.example,c2<br>x\n',
  ]) {
    expect.soft((await publish({ body: rows(...start, 'e') + end })).error, end).toBeNull();
    expect(await listed()).toBe('e');
    await publish({ body: rows(...start, ...rest, ...'abc') });
  }
});

test('an update forgets what left the list over a day ago', async () => {
  const { reference } = instance.services;
  const dropped = { value: `c.${name}.example` };
  const isStored = async () =>
    (await admin.call('GET /pt/v2/articles/indicator', { query: dropped.value })).articles?.length;
  await publish({ body: list(...'abc') }, add);
  await publish({ body: list(...'ab') });
  expect(await isStored()).toBe(1);

  const validUntil = Date.now() - 2 * DAY_MS;
  await reference
    .updateTable('indicators')
    .set({ validUntil })
    .where('value', '=', dropped.value)
    .execute();
  await publish({ body: list(...'ab') });
  expect(await isStored()).toBeFalsy();
});

test('a feed cannot be named like a sensor’s source', async () => {
  await admin.call('POST /api/v1/sensor-keys', { name, source: name });
  await expect(add()).rejects.toThrow('holds a sensor’s logs');
});

test.each([
  ['it is switched off', () => admin.call(EDIT, { name, enabled: false })],
  ['it is removed', () => admin.call('DELETE /api/v1/live-sources/:name', { name })],
  ['the level is lowered', () => admin.call('PUT /api/v1/contact', { level: 'stored' })],
])('a download that trickles holds up no other feed, and ends when %s', async (_, stop) => {
  web.serve(`/${name}/`, { body: list('a'), trickle: true });
  await add();
  await until(() => expect(web.requestsTo(`/${name}/`)).toHaveLength(1));

  web.serve('/quick', { body: list('b', 'c') });
  await add({ name: `${name}-quick`, address: `${web.url}/quick` });
  await until(async () => expect(await listed()).toBe('bc'));

  await stop();
  await until(() => expect(web.requestsTo(`/${name}/`)[0].closed).toBe(true));
  await instance.settled();
  expect(await listed()).toBe('bc');
  expect((await liveSource(admin, name))?.error ?? null).toBeNull();
  await admin.request('DELETE /api/v1/live-sources/:name', { name });
});

test('bad events keep no other event of a MISP feed out, and are tried again', async () => {
  const uuids = [...'12345'].map((digit) => `0000000${digit}-0000-4000-8000-000000000000`);
  const manifest = Object.fromEntries(uuids.map((uuid, at) => [uuid, { timestamp: 900 - at }]));
  const bad = [{ status: 404 }, { status: 500 }, { body: '{"Event": {"uu' }, { body: '' }];
  const reply = ({ path }) => {
    const at = uuids.findIndex((uuid) => path.includes(uuid));
    if (at < 0) return { body: manifest };
    const Attribute = [{ type: 'domain', value: `${'aaabc'[at]}.${name}.example`, to_ids: true }];
    const Event = { uuid: uuids[at], info: 'Report', date: '2024-01-01', Attribute };
    return bad[at] ?? { body: { Event } };
  };
  const address = `${web.url}/${name}/manifest.json`;
  expect((await publish(reply, () => add({ address }))).error).toMatch('4 of 5 files');
  expect(await listed()).toBe('c');

  bad.length = 0;
  expect((await publish(reply)).health).toBe('ok');
  expect(await listed()).toBe('abc');
});

test('an ETag does not outlive data that is removed during an update', async () => {
  const reply = ({ headers }) =>
    headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body: list(...'ab') };
  await publish(reply, add);
  const { results } = await admin.call('GET /api/v1/sources');
  await publish(async (request) => {
    await dropSources(instance.services, [results.find((source) => source.name === name).id]);
    return reply(request);
  });
  await publish(reply);
  expect(await listed()).toBe('ab');
});

test('the status shows a feed that fails, whatever the other feeds do', async () => {
  const job = async () =>
    (await instance.operator.call('GET /api/v1/status')).jobs.find(
      (job) => job.name === 'update-feed',
    );
  await publish({ status: 500 }, add);
  await admin.call(`${EDIT}/run`, { name: 'blocklist-1' });
  await instance.settled();
  expect(await job()).toMatchObject({
    state: 'failed',
    error: `${name}: It answered with HTTP 500.`,
    lastSuccessAt: null,
  });
  await publish({ body: list('a') });
  expect(await job()).toMatchObject({ state: 'idle', error: null });
});

test('first downloads start smallest first and show their progress, past one that never ends', async () => {
  const lead = await instance.addUser('admin@first.example', 'admin', 'First');
  web.reset();
  web.serve('/misp-galaxy/tool.json', { trickle: true, body: ' '.repeat(1000) });
  await lead.call('PUT /api/v1/contact', { level: 'third-parties', feeds: true });

  await until(async () => expect((await liveSource(lead, 'circl-osint')).health).toBe('failing'));
  const asked = new Set(web.requests.map(({ path }) => path.split('/')[1]));
  const order = ['cisa-kev', 'misp-galaxy', 'epss', 'attack', 'nvd', 'circl-osint'];
  expect([...asked].filter((each) => order.includes(each))).toEqual(order);
  const { progress } = await liveSource(lead, 'misp-galaxy');
  expect(progress).toMatchObject({ step: 'downloading', filesDone: 1, files: 3 });
  expect(progress.bytes).toBeGreaterThan(1000);
  await lead.call('PUT /api/v1/contact', { level: 'stored' });
});
