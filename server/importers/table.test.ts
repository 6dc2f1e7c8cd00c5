import { expect, test } from 'vitest';
import { openFile } from '#server/store/ingest/content.ts';
import { workbook } from '#testing/office-files.ts';
import { hasHeader, tableRows } from './table.ts';

const layout = {
  columns: { host: ['host name', 'hosts'], note: ['note'] },
  required: ['host'],
} as const;

const open = (content) => openFile({ name: 'list', bytes: Buffer.from(content) });

async function read(content, warn = expect.unreachable) {
  const rows = [];
  for await (const row of tableRows(await open(content), layout, { warn })) {
    rows.push([row.get('host'), row.get('note')]);
  }
  return rows;
}

const ROWS = [
  ['a.example', 'one, two'],
  ['b.example', ''],
];

test.each([
  ['commas', 'host name,note\na.example,"one, two"\nb.example'],
  ['semicolons and another order', 'NOTE;Host_Name\none, two;a.example\n;b.example\n'],
  ['tabs', 'Host name\tNote\r\na.example\tone, two\r\nb.example\t\r\n'],
  ['bars', 'hosts | note\na.example | one, two\nb.example |'],
  ['titles and gaps', 'Hosts,\nMay "24"\n\nhost name,note\n,\na.example, "one, two" \n\nb.example'],
  ['a banner', '####\n# hosts,note\na.example,"one, two"\n# hosts,note\nb.example\n# end'],
  ['a workbook', workbook({ One: [['Ours'], ['Hosts', 'Note'], ROWS[0], [], ROWS[1]] })],
])('reads a table saved with %s', async (_, content) => {
  expect(await read(content)).toEqual(ROWS);
});

test('tells a table from other text', async () => {
  expect(hasHeader((await open('x;hosts\n1;a.example')).head, layout)).toBe(true);
  expect(hasHeader((await open('a.example\nb.example')).head, layout)).toBe(false);
});

test('a file that ends inside a quote gives the rows above it, and names that row', async () => {
  const warnings = [];
  const rows = await read('hosts\na.example\n"b.example\nc.example', (text) => warnings.push(text));
  expect(rows).toEqual([['a.example', '']]);
  expect(warnings).toEqual([expect.stringContaining('Row 3 opens')]);
});

test('a damaged row, or a damaged workbook, is named', async () => {
  await expect(read('hosts\na.example\n"b" c\nd.example')).rejects.toThrow(/^Row 3 /);
  await expect(read(workbook({ One: ROWS }).subarray(0, 200))).rejects.toThrow(/damaged/);
});
