import { constants, gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openFile } from './content.ts';

const LONG = Array.from({ length: 40_000 }, (_, number) => `line ${number * 7919}\n`).join('');

async function readAll(bytes) {
  const file = await openFile({ name: 'file', bytes });
  let text = '';
  for await (const chunk of file.chunks()) {
    text += chunk;
    // A reader that is slower than zlib leaves output waiting when the input ends.
    await new Promise(setImmediate);
  }
  return { text, endsEarly: file.endsEarly() };
}

test.each([
  ['plain', Buffer.from(LONG)],
  ['gzip', gzipSync(LONG)],
  ['joined gzip', Buffer.concat([gzipSync(LONG.slice(0, 99)), gzipSync(LONG.slice(99))])],
  ['gzip padded with zeros', Buffer.concat([gzipSync(LONG), Buffer.alloc(512)])],
])('reads a %s file whole', async (_, bytes) => {
  expect(await readAll(bytes)).toEqual({ text: LONG, endsEarly: false });
});

test.each([5, 200, 70_000, -9, -4, -1])(
  'keeps all that a gzip file cut at byte %i holds',
  async (end) => {
    const cut = gzipSync(LONG).subarray(0, end);
    const text = gunzipSync(cut, { finishFlush: constants.Z_SYNC_FLUSH }).toString();
    expect(await readAll(cut)).toEqual({ text, endsEarly: true });
  },
);

test('notices a cut whose last bytes look like a size', async () => {
  const stored = gzipSync('abc\x01\0\0\0def', { level: 0 });
  expect((await readAll(stored.subarray(0, -11))).endsEarly).toBe(true);
});

test('refuses damaged gzip data', async () => {
  await expect(readAll(gzipSync(LONG).fill(7, 50_000, 50_010))).rejects.toThrow(
    'The gzip data is damaged',
  );
});

test('refuses a file that expands as no real data does', async () => {
  const member = gzipSync(Buffer.alloc(2 ** 22, 'a'));
  await expect(readAll(Buffer.concat(Array(20).fill(member)))).rejects.toThrow(
    'expands more than 500 times',
  );
});

test('the head of a long file has whole lines only, and says that it is not all', async () => {
  const { head } = await openFile({
    name: 'file',
    bytes: Buffer.from(`one\n\n${'a'.repeat(300_000)}`),
  });
  expect(head).toMatchObject({ lines: ['one'], complete: false });
});

test('a missing file is an error of its own', async () => {
  await expect(openFile({ name: 'file', path: '/no/such/file' })).rejects.toThrow('ENOENT');
});
