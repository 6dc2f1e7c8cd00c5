import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { seededRandom } from '#server/demo/random.ts';
import { addressKey, beneath, nameKey, textKey, within } from '#server/records/keys.ts';
import { prepareDataFolder } from '#server/store/data-folder.ts';
import { BatchBuilder } from '#server/store/ingest/batch-builder.ts';
import { chooseEngine } from '#testing/engine.ts';
import { newestSubjects } from './newest-subjects.ts';
import { openEngine } from './open-engine.ts';
import { activityOfRows } from './questions.ts';
import { listRows } from './records.ts';
import { removeData } from './remove.ts';
import { rolledUpActivity, rolledUpPage } from './rollup-reads.ts';
import { selectRows } from './select.ts';
import { openStore } from './store.ts';

const dataDir = mkdtempSync(join(tmpdir(), 'spoor-store-'));
const START = Date.UTC(2024, 0, 20);
const BUSY = addressKey('192.0.2.1');
const FLUX = nameKey('flux.example');
const NAMES = 2500;
let store;
let db;

function write(source, fill) {
  const builder = new BatchBuilder({ contacts: true, now: Date.now() });
  fill(builder);
  return store.write({
    ...builder.take(),
    source,
    segments: [],
    references: { types: [], added: 0 },
  });
}

beforeAll(async () => {
  prepareDataFolder(dataDir, []);
  await chooseEngine(dataDir);
  store = openStore({ dataDir });
  db = openEngine(dataDir).db;
  const random = seededRandom('store');
  // Batches overlap in records, months and sources, so rollups are both built and amended.
  for (const source of [1, 2, 1, 3, 2]) {
    await write(source, (sink) => {
      for (let count = 0; count < 2000; count++) {
        const host = random.between(0, NAMES - 1);
        const time = START + random.between(0, 60) * DAY_MS;
        const named = {
          kind: 'dns',
          subject: nameKey(`h${host}.busy.example`),
          attribute: 'A',
          value: BUSY,
        };
        const moving = {
          kind: 'dns',
          subject: FLUX,
          attribute: host % 2 ? 'A' : 'NS',
          value: addressKey(`10.0.${host >> 8}.${host & 255}`),
        };
        for (const fact of [named, moving]) {
          if (source === 3) sink.span({ ...fact, firstSeen: time, lastSeen: time + DAY_MS });
          else sink.sighting({ ...fact, time });
        }
      }
    });
  }
});

afterAll(async () => {
  await Promise.all([store.close(), db.destroy()]);
  rmSync(dataDir, { recursive: true });
});

const byValue = (sources) => ({ sources, kinds: ['dns'], side: 'value', keys: [BUSY] });
const bySubject = (sources) => ({ sources, kinds: ['dns'], side: 'subject', keys: [FLUX] });

async function expectRollupsToAgreeWithRows(selection) {
  const rows = await selectRows(db, selection, 100_000);
  const counted = activityOfRows(rows, selection);
  expect(counted.total).toBeGreaterThan(500);
  expect(await rolledUpActivity(db, selection, {})).toEqual(counted);
  for (const options of [{ size: 25 }, { size: 25, page: 7 }]) {
    const listed = listRows(rows, selection, options);
    expect(await rolledUpPage(db, selection, options)).toEqual(listed);
  }
}

describe('the rollups of a busy key equal a count of its rows', () => {
  test.each([[[1]], [[3]], [[1, 2]], [[1, 2, 3]]])(
    'for a reader of the sources %j',
    async (sources) => {
      await expectRollupsToAgreeWithRows(byValue(sources));
      await expectRollupsToAgreeWithRows(bySubject(sources));
      await expectRollupsToAgreeWithRows({ ...bySubject(sources), attributes: ['NS'] });
    },
  );
});

test('the newest subjects of busy and rare values are those that merging every row gives', async () => {
  const [common, ...rare] = ['common', 'rare 0', 'rare 1'].map(textKey);
  await write(9, (sink) => {
    for (let holder = 0; holder < 900; holder++) {
      const fact = { kind: 'registration', subject: nameKey(`d${holder}.holder.test`) };
      const timeOf = (cycle) => START + (holder % cycle) * DAY_MS;
      sink.sighting({ ...fact, attribute: 'name', value: common, time: timeOf(50) });
      sink.sighting({ ...fact, attribute: 'organization', value: common, time: timeOf(45) });
      if (holder % 3 > 0) continue;
      sink.sighting({ ...fact, attribute: 'email', value: rare[holder % 2], time: timeOf(53) });
    }
  });
  const all = { sources: [9], kinds: ['registration'], side: 'value', keys: [common, ...rare] };
  const narrower = [
    { keys: rare },
    { keys: [common] },
    { attributes: ['email'] },
    { sources: [1] },
  ];
  for (const selection of [all, ...narrower.map((part) => ({ ...all, ...part }))]) {
    const rows = await selectRows(db, selection, 10_000);
    for (const page of [0, 3]) {
      const listing = { distinct: 'subject', page, size: 25 };
      const merged = listRows(rows, selection, listing);
      // A merged record keeps the attribute and value of any one of its rows.
      const anyOne = { attribute: expect.any(String), value: expect.any(String) };
      const records = merged.records.map((record) => ({ ...record, ...anyOne }));
      expect(await newestSubjects(db, selection, listing)).toEqual({ ...merged, records });
    }
  }
  await store.remove({ source: 9 });
});

