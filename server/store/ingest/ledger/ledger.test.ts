import { createHash } from 'node:crypto';
import { crc32, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { migrate } from '#server/platform/db/migrate.ts';
import { openConnection } from '#server/platform/db/open.ts';
import { parseFile } from '#server/store/ingest/parse.ts';
import { sightingsMigrations } from '#server/store/sightings/embedded/migrations.ts';
import { openStore } from '#server/store/sightings/store.ts';
import { startInstance } from '#testing/instance.ts';
import { scratchFolder } from '#testing/scratch.ts';

const HEADER = '#separator \\x09\n#path\tdns\n#fields\tts\tid.orig_h\tquery\tanswers\tTTLs\n';
const START = Date.UTC(2024, 2, 1) / 1000;
const row = (number, name = 'NAME') =>
  `${START + number}.000000\t10.0.0.7\t${name}\t192.0.2.1\t3600.000000\n`;
const rows = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => row(from + n)).join('');
const log = (from, to) => HEADER + rows(from, to);

let instance;
let sources = 0;
beforeAll(async () => (instance = await startInstance()));
afterAll(() => instance.stop());

/** Imports each file, or file and options, into a new source. Counts its answers and contacts. */
async function importAll(...files) {
  const source = `source-${++sources}`;
  const query = `${source}.example`;
  const accounts = [];
  for (const [file, options] of files.map((each) => [each].flat())) {
    const content = file.replaceAll('NAME', query);
    accounts.push(await instance.analyst.upload(content, { source, ...options }));
  }
  const count = async (route) => (await instance.viewer.call(route, { query })).results[0]?.count;
  const held = {
    answers: await count('GET /pt/v2/dns/passive'),
    contacts: await count('GET /api/v1/contacts'),
  };
  return { accounts, held };
}

describe('each line counts once', () => {
  const cut = (text) => text.slice(0, -8);
  test.each([
    ['in overlapping excerpts', [log(1, 600), log(201, 800), log(401, 1000)], 1000],
    ['in excerpts, then their whole log', [log(1, 5), log(4, 8), log(1, 9), log(7, 10)], 10],
    ['in excerpts that share one line', [log(1, 3), log(3, 5), log(3, 5)], 5],
    [
      'in an excerpt cut by bytes',
      [log(1, 5), HEADER + row(2).slice(-9) + rows(3, 7), log(1, 8)],
      8,
    ],
    ['in an excerpt from the middle', [log(1, 300), log(20, 22)], 300],
    ['in a log cut inside its last column', [cut(log(1, 3)), log(1, 5), log(1, 6), log(2, 7)], 7],
    ['when that line is all that is new', [log(1, 2), cut(log(1, 3)), log(1, 4), log(1, 4)], 4],
    ['when that line is the first', [cut(log(1, 1)), log(1, 2)], 2],
    ['in a log cut in an earlier column', [log(1, 3).slice(0, -15), log(1, 4)], 4],
  ])('%s', async (_, files, lines) => {
    expect((await importAll(...files)).held).toEqual({ answers: lines, contacts: lines });
  });

  test('but a file’s identical lines all count', async () => {
    const { held } = await importAll(log(1, 3), HEADER + row(9) + rows(2, 3) + row(3));
    expect(held.answers).toBe(5);
  });

  test('and an excerpt starts at the longest run, where a line repeats', async () => {
    const { accounts } = await importAll(log(1, 1) + row(1) + log(1, 2), log(1, 1) + log(1, 3));
    expect(accounts[1]).toMatchObject({ read: 4, known: 3 });
  });
});

describe('importing again', () => {
  const without = (file) => [file, { contacts: false }];

  test('backfills contacts, apart from what is new', async () => {
    const { accounts, held } = await importAll(without(log(1, 3)), log(1, 5), log(1, 5));
    expect(accounts).toMatchObject([
      { added: 1, merged: 2, backfilled: 0 },
      { read: 5, known: 3, added: 0, merged: 4, backfilled: 3, warnings: [] },
      { known: 5, backfilled: 0, warnings: [expect.stringContaining('already known')] },
    ]);
    expect(held).toEqual({ answers: 5, contacts: 5 });
  });

  test('backfills each line once, whatever the pieces', async () => {
    const files = [without(log(1, 9)), log(1, 2), log(5, 6), without(log(1, 9)), log(1, 9)];
    const { accounts, held } = await importAll(...files);
    expect(accounts.map(({ backfilled }) => backfilled)).toEqual([0, 2, 2, 0, 5]);
    expect(held).toEqual({ answers: 9, contacts: 9 });
  });
});

