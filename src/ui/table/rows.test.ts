import { expect, test } from 'vitest';
import { loadAllRows, rowsToCsv, rowsToJson, selectRows } from './rows.ts';

const columns = [
  { id: 'name', header: 'Name', value: (row) => row.name },
  { id: 'port', header: 'Port', value: (row) => row.port },
  { id: 'tags', header: 'Tags', value: (row) => row.tags, visible: false },
  { id: 'actions', header: 'Actions' },
];
const rows = [
  { name: 'host10', port: 8080, tags: ['web'] },
  { name: 'host9', port: 443, tags: ['web', 'tls'] },
  { name: 'Mail', port: 25, tags: [] },
];

test.each([
  [{ sort: 'name', order: 'asc' }, ['host9', 'host10', 'Mail'], 3],
  [{ sort: 'port', order: 'desc', size: 2, page: 1 }, ['Mail'], 3],
  [{ filter: ' mAIL' }, ['Mail'], 1],
  [{ filters: { tags: ['tls', 'other'] } }, ['host9'], 1],
  [{ filters: { tags: 'web', port: '25' } }, [], 0],
])('a list in memory answers %j', (params, names, total) => {
  const page = selectRows(rows, columns, { page: 0, size: 25, filters: {}, ...params });
  expect([page.rows.map((row) => row.name), page.total]).toEqual([names, total]);
});

test.each([3, 5])('an export reads every page once when the total says %i', async (total) => {
  const load = async (page) => ({ rows: rows.slice(page * 2, page * 2 + 2), total });
  expect(await loadAllRows(load)).toEqual(rows);
});

test('an export holds every column that has a value, drawn or not', async () => {
  expect(await rowsToCsv(columns, [rows[1]])).toBe(
    '\ufeff"Name","Port","Tags"\r\n"host9",443,"web; tls"\r\n',
  );
});

test('an export holds the fields of a column that fetches its own', async () => {
  const fetchFields = async () => [{ id: 'score', header: 'Score', value: (row) => row.port + 1 }];
  const withFetched = [columns[0], { id: 'reputation', header: 'Reputation', fetchFields }];
  expect(await rowsToCsv(withFetched, [rows[2]])).toBe('\ufeff"Name","Score"\r\n"Mail",26\r\n');
  expect(JSON.parse(await rowsToJson(withFetched, [rows[2]]))).toEqual([{ ...rows[2], score: 26 }]);
});
