import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { DAY_MS, HOUR_MS } from '#contract/time.ts';
import { seededRandom } from '#server/demo/random.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { contactsOf } from '#server/records/event.ts';
import { addressKey, keyText, nameKey, within } from '#server/records/keys.ts';
import { prepareDataFolder } from '#server/store/data-folder.ts';
import { BatchBuilder } from '#server/store/ingest/batch-builder.ts';
import { openEngine } from '#server/store/sightings/open-engine.ts';
import { openStore } from '#server/store/sightings/store.ts';
import { chooseEngine } from '#testing/engine.ts';
import { FIELDS } from './model.ts';
import { removeEvents } from './write.ts';

const dataDir = mkdtempSync(join(tmpdir(), 'spoor-events-'));
/** Three days, of which the last is in the next month. */
const START = Date.UTC(2024, 0, 30);
const random = seededRandom('events');
const machine = (number) => addressKey(`10.0.0.${number}`);
const server = (number) => addressKey(`192.0.2.${number}`);
const host = (number) => nameKey(`h${number}.example`);
const EMPTY = Object.fromEntries(FIELDS.map((field) => [field, null]));

let store;
let engine;
let written = [];

function randomEvent(time) {
  const way = ['query', 'http', 'out'][random.between(0, 2)];
  const addresses = [...new Set([server(random.between(1, 9)), server(random.between(1, 9))])];
  return {
    ...EMPTY,
    time,
    machine: machine(random.between(1, 12)),
    way,
    inbound: false,
    blocked: random.between(0, 9) === 0,
    name: way === 'out' ? null : host(random.between(1, 8)),
    addresses: addresses.slice(0, way === 'query' ? random.between(0, 2) : 1),
    port: way === 'query' ? null : random.between(0, 2),
    url: way === 'http' ? `http://h.example/é${random.between(1, 500)}` : null,
    bytesSent: way === 'out' ? random.between(0, 3) * 2 ** 40 : null,
  };
}

async function write(source, importId, events) {
  const builder = new BatchBuilder({ contacts: true, now: Date.now() });
  for (const { importId: _none, ...event } of events) builder.event({ ...event, hostHeader: null });
  if (importId === 1) {
    // An importer sends each answer as a DNS record too, by which its events are found.
    const answers = written.concat(events).filter(({ way }) => way === 'query');
    for (const { name, addresses, time } of answers) {
      for (const value of addresses) {
        builder.sighting({ kind: 'dns', subject: name, attribute: 'A', value, time });
      }
    }
  }
  const references = { types: [], added: 0 };
  await store.write({ ...builder.take(), source, importId, segments: [], references });
  written = written.concat(events.map((event) => ({ ...event, source, importId })));
}

beforeAll(async () => {
  prepareDataFolder(dataDir, []);
  await chooseEngine(dataDir);
  store = openStore({ dataDir });
  engine = openEngine(dataDir);

  // No two events share a time, so that there is one right order.
  const events = Array.from({ length: 22_000 }, (_, n) => randomEvent(START + n * 4001));
  const later = Array.from({ length: 400 }, (_, n) =>
    randomEvent(START + 25 * HOUR_MS + ((n * 7919) % 400) * 400_003),
  );
  for (let importId = 2; importId < 6; importId++) await write(1, importId, later.splice(0, 100));
  await write(1, 1, events);
  await write(2, 9, [randomEvent(START + 1)]);
});

afterAll(async () => {
  await Promise.all([store.close(), engine.close()]);
  rmSync(dataDir, { recursive: true, force: true });
});

const held = () => written.filter(({ source }) => source === 1).sort((a, b) => a.time - b.time);
const all = { order: 'asc', page: 0, size: 100_000 };
const WINDOW = { start: START + 20 * HOUR_MS + 17, end: START + 55 * HOUR_MS };
const inWindow = ({ time }) => time >= WINDOW.start && time <= WINDOW.end;

async function expectAllHeld() {
  const { events } = await store.events.page({ sources: [1] }, all);
  const spell = (event) => JSON.stringify(event, FIELDS);
  expect(events.map(spell).join('\n')).toBe(held().map(spell).join('\n'));
}

