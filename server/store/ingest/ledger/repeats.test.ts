import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { toIsoTime } from '#contract/time.ts';
import { copiesOf } from '#server/store/sightings/journal/copies.ts';
import { openEngine } from '#server/store/sightings/open-engine.ts';
import { startInstance } from '#testing/instance.ts';

const START = Date.UTC(2024, 2, 1);
const HOUR_MS = 3_600_000;
const COLUMNS = 'time=time,machine=client,query=query,answers=answer';

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => from + n);
const newestFirst = (from, to) => range(from, to).reverse();
const timeOf = (hour) => toIsoTime(START + hour * HOUR_MS);
const objectOf = (hour) => ({
  time: timeOf(hour),
  client: '10.0.0.7',
  query: 'NAME',
  answer: '192.0.2.1',
});
const zeekRow = (hour) => `${(START + hour * HOUR_MS) / 1000}.000000\t10.0.0.7\tNAME\t192.0.2.1\n`;

/** Each writes a line for each of some hours. */
const LAYOUTS = {
  zeek: (hours) =>
    `#path\tdns\n#fields\tts\tid.orig_h\tquery\tanswers\n${hours.map(zeekRow).join('')}`,
  csv: (hours) =>
    `time,client,query,answer\n${hours.map((hour) => Object.values(objectOf(hour))).join('\n')}\n`,
  array: (hours) => JSON.stringify(hours.map(objectOf), null, 2),
  hits: (hours) => JSON.stringify({ hits: { hits: hours.map(objectOf) } }),
  lines: (hours) => hours.map((hour) => JSON.stringify(objectOf(hour))).join('\n'),
};

let instance;
let sources = 0;
beforeAll(async () => (instance = await startInstance({ offline: true })));
afterAll(() => instance.stop());

function newSensor(usual = 'zeek') {
  const { admin } = instance;
  const source = `sensor-${++sources}`;
  const query = `${source}.example`;
  const id = async () =>
    (await admin.call('GET /api/v1/sources')).results.find(({ name }) => name === source).id;
  const upload = (text, options) =>
    admin.upload(text.replaceAll('NAME', query), { source, ...options });
  const count = async (route) => (await admin.call(route, { query })).results[0]?.count ?? 0;

  return {
    id,
    upload,
    count,
    post: (hours, { layout = usual, ...options } = {}) =>
      upload(LAYOUTS[layout](hours), {
        ...options,
        ...(layout !== 'zeek' && { columns: COLUMNS }),
      }),
    undo: (account) => admin.call('DELETE /api/v1/imports/:id', { id: account.id }),
    undoDay: async (start) =>
      admin.call('DELETE /api/v1/sources/:id/days', { id: await id(), start }),
    async expectToHold(hours) {
      const { results } = await admin.call('GET /api/v1/events', { query, size: 500 });
      expect({
        events: results.map(({ time }) => (Date.parse(time) - START) / HOUR_MS),
        answers: await count('GET /pt/v2/dns/passive'),
        contacts: await count('GET /api/v1/contacts'),
      }).toEqual({
        events: hours.toSorted((a, b) => b - a),
        answers: hours.length,
        contacts: hours.length,
      });
    },
  };
}

describe('a line counts once in any order or place', () => {
  test.each(Object.keys(LAYOUTS))('in overlapping newest-first exports as %s', async (layout) => {
    const sensor = newSensor(layout);
    await sensor.post(newestFirst(1, 30));
    expect(await sensor.post(newestFirst(21, 50))).toMatchObject({ read: 30, known: 10 });
    expect(await sensor.post(newestFirst(21, 50))).toMatchObject({ known: 30, merged: 0 });
    await sensor.expectToHold(range(1, 50));
  });

  test.each([
    ['sorted otherwise', [range(1, 5), [3, 5, 1, 4, 2]], range(1, 5)],
    ['after excerpts from its middle', [range(3, 4), range(7, 8), range(1, 9)], range(1, 9)],
    [
      'but equal lines of one file all count',
      [
        [1, 2, 2],
        [2, 1, 2, 2],
        [2, 2],
      ],
      [1, 2, 2, 2],
    ],
    [
      'also as their file grows',
      [
        [1, 2],
        [3, 2, 2],
        [3, 2, 2, 2],
      ],
      [1, 2, 2, 2, 3],
    ],
  ])('%s', async (_, files, hours) => {
    const sensor = newSensor();
    for (const file of files) await sensor.post(file);
    await sensor.expectToHold(hours);
  });

  test('whether JSON is indented or by line', async () => {
    const sensor = newSensor('array');
    await sensor.post([1, 2]);
    await sensor.post([3, 2], { layout: 'lines' });
    await sensor.expectToHold([1, 2, 3]);
  });

  test('when contacts are backfilled in another order', async () => {
    const sensor = newSensor();
    await sensor.post(range(1, 4), { contacts: false });
    expect(await sensor.post([4, 3, 2])).toMatchObject({ known: 3, backfilled: 3, merged: 0 });
    expect(await sensor.post(range(1, 4))).toMatchObject({ known: 4, backfilled: 1 });
    await sensor.expectToHold(range(1, 4));
  });

  test('but rows that only end alike are two', async () => {
    const sensor = newSensor();
    for (const client of ['10.0.0.7', '10.0.0.8']) {
      const csv = `time,client,query,answer,raw\n${timeOf(1)},${client},NAME,192.0.2.1,"a\nb"\n`;
      await sensor.upload(csv.replace('\n', `\n${timeOf(2)},${client},x.example,,\n`), {
        columns: COLUMNS,
      });
    }
    expect(await sensor.count('GET /pt/v2/dns/passive')).toBe(2);
  });

  test('and so are equal lines that have no time', async () => {
    const sensor = newSensor();
    const asks = (name) => `dnsmasq: query[A] ${name} from 10.0.0.7\n`;
    for (const first of ['a.example', 'b.example']) await sensor.upload(asks(first) + asks('NAME'));
    expect(await sensor.count('GET /api/v1/contacts')).toBe(2);
  });
});