describe('a large read gives what merging every row in memory does', () => {
  const selection = byValue([1, 2, 3]);
  const block = { ...selection, keys: within({ first: '10.0.0.0', last: '192.0.2.255' }) };
  const names = { ...selection, side: 'either', keys: beneath(nameKey('example')) };
  const start = START + 9 * DAY_MS;

  test.each([
    [
      'a filtered page',
      selection,
      { sort: 'subject', order: 'asc', contains: 'H1', size: 10, start },
    ],
    ['a later page of a block', block, { sort: 'count', size: 700, page: 3 }],
    ['a page too deep for memory', block, { size: 20_001 }],
    ['a whole block', block, { sort: 'firstSeen', order: 'asc', start }],
    ['the distinct names in a block', block, { distinct: 'subject', sort: 'count' }],
    ['names on either side', names, { distinct: 'subject', sort: 'subject' }],
  ])('for %s', async (_, asked, listing) => {
    const rows = await selectRows(db, asked, 100_000);
    const merged = listRows(rows, asked, listing);
    expect(rows.length).toBeGreaterThan(5000);
    expect(merged.records.length).toBeGreaterThanOrEqual(10);
    // A merged record keeps the other parts of any one of its rows, and its sources have no order.
    const settled = ({ records, ...totals }) => ({
      ...totals,
      records: records.map(({ attribute, value, sources, ...record }) => ({
        ...record,
        ...(!listing.distinct && { attribute, value }),
        sources: sources.toSorted(),
      })),
    });
    expect(settled(await store.list(asked, listing))).toEqual(settled(merged));
    expect(await store.activity(asked, { start })).toEqual(activityOfRows(rows, asked, { start }));
  });
});

test('a scan yields every row once, across its pages', async () => {
  for (const [side, keys] of [
    ['subject', beneath(nameKey('busy.example'))],
    ['value', within({ first: '192.0.2.0', last: '192.0.2.255' })],
    ['value', [BUSY]],
  ]) {
    const rows = [];
    for await (const page of store.scan({ sources: [1, 2, 3], kinds: ['dns'], side, keys })) {
      rows.push(...page);
    }
    const stored = await db
      .selectFrom('sightings')
      .select('month')
      .where('value', '=', BUSY)
      .execute();
    expect(stored.length).toBeGreaterThan(5000);
    expect([rows.length, new Set(rows.map((row) => JSON.stringify(row))).size]).toEqual([
      stored.length,
      stored.length,
    ]);
  }
});

test('ranges say whether they hold a row of these sources', async () => {
  const ranges = ['quiet.example', 'busy.example', 'zzz.example'].map((name) =>
    beneath(nameKey(name)),
  );
  const place = { kinds: ['dns'], side: 'subject' };
  expect(await store.occupied({ ...place, sources: [1] }, ranges)).toEqual([1]);
  expect(await store.occupied({ ...place, sources: [9] }, ranges)).toEqual([]);
});

test('an equal document is stored once with its times widened, and another is a new version', async () => {
  const seen = (time, state) => (sink) =>
    sink.document({ kind: 'service', key: BUSY, time, body: { state } });
  expect([
    await write(4, seen(20, 'open')),
    await write(4, seen(10, 'open')),
    await write(4, seen(30, 'closed')),
  ]).toEqual([1, 0, 1]);
  expect(
    await store.documents({ kind: 'service', keys: [BUSY, FLUX], sources: [4] }),
  ).toMatchObject([
    { firstSeen: 30, lastSeen: 30, body: { state: 'closed' } },
    { firstSeen: 10, lastSeen: 20, body: { state: 'open' } },
  ]);
});

