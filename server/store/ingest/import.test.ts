import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { cofSpan, eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';

let instance;
let sources = 0;
beforeAll(async () => (instance = await startInstance()));
afterAll(() => instance.stop());

const line = (day, host = 1) =>
  eveReply(`2024-03-${String(day).padStart(2, '0')}T10:00:00Z`, [
    'log.example',
    'A',
    `192.0.2.${host}`,
  ]);
const log = (...days) => days.map((day) => line(day)).join('');

/** Imports each file in turn into a new source, and returns what that source then holds. */
async function importAll(...files) {
  const source = `source-${++sources}`;
  const accounts = [];
  for (const file of files) accounts.push(await instance.analyst.upload(file, { source }));
  const asked = { query: 'log.example', sources: [source] };
  const { results } = await instance.viewer.call('GET /pt/v2/dns/passive', asked);
  const { days } = await instance.viewer.call('GET /api/v1/dns/activity', asked);
  const records = results.map(({ resolve, firstSeen, lastSeen, count }) => ({
    resolve,
    firstSeen,
    lastSeen,
    count,
  }));
  return { accounts, held: { records, days } };
}

describe('an import is repeatable', () => {
  const whole = log(1, 2, 3, 4);
  test.each([
    ['the same file again', [whole, whole]],
    ['the file once rotated and gzipped', [whole, gzipSync(whole)]],
    [
      'the file as Windows saves it',
      [whole, Buffer.from(`\ufeff${whole.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ],
    ['a log that grew, twice', [log(1), log(1, 2, 3), whole, whole]],
    ['an earlier copy after the whole', [whole, log(1, 2)]],
    ['a log caught in the middle of a line', [whole.slice(0, line(1).length * 2 + 30), whole]],
    ['two halves, in either order', [log(3, 4), log(1, 2)]],
  ])('%s equals one clean import', async (_, files) => {
    expect((await importAll(...files)).held).toEqual({
      records: [
        {
          resolve: '192.0.2.1',
          firstSeen: '2024-03-01 10:00:00',
          lastSeen: '2024-03-04 10:00:00',
          count: 4,
        },
      ],
      days: [1, 2, 3, 4].map((day) => ({ day: `2024-03-0${day}`, count: 1 })),
    });
  });

  test('and says what was already known', async () => {
    const { accounts } = await importAll(log(1, 2), log(1, 2, 3), log(1, 2, 3));
    expect(accounts).toMatchObject([
      { read: 2, added: 1, merged: 1, known: 0 },
      { read: 3, added: 0, merged: 1, known: 2 },
      {
        read: 3,
        added: 0,
        merged: 0,
        known: 3,
        warnings: [expect.stringContaining('already known')],
      },
    ]);
  });

  test('but a file that only begins like another loses nothing', async () => {
    const { held } = await importAll(log(1, 2, 3), log(1, 5), log(1, 5));
    expect(held.records[0].count).toBe(4);
  });
});

test('the order of imports never matters', async () => {
  const sighting = fc.tuple(fc.integer({ min: 1, max: 28 }), fc.integer({ min: 1, max: 3 }));
  const distinct = fc.uniqueArray(sighting, { minLength: 3, maxLength: 5, selector: String });
  await fc.assert(
    fc.asyncProperty(distinct, async (sightings) => {
      const files = sightings.map(([day, host]) => line(day, host));
      const together = await importAll(files.join(''));
      expect((await importAll(...files.toReversed())).held).toEqual(together.held);
    }),
    { seed: 2, numRuns: 4 },
  );
});

test('running counts take the largest, and their span is no run of observed days', async () => {
  const { held } = await importAll(
    cofSpan('log.example', '192.0.2.1', '2020-01-01', '2021-01-01', 90),
    cofSpan('log.example', '192.0.2.1', '2020-01-01', '2020-06-01', 40),
  );
  expect(held).toMatchObject({
    records: [{ count: 90, lastSeen: '2021-01-01 00:00:00' }],
    days: [],
  });
});

test('text outside ASCII is stored and merged as it is', async () => {
  const text = eveReply('2024-03-01T10:00:00Z', ['log.example', 'TXT', 'grüße 🌍']);
  const { held } = await importAll(text + text + line(1));
  expect(held.records).toMatchObject([{ resolve: 'grüße 🌍', count: 2 }, { count: 1 }]);
});

describe('bad input', () => {
  const post = (file) =>
    instance.analyst.request('POST /api/v1/imports', { wait: true, source: 'bad' }, { file });

  test('a malformed line is rejected with its number, and the rest imports', async () => {
    const { accounts } = await importAll(`${line(1)}\n{"timestamp":\n${line(2)}`);
    expect(accounts[0]).toMatchObject({
      read: 3,
      rejected: 1,
      rejections: [{ position: 'line 3', reason: expect.stringContaining('not valid JSON') }],
    });
  });

  test.each([
    ['an unknown format', 'Dear diary,\nnothing happened.\n', 'not one that Spoor reads'],
    [
      'a log with no usable row',
      '{"timestamp":"2024-03-01T10:00:00Z","event_type":"stats"}\n',
      'nothing that can be stored',
    ],
    ['a line past the limit', line(1) + 'x'.repeat(17 << 20), 'Line 2 is longer than the limit'],
  ])('%s fails, and fails again', async (_, file, message) => {
    for (const { status, body } of [await post(file), await post(file)]) {
      expect([status, body.message]).toEqual([400, expect.stringContaining(message)]);
    }
  });
});

test('removing a source takes its records and keywords, and lets its files be imported anew', async () => {
  const { admin } = instance;
  const file = eveReply('2024-03-01T10:00:00Z', ['fleeting.example', 'A', '192.0.2.9']);
  await admin.upload(file, { source: 'fleeting' });
  const [source] = (await admin.call('GET /api/v1/sources', { filter: 'fleeting' })).results;
  expect(source).toMatchObject({ records: 1, kind: 'sensor', vantage: 'inside' });

  await admin.call('DELETE /api/v1/sources/:id', source);
  expect(await admin.call('GET /pt/v2/dns/passive', { query: 'fleeting.example' })).toMatchObject({
    totalRecords: 0,
  });
  await instance.settled();
  expect((await instance.services.sightings.findTerms('name', 'fleeting')).keys).toEqual([]);
  expect(
    (await admin.call('GET /pt/v2/dns/search/keyword', { query: 'log.ex' })).results,
  ).toHaveLength(1);
  expect(await admin.upload(file, { source: 'fleeting' })).toMatchObject({ added: 1, known: 0 });
});

test('a source that the operator shares is read by other tenants, who cannot change it', async () => {
  const { operator, admin, stranger } = instance;
  await admin.upload(eveReply('2024-03-01T10:00:00Z', ['common.example', 'A', '192.0.2.8']), {
    source: 'common',
  });
  const [{ id }] = (await admin.call('GET /api/v1/sources', { filter: 'common' })).results;
  const total = async () =>
    (await stranger.call('GET /pt/v2/dns/passive', { query: 'common.example' })).totalRecords;

  expect((await admin.request('POST /api/v1/sources/:id', { id, shared: true })).status).toBe(403);
  expect(await total()).toBe(0);
  await operator.call('POST /api/v1/sources/:id', { id, shared: true });
  expect(await total()).toBe(1);
  expect((await stranger.request('DELETE /api/v1/sources/:id', { id })).status).toBe(403);
});