test.each([
  ['empty', ''],
  ['empty and gzipped', gzipSync('')],
  ['only a header', HEADER],
])('a rotated log that is %s imports as nothing', async (_, file) => {
  const nothing = { state: 'done', read: 0, warnings: [expect.stringContaining('no records yet')] };
  expect(await instance.analyst.upload(file)).toMatchObject(nothing);
  expect(await instance.analyst.upload(file, { format: 'zeek' })).toMatchObject(nothing);
});

test('an empty file of a format that is no log fails', async () => {
  await expect(instance.analyst.upload('', { format: 'nmap' })).rejects.toThrow('is empty');
});

describe('outside the server', () => {
  const name = 'old.example';
  const lines = [1, 2, 3].map((number) => row(number, name));

  async function parse(store, source, text, now = Date.now(), options = {}) {
    const input = { name: 'dns.log', bytes: Buffer.from(HEADER + text) };
    const task = {
      input,
      format: 'zeek',
      source,
      contacts: true,
      now,
      batchRows: 1000,
      ...options,
    };
    let last;
    for await (last of parseFile(task, store.segments)) {
      const references = { types: [], added: 0 };
      await store.write({ ...last.records, source, segments: last.segments, references });
    }
    return { known: last.known, rejected: last.rejected, taken: last.records.received };
  }

  test('a batch of several segments is known again, in place and by time', async () => {
    const store = openUpgraded();
    const lines = (from, to) => rows(from, to).replaceAll('NAME', name);
    const options = { heldRows: 1e6, batchRows: 1e6, contacts: false };
    const read = (text) => parse(store, 3, text, Date.now(), options);

    expect(await read(lines(1, 120_050))).toMatchObject({ known: 0, taken: 120_050 });
    expect(await store.segments.keysWithin(3, { firstSeen: 0, lastSeen: Date.now() })).toHaveLength(
      2,
    );
    expect(await read(lines(119_991, 120_060))).toMatchObject({ known: 60, taken: 10 });
    expect(await read(row(0, name) + lines(119_999, 120_002))).toMatchObject({
      known: 4,
      taken: 1,
    });
  });

  /** Two sources hold the lines as 0.1.0 noted them. Only the first holds a contact. */
  function openUpgraded() {
    const dataDir = scratchFolder();
    const connection = openConnection(dataDir, 'sightings');
    migrate(connection, sightingsMigrations.slice(0, 1));
    let checksum = 0;
    const checks = Uint32Array.from(lines, (line) => (checksum = crc32(line.trim(), checksum)));
    const key = `0:0:${createHash('sha256').update(lines[0].trim()).digest('base64url')}`;
    const insert = connection.prepare('insert into segments values (?, ?, ?)');
    for (const source of [1, 2]) insert.run(source, key, Buffer.from(checks.buffer));
    connection.exec(
      "insert into sightings values ('a', 'contact', '', 'b', 1, 0, 1, 1, 1, 0, 0, 0)",
    );
    migrate(connection, sightingsMigrations);
    connection.close();
    const store = openStore({ dataDir });
    onTestFinished(() => store.close());
    return store;
  }

  test('the lines that 0.1.0 stored are known, and lack contacts if their source has none', async () => {
    const store = openUpgraded();
    expect(await parse(store, 1, lines.join(''))).toMatchObject({ known: 3, taken: 0 });
    expect(await parse(store, 1, lines.slice(1).join(''))).toMatchObject({ known: 2, taken: 0 });
    expect(await parse(store, 2, lines.join(''))).toMatchObject({ known: 3, taken: 3 });
  });

  test('a rejected line is taken once it can be read', async () => {
    const store = openUpgraded();
    const text = lines[0] + row(5 * 86_400, name);
    expect(await parse(store, 3, text, START * 1000)).toMatchObject({ rejected: 1, taken: 2 });
    expect(await parse(store, 3, text, START * 1000)).toMatchObject({ known: 2, taken: 0 });
    expect(await parse(store, 3, text)).toMatchObject({ known: 2, taken: 2 });
    expect(await parse(store, 3, text)).toMatchObject({ known: 2, taken: 0 });
  });
});
