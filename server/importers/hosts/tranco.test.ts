import { expect, test } from 'vitest';
import { readContent } from '#testing/read-file.ts';

const rows = (line) =>
  ['a', 'b', 'c'].map((label, n) => line(n + 1, `${label}.example`)).join('\n');
const PLAIN = rows((rank, name) => `${rank},${name}`);
const read = (content, name = 'top-1m.csv') => readContent(content, { name });

test.each([
  ['a header', `Domain;Rank\n${rows((rank, name) => `${name};${rank}`)}`, 0],
  ['spaces after commas', rows((rank, name) => `${rank}, ${name}`), 0],
  ['empty columns', rows((rank, name) => `,${rank},"${name}",`), 0],
  ['ranks with a point', rows((rank, name) => `${rank}.0,${name}`), 0],
  ['a title', `Popular sites,\n,\n${PLAIN}`, 1],
])('a ranking is read with %s', async (_, content, rejected) => {
  const { references, rejections } = await read(content);
  expect(references.map(({ record }) => record)).toEqual([
    { name: 'a.example', rank: 1, opensList: true },
    { name: 'b.example', rank: 2, opensList: false },
    { name: 'c.example', rank: 3, opensList: false },
  ]);
  expect(rejections).toHaveLength(rejected);
});

test('a bad first row is rejected alone, and the next opens the list', async () => {
  const { references, rejections } = await read(PLAIN.replace('1,', 'n/a,'));
  expect(rejections).toEqual([{ position: 'row 1', reason: 'not a rank and a domain' }]);
  expect(references[0].record).toEqual({ name: 'b.example', rank: 2, opensList: true });
});

test('a long numbered list is a ranking, unless it says that it holds indicators', async () => {
  const name = `${'a'.repeat(60)}.${'b'.repeat(60)}.example`;
  const long = Array.from({ length: 2100 }, (_, index) => `${index + 1},${name}`).join('\n');
  expect((await read(long, 'download.csv')).format).toBe('tranco');
  expect((await read(long, 'blocklist.csv')).format).toBe('indicator-list');
});
