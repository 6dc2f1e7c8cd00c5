import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY_MS, toIsoTime } from '#contract/time.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { Block } from '#server/store/events/block.ts';
import { FIELDS } from '#server/store/events/model.ts';
import { openEngine } from '#server/store/sightings/open-engine.ts';
import { startInstance } from '#testing/instance.ts';

let instance;
let engine;
let tenants = 0;
beforeAll(async () => {
  instance = await startInstance();
  engine = openEngine(instance.dataDir);
});
afterAll(async () => {
  await engine.close();
  await instance.stop();
});

const SHA256 = 'ab'.repeat(32);
const ENDS = { 'id.orig_h': '10.0.0.5', 'id.resp_h': '198.51.100.6', 'id.resp_p': 80 };
const zeek = (_path, clock, fields) =>
  `${JSON.stringify({ _path, ts: `2024-03-05T${clock}Z`, ...ENDS, ...fields })}\n`;
const lookup = (clock) =>
  zeek('dns', clock, { query: 'twice.example', answers: ['198.51.100.8', '198.51.100.9'] });

const LOG =
  lookup('01:00:00') +
  zeek('http', '10:00:00.400', { host: 'blog.example', uri: '/a.exe?token=hunter2' }) +
  zeek('http', '10:00:01', { host: 'ftp.example', uri: 'ftp://ann:hunter2@ftp.example/b' }) +
  zeek('files', '10:00:02', { seen_bytes: 5, sha256: SHA256 }) +
  lookup('23:00:00');
const NOON = { start: '2024-03-05 12:00:00', end: '2024-03-05 12:10:00' };

async function tenantWith(log, options = {}) {
  const user = await instance.addUser(`a@${++tenants}.example`, 'admin', `Tenant ${tenants}`);
  await user.upload(log, options);
  const [source] = (await user.call('GET /api/v1/sources')).results;
  return {
    ...user,
    source,
    events: (input = {}) => user.call('GET /api/v1/events', { order: 'asc', ...input }),
    contacts: (input) => user.call('GET /api/v1/contacts', input),
  };
}

describe('with events', () => {
  let user;
  beforeAll(async () => void (user = await tenantWith(LOG)));

  test('a machine’s events come in pages', async () => {
    expect(await user.events({ machine: '10.0.0.5', size: 1, page: 1 })).toMatchObject({
      total: 5,
      checked: true,
      gaps: [],
      results: [
        {
          time: '2024-03-05T10:00:00.400Z',
          machine: '10.0.0.5',
          way: 'http',
          name: 'blog.example',
          address: '198.51.100.6',
          port: 80,
          url: 'http://blog.example/a.exe',
          hasQuery: true,
        },
      ],
    });
  });

  test.each([
    [{ machine: '10.0.0.6' }, 0],
    [{ machine: '10.0.0.0/24', way: 'http' }, 2],
    [{ query: 'twice[.]example' }, 2],
    [{ query: '198.51.100.6' }, 3],
    [{ query: '198.51.100.0/24' }, 5],
    [{ query: 'hxxp://BLOG.example/a.exe' }, 1],
    [{ query: 'http://blog.example/a.exe?token=hunter2' }, 1],
    [{ query: 'http://blog.example/a.exe?token=other' }, 0],
    [{ query: SHA256.toUpperCase() }, 1],
    [{ start: '2024-03-05 10:00:00', end: '2024-03-05 10:00:00' }, 1],
    [{ start: '2024-03-05 10:00:01', end: '2024-03-05 10:00:02' }, 2],
    [NOON, 0],
  ])('%j finds %i', async (input, total) => {
    expect(await user.events(input)).toMatchObject({ total, checked: true });
  });

  test('an address in a DNS answer leads to the machine that was given it', async () => {
    const query = '198.51.100.9';
    expect((await user.events({ query })).results[0]).toMatchObject({
      way: 'query',
      address: query,
    });
    expect((await user.contacts({ query })).results).toMatchObject([
      { machine: '10.0.0.5', way: 'answer', peer: query, count: 2 },
    ]);
  });

  test('a kind of hash that no log gave is not checked', async () => {
    expect(await user.events({ query: 'cd'.repeat(16) })).toMatchObject({
      total: 0,
      checked: false,
    });
  });

  test('contacts respect a window to the second', async () => {
    const query = 'twice.example';
    expect(await user.contacts({ query, ...NOON })).toMatchObject({ total: 0, exact: true });
    const time = toIsoTime(Date.UTC(2024, 2, 5, 23));
    expect((await user.contacts({ query, start: NOON.start })).results).toMatchObject([
      { count: 1, firstSeen: time, lastSeen: time, exact: true },
    ]);
  });

  test('no password or query is stored', async () => {
    const blocks = await engine.db.selectFrom('eventBlocks').selectAll().execute();
    const texts = blocks.flatMap((row) => FIELDS.flatMap((field) => new Block(row).texts(field)));
    expect(texts).toContain('ftp://ftp.example/b');
    expect(texts.join()).not.toMatch(/hunter2|ann|token/);
  });
});

