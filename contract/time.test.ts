import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '#testing/property.ts';
import { dayNumber, readTime, toDay, toIsoTime, toPlainTime } from './time.ts';

test.each([
  ['2024-03-08T22:05:16.231213+0100', '2024-03-08T21:05:16.231Z'],
  ['2024-03-08T16:35:16,2-04:30', '2024-03-08T21:05:16.200Z'],
  ['2024-03-08 22:05:16 +01', '2024-03-08T21:05:16.000Z'],
  ['2024-03-08 22:05:16 +0100 CET', '2024-03-08T21:05:16.000Z'],
  ['2024-03-08 21:05:16 UTC', '2024-03-08T21:05:16.000Z'],
  ['2024-03-08+21:05:16', '2024-03-08T21:05:16.000Z'],
  ['2024/03/08 21:05', '2024-03-08T21:05:00.000Z'],
  ['2024-02-29', '2024-02-29T00:00:00.000Z'],
  ['1709931916.231999', '2024-03-08T21:05:16.231Z'],
  ['1.709931916231E9', '2024-03-08T21:05:16.231Z'],
  [1_709_931_916_231, '2024-03-08T21:05:16.231Z'],
  [1_709_931_916_231_000, '2024-03-08T21:05:16.231Z'],
  ['1709931916231213000', '2024-03-08T21:05:16.231Z'],
  // Zeek on a capture whose clock was never set.
  ['42.500000', '1970-01-01T00:00:42.500Z'],
])('%s is %s', (input, iso) => {
  expect(toIsoTime(readTime(input))).toBe(iso);
});

test.each([
  '2023-02-29',
  '2024-13-01',
  '2024-03-00',
  '2024-03-08T24:00:00Z',
  '2024-03-08T10:00:00+9900',
  '0001-01-01T00:00:00Z',
  '03/08/2024',
  '20240308',
  '',
  -1,
  Number.NaN,
  null,
])('%j is no time', (input) => {
  expect(readTime(input)).toBeNull();
});

test('every spelling of a time reads back to the millisecond', () => {
  forAll(fc.integer({ min: 2e11, max: 4e12 }), (time) => {
    const spellings = [toIsoTime(time), time, time / 1000, (time / 1000).toFixed(6), time * 1000];
    expect(spellings.map(readTime)).toEqual(spellings.map(() => time));
  });
});

test('a day is a UTC day, whatever the machine’s zone', () => {
  const time = readTime('2024-02-04T23:30:00Z');
  expect([toDay(time), toPlainTime(time), dayNumber(time)]).toEqual([
    '2024-02-04',
    '2024-02-04 23:30:00',
    19_757,
  ]);
});