describe('reading', () => {
  test('gives back what was written', expectAllHeld);

  test.each([
    ['nothing', {}, () => true],
    ['a window', WINDOW, inWindow],
    ['a machine', { machines: [machine(9)] }, (event) => event.machine === machine(9)],
    [
      'a block of machines in a window',
      { machines: within({ first: '10.0.0.4', last: '10.0.0.7' }), ...WINDOW },
      (event) => event.machine >= machine(4) && event.machine <= machine(7) && inWindow(event),
    ],
    ['a way', { ways: ['http'], ...WINDOW }, (event) => event.way === 'http' && inWindow(event)],
    ['a name', { hosts: [host(3)] }, ({ name }) => name === host(3)],
    ['an address', { hosts: [server(3)] }, ({ addresses }) => addresses.includes(server(3))],
    [
      'answers',
      { ways: ['answer'] },
      ({ way, addresses }) => way === 'query' && addresses.length > 0,
    ],
    [
      'any of two tests',
      { anyOf: { url: (url) => url.endsWith('77'), name: (name) => name === host(1) } },
      ({ url, name }) => url?.endsWith('77') || name === host(1),
    ],
  ])('pages and counts a selection by %s', async (_, conditions, isSelected) => {
    const selection = { sources: [1], ...conditions };
    const times = held()
      .filter(isSelected)
      .map(({ time }) => time);
    expect(times.length).toBeGreaterThan(200);

    for (const [order, page] of [
      ['asc', 0],
      ['desc', 0],
      ['desc', 1],
      ['asc', 2],
    ]) {
      const found = await store.events.page(selection, { order, page, size: 70 });
      const sorted = order === 'asc' ? times : times.toReversed();
      expect(found.total).toBe(times.length);
      expect(found.events.map(({ time }) => time)).toEqual(sorted.slice(page * 70, page * 70 + 70));
    }
    for (const length of [HOUR_MS, DAY_MS]) {
      const buckets = await store.events.buckets(selection, length);
      const totals = buckets.map(({ time, counts }) => [
        time,
        Object.values(counts).reduce((a, b) => a + b),
      ]);
      const expected = groupBy(times, (time) => time - (time % length));
      expect(totals).toEqual([...expected].map(([time, { length: count }]) => [time, count]));
    }
  });

  test.each([
    ['a window across two months', WINDOW, {}],
    ['ten minutes', { start: START + HOUR_MS, end: START + HOUR_MS + 600_000 }, {}],
    ['part of a name', WINDOW, { contains: 'H3.ex' }],
    ['the end of a label', {}, { contains: '3.' }],
    ['a whole label', {}, { contains: '.example' }],
    ['part of one label', {}, { contains: 'h3' }],
    ['part of an address', {}, { contains: '2.0.2.7' }],
    ['all time', {}, {}],
  ])('a machine’s contacts are the totals of its events: %s', async (_, window, { contains }) => {
    const { start = 0, end = Infinity } = window;
    const seen = held()
      .filter((event) => event.machine === machine(2) && event.time >= start && event.time <= end)
      .flatMap((event) => contactsOf(event).map((fact) => ({ ...fact, time: event.time })))
      .filter(({ value }) => keyText(value).includes(contains?.toLowerCase() ?? ''));
    const expected = [...groupBy(seen, ({ attribute, value }) => attribute + value).values()]
      .map((group) => ({
        firstSeen: group[0].time,
        lastSeen: group.at(-1).time,
        count: group.length,
      }))
      .sort((a, b) => a.firstSeen - b.firstSeen);
    expect(expected).not.toEqual([]);

    const selection = { sources: [1], side: 'subject', keys: [machine(2)] };
    const listing = { ...window, contains, sort: 'firstSeen', order: 'asc', page: 0 };
    const found = await store.contacts(selection, { ...listing, size: 1000 });
    expect(found).toMatchObject({ total: expected.length, isByDay: false });
    const spell = ({ firstSeen, lastSeen, count }) => `${firstSeen} ${lastSeen} ${count}`;
    expect(found.records.map(spell).sort()).toEqual(expected.map(spell).sort());

    const early = await store.contacts(selection, { ...listing, size: 3 });
    expect(early.records).toEqual(found.records.slice(0, 3));
  });

  test.each(['n', 'example.', '.h3', 'example.h3', 'h.', 'h3*', '(h3', 'h_', 'h\\'])(
    'no contact has %s in its name',
    async (contains) => {
      const selection = { sources: [1], side: 'subject', keys: [machine(2)] };
      const found = await store.contacts(selection, { contains, page: 0, size: 5 });
      expect(found).toMatchObject({ total: 0, records: [] });
    },
  );

  test.each(['lastSeen', 'firstSeen', 'count', 'value', 'attribute'])(
    'the database ranks by %s as a scan does',
    async (sort) => {
      const one = { sources: [1], side: 'subject', keys: [machine(2)] };
      const withUnseen = { ...one, keys: [machine(2), machine(99)] };
      for (const window of [{}, WINDOW, { end: START + 2 * DAY_MS + HOUR_MS * 3 }]) {
        for (const order of ['asc', 'desc']) {
          const listing = { ...window, sort, order, page: 1, size: 2 };
          const scanned = await store.contacts(withUnseen, listing);
          expect(scanned.records).toHaveLength(2);
          expect(await store.contacts(one, listing)).toEqual(scanned);
        }
      }
    },
  );

  test('a search by digests finds all that a search of every block does', async () => {
    const values = ['http://h.example/é7', 'http://h.example/é499', 'http://unseen.example/'];
    const selection = { sources: [1], anyOf: { url: (url) => values.includes(url) } };
    const paging = { order: 'asc', page: 0, size: 1000 };
    const found = await store.events.page({ ...selection, values }, paging);

    expect(found.total).toBeGreaterThan(0);
    expect(found).toEqual(await store.events.page(selection, paging));
    const unseen = { sources: [1], anyOf: { url: () => true }, values: values.slice(2) };
    expect((await store.events.page(unseen, paging)).total).toBe(0);
  });

  test('a read that nobody waits for ends at its next pause', async () => {
    let now = performance.now();
    const slowClock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 20));
    onTestFinished(() => slowClock.mockRestore());
    const abandoned = store.withPool(undefined, () => {
      throw new Error('abandoned');
    });

    await expect(abandoned.events.page({ sources: [1] }, all)).rejects.toThrow('abandoned');
    const answered = { sources: [1], side: 'value', keys: [server(3)] };
    await expect(abandoned.contacts(answered, all)).rejects.toThrow('abandoned');
  });

  test('coverage names the days and the fields that they have', async () => {
    const days = await store.events.coverage({ sources: [1], start: START + DAY_MS });
    expect(days.map(({ day }) => day * DAY_MS)).toEqual([START + DAY_MS, START + 2 * DAY_MS]);
    expect(days[0].fields).toContain('url');
    expect(days[0].fields).not.toContain('sha256');
  });
});

describe('changing', () => {
  const countBlocks = async () =>
    (await engine.db.selectFrom('eventBlocks').select('day').execute()).length;

  test('merging leaves one run a day, and the same events', async () => {
    expect(await countBlocks()).toBe(12);
    await store.mergeEvents();
    expect(await countBlocks()).toBe(5);
    await expectAllHeld();
  });

  test.each([
    ['one import, after merging', { importId: 3 }, ({ importId }) => importId === 3],
    ['a window', WINDOW, inWindow],
    ['another import', { importId: 1 }, ({ importId }) => importId === 1],
  ])('removing %s leaves the rest', async (_, removal, goes) => {
    const remove = () => engine.write((db) => removeEvents(db, { source: 1, ...removal }));
    expect(await remove()).toBe(held().filter(goes).length);
    expect(await remove()).toBe(0);
    written = written.filter((event) => event.source !== 1 || !goes(event));
    await expectAllHeld();
  });

  test('removing a source takes its events, and no other’s', async () => {
    await store.remove({ source: 1 });
    const { events } = await store.events.page({ sources: [1, 2] }, all);
    expect(events.map(({ source }) => source)).toEqual([2]);
  });
});
