import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '#testing/property.ts';
import { toCsv } from './csv.ts';

const readBack = (...cells) =>
  parse(
    toCsv(
      cells.map(() => 'column'),
      [cells],
    ),
    { bom: true },
  )[1];

test('free text survives, and other cells are written plainly', () => {
  expect(readBack('v=spf1 "a", b', 'two\nlines', 'Müller', -5, true, null, ['a', 'b'])).toEqual([
    'v=spf1 "a", b',
    'two\nlines',
    'Müller',
    '-5',
    'true',
    '',
    'a; b',
  ]);
});

test.each(['=Müller, GmbH', '+1', '-1+2', '@SUM(A1)', '\t=1', ' =1', '\n=1', '＝1'])(
  '%j opens as text',
  (text) => {
    expect(readBack(text, [text])).toEqual([`'${text}`, `'${text}`]);
  },
);

test('a reader gets back any text, at most with an apostrophe before it', () => {
  forAll(fc.string({ unit: fc.constantFrom(...'a",;=\r\n\t ü') }), (text) => {
    const [cell, last] = readBack(text, 'last');
    expect([cell.replace(/^'/, ''), last]).toEqual([text, 'last']);
  });
});