test('the longest record that an importer can yield is stored and found', async () => {
  const noise = (length) => seededRandom(String(length)).hex(length);
  const subject = nameKey(`${noise(63)}.${noise(62)}.${noise(61)}.${noise(55)}.example`);
  const value = textKey(`${noise(1999)}ü${noise(3000)}`);
  await write(4, (sink) =>
    sink.sighting({ kind: 'cookie', subject, attribute: noise(900), value, time: START }),
  );
  expect(
    await store.list({ sources: [4], kinds: ['cookie'], side: 'value', keys: [value] }),
  ).toMatchObject({ total: 1 });
});

test('a keyword matches literally, and a common one says that it is partial', async () => {
  expect((await store.findTerms('name', 'FLUX.ex')).keys).toEqual([FLUX]);
  expect(await store.findTerms('name', 'fl%x" OR *')).toEqual({ keys: [], partial: false });
  expect((await store.findTerms('name', 'busy')).partial).toBe(true);
});

test.skipIf(process.env.SPOOR_TEST_SIGHTINGS_URL)(
  'the disk of a deleted source is given back',
  async () => {
    const pages = async () => (await sql`pragma page_count`.execute(db)).rows[0].page_count;
    const before = await pages();
    await write(9, (sink) => {
      for (let row = 0; row < 3000; row++) {
        const value = textKey(`${row}`.padEnd(900, 'x'));
        sink.sighting({ kind: 'cookie', subject: FLUX, attribute: '', value, time: START });
      }
    });
    const grown = (await pages()) - before;
    await store.remove({ source: 9 });
    await store.forgetChanges(await store.lastChangeId());
    expect((await pages()) - before).toBeLessThan(grown / 10);
  },
);

test('rollups still agree after old rows and a whole source are removed', async () => {
  await store.remove({ source: 1, before: START + 12 * DAY_MS });
  await store.remove({ source: 2 });
  await expectRollupsToAgreeWithRows(byValue([1, 2, 3]));
  expect((await store.activity(byValue([2]))).total).toBe(0);

  const held = await Promise.all([byValue, bySubject].map((select) => store.activity(select([1]))));
  const totals = (await store.sourceTotals()).find(({ source }) => source === 1);
  expect(totals.records).toBe(held[0].total + held[1].total);
});

describe('a removal goes in steps', () => {
  const HOSTS = 12_000;
  const SHARED = addressKey('192.0.2.77');
  const host = (number) => nameKey(`n${number}.steps.example`);
  const before = START + DAY_MS;
  const selection = (source) => ({ ...byValue([source]), keys: [SHARED] });
  const totalsOf = async (id) => (await store.sourceTotals()).find(({ source }) => source === id);

  /** Every third name is recent, so it shares its block of keywords with names that go. */
  const fill = (source) =>
    write(source, (sink) => {
      for (let number = 0; number < HOSTS; number++) {
        const time = number % 3 === 0 ? before : START;
        sink.sighting({ kind: 'dns', subject: host(number), attribute: 'A', value: SHARED, time });
      }
    });

  /** Calls back before each of the removal's writes. */
  async function removeWith(removal, beforeWrite) {
    const engine = openEngine(dataDir);
    const write = async (work) => (await beforeWrite(), engine.write(work));
    await removeData({ ...engine, write }, removal).finally(() => engine.close());
  }

  test('between which another source is written, and only its keywords go', async () => {
    await fill(20);
    const left = new Set();
    let posts = 0;
    await removeWith({ source: 20, before }, async () => {
      left.add((await totalsOf(20)).records);
      const subject = nameKey(`post${posts++}.example`);
      await write(21, (sink) =>
        sink.sighting({ kind: 'dns', subject, attribute: 'A', value: SHARED, time: START }),
      );
    });

    expect(left.size).toBeGreaterThan(3);
    expect(await totalsOf(20)).toMatchObject({ records: HOSTS / 3, firstSeen: before });
    expect((await store.activity(selection(20))).total).toBe(HOSTS / 3);
    expect((await store.activity(selection(21))).total).toBe(posts);
    const found = await store.findTerms('name', 'n1111');
    expect(found.keys.toSorted()).toEqual([11_112, 11_115, 11_118].map(host));
  });

  test('and the next one finishes it after a kill, though nothing is left to delete', async () => {
    await store.remove({ source: 20 });
    await fill(22);
    const killed = removeWith({ source: 22, before }, async () => {
      if ((await totalsOf(22)).records === HOSTS / 3) throw new Error('killed');
    });
    await expect(killed).rejects.toThrow('killed');

    const deletion = await store.remove({ source: 22, before });
    expect((await store.activity(selection(22))).total).toBe(HOSTS / 3);
    expect(deletion).toMatchObject({ source: 22, onlyContacts: false });

    expect(await store.remove({ source: 22, before })).toEqual(deletion);
    await store.markFollowed(deletion);
    expect(await store.remove({ source: 22, before })).toBeNull();
  });
});
