import { expect, test } from 'vitest';
import { countOf, formatAge, formatBytes, revealHidden, shorten } from './format.ts';

test('counts agree with their noun', () => {
  expect([0, 1, 1200].map((count) => countOf(count, 'record'))).toEqual([
    '0 records',
    '1 record',
    '1,200 records',
  ]);
  expect(countOf(2, ['address', 'addresses'])).toBe('2 addresses');
});

test('sizes are decimal', () => {
  expect([1, 999, 1000, 2_500_000_000].map(formatBytes)).toEqual([
    '1 byte',
    '999 bytes',
    '1.0 kB',
    '2.5 GB',
  ]);
});

test.each([
  ['2024-03-01T11:59:30Z', 'just now'],
  ['2024-03-01T10:01:00Z', '1 hour ago'],
  ['2024-02-27T12:00:00Z', '3 days ago'],
  ['2024-05-05T12:00:00Z', 'in 2 months'],
])('at noon on 1 March 2024, %s is %s', (time, age) => {
  expect(formatAge(Date.parse(time), Date.parse('2024-03-01T12:00:00Z'))).toBe(age);
});

test('a long host name keeps its domain', () => {
  const short = shorten(`${'a'.repeat(200)}.example.co.uk`, 30);
  expect(short).toMatch(/^a+…a+\.example\.co\.uk$/);
  expect(short).toHaveLength(30);
});

test('characters that draw nothing are spelt out, and line breaks are kept', () => {
  expect(revealHidden('a\u200bb\u202e\0\nü')).toBe('a‹U+200B›b‹U+202E›‹U+0000›\nü');
});