describe('undone lines', () => {
  test('stay out of a log in another order, until they are asked for', async () => {
    const sensor = newSensor();
    await sensor.undo(await sensor.post([1, 2]));
    expect(await sensor.post([3, 2, 1])).toMatchObject({ known: 2, undone: 2 });
    await sensor.expectToHold([3]);
    await sensor.post([3, 2, 1], { restore: true });
    await sensor.expectToHold([1, 2, 3]);
  });

  test('of a day stay out, whichever of the imports that held them stands', async () => {
    const sensor = newSensor();
    const first = await sensor.post([1, 30, 50]);
    await sensor.undoDay('2024-03-02');
    const second = await sensor.post([50, 30, 1]);
    await sensor.post([30, 50]);
    await sensor.expectToHold([1, 50]);
    await sensor.undo(first);
    await sensor.expectToHold([1, 50]);
    await sensor.undo(second);
    await sensor.expectToHold([50]);
  });
});

describe('undo keeps what another import repeated', () => {
  test.each(['zeek', 'array'])('in any mix of %s files', async (layout) => {
    const sensor = newSensor(layout);
    const file = fc.oneof(
      fc.shuffledSubarray(range(1, 12), { minLength: 1 }),
      fc.tuple(fc.nat(5), fc.nat(6)).map(([from, more]) => range(from + 1, from + 1 + more)),
    );
    const steps = fc.sample(fc.tuple(file, fc.nat(9)), { seed: layout.length, numRuns: 8 });
    const standing = [];
    async function undoOne(choice) {
      await sensor.undo(standing.splice(choice % standing.length, 1)[0]);
      await sensor.expectToHold([...new Set(standing.flatMap(({ hours }) => hours))]);
    }

    for (const [step, [hours, choice]] of steps.entries()) {
      standing.push({ hours, ...(await sensor.post(hours, { restore: true })) });
      if (step % 3 === 2) await undoOne(choice);
    }
    while (standing.length > 0) await undoOne(0);
  });

  test('as it read them, so that a wrong time zone can be corrected', async () => {
    const sensor = newSensor();
    const post = (hours, options) =>
      sensor.upload(LAYOUTS.csv(hours).replaceAll('Z,', ','), { columns: COLUMNS, ...options });
    const wrong = await post([5, 6]);
    const right = await post([5, 6], { timeZone: 'Europe/Berlin' });
    expect(right.warnings).toContainEqual(expect.stringContaining('stay as they were first read'));
    await sensor.undo(wrong);
    const overlapping = await post([7, 6, 5]);
    await sensor.expectToHold([4, 5, 6]);

    for (const account of [overlapping, right]) await sensor.undo(account);
    const restored = await post([5, 6], { timeZone: 'Europe/Athens', restore: true });
    await post([5, 6]);
    await sensor.undo(restored);
    await sensor.expectToHold([3, 4]);
  });

  test('with contacts, though the first import had none', async () => {
    const sensor = newSensor();
    const first = await sensor.post([1, 2], { contacts: false });
    await sensor.post([1, 2], { contacts: false });
    const backfill = await sensor.post([1, 2, 3]);
    await sensor.post([2]);
    await sensor.undo(first);
    await sensor.expectToHold([1, 2, 3]);
    await sensor.undo(backfill);
    expect(await sensor.count('GET /pt/v2/dns/passive')).toBe(2);
    expect(await sensor.count('GET /api/v1/contacts')).toBe(1);
  });

  test('from copies that lose what the source may no longer hold', async () => {
    const sensor = newSensor();
    await sensor.post([1, 50]);
    await sensor.post([1, 50]);
    const source = await sensor.id();
    await instance.services.sightings.remove({ source, before: START + 24 * HOUR_MS });
    await instance.services.sightings.remove({ source, kinds: ['contact'] });

    const engine = openEngine(instance.dataDir);
    const segments = engine.db.selectFrom('segments').select('key').where('source', '=', source);
    const { key } = await segments.executeTakeFirstOrThrow();
    const held = [];
    for await (const { copies } of copiesOf(engine.db, source, key)) held.push(...copies);
    await engine.close();
    expect(held.map(([, , records]) => records.map(([type]) => type))).toEqual([[], ['sighting']]);
  });
});