test('an old log’s contacts go by the day until it is imported again, and then count once', async () => {
  const user = await tenantWith(LOG.replace(/.*"files".*\n/, ''));
  const { id: source } = user.source;
  const mine = { query: '10.0.0.5', as: 'machine' };
  const whole = (await user.contacts(mine)).results;
  // What 0.1.0 stored: no events, no server's address, and a ledger that says so.
  await engine.write(async (db) => {
    await db.deleteFrom('eventBlocks').where('source', '=', source).execute();
    const addresses = { source, kind: 'contact', value: '4c6336406' };
    await db
      .deleteFrom('sightings')
      .where((row) => row.and(addresses))
      .execute();
    await db
      .updateTable('segments')
      .set({ taken: '[[0,3]]' })
      .where('source', '=', source)
      .execute();
    return 0;
  });

  expect(await user.contacts({ query: 'twice.example', ...NOON })).toMatchObject({
    exact: false,
    note: expect.stringContaining('No events are stored'),
    results: [{ count: 2, exact: false }],
  });
  expect(await user.events({ query: 'http://blog.example/a.exe' })).toMatchObject({
    checked: false,
    gaps: [{ source: 'zeek', start: expect.stringContaining('T01:00:00') }],
  });

  for (const backfilled of [4, 0]) {
    expect(await user.upload(LOG.replace(/.*"files".*\n/, ''))).toMatchObject({ backfilled });
    expect(await user.events()).toMatchObject({ total: 4, gaps: [] });
    expect((await user.contacts(mine)).results).toEqual(whole);
  }
  expect((await user.contacts({ query: 'twice.example', ...NOON })).total).toBe(0);
});

test('switching contacts off keeps no events', async () => {
  const user = await tenantWith(LOG, { contacts: false });
  expect(await user.events()).toMatchObject({
    total: 0,
    checked: false,
    gaps: [{ source: 'zeek' }],
  });
});

test('sharing a source does not share its events', async () => {
  const { operator, stranger } = instance;
  await operator.upload(LOG, { source: 'shared' });
  const [{ id }] = (await operator.call('GET /api/v1/sources')).results;
  await operator.call('POST /api/v1/sources/:id', { id, shared: true });
  expect((await stranger.call('GET /api/v1/events')).total).toBe(0);

  await operator.call('DELETE /api/v1/sources/:id', { id });
  await instance.settled();
  expect(await instance.services.sightings.events.coverage({ sources: [id] })).toEqual([]);
});

test('the contacts’ retention deletes events to the second', async () => {
  const ago = (days) => toIsoTime(Date.now() - days * DAY_MS);
  const user = await tenantWith(
    [9, 7.001, 6.999].map((days) => asks('10.0.0.5', `d${days}.example`, ago(days))).join(''),
  );
  await user.call('PUT /api/v1/contacts/retention', { days: 7 });
  await instance.settled();
  expect((await user.events()).results.map(({ name }) => name)).toEqual(['d6.999.example']);
});
