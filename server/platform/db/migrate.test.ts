import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { migrate } from './migrate.ts';

const first = { name: '0001-a', sql: 'create table a (x); insert into a values (1)' };
const second = { name: '0002-b', sql: 'alter table a add column y default 2' };
const rowsOf = (connection) => connection.prepare('select * from a').all();

test('migrations run once each, in the order of their names', () => {
  const connection = new Sqlite(':memory:');
  migrate(connection, [second, first]);
  migrate(connection, [second, first]);
  expect(rowsOf(connection)).toEqual([{ x: 1, y: 2 }]);
});

test('a failing migration changes nothing', () => {
  const connection = new Sqlite(':memory:');
  migrate(connection, [first]);
  const broken = { name: '0003-c', sql: 'delete from a; select * from missing' };
  expect(() => migrate(connection, [first, second, broken])).toThrow('missing');
  expect(rowsOf(connection)).toEqual([{ x: 1 }]);
});

test('a database from a newer version is refused', () => {
  const connection = new Sqlite(':memory:');
  migrate(connection, [first, second]);
  expect(() => migrate(connection, [first])).toThrow('written by a newer Spoor');
});
