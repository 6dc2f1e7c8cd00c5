import { expect, test } from 'vitest';
import { dayIndex, dayName, intensity, monthLabel, weeksUpTo } from './calendar.ts';

test('weeks run from Monday to Sunday, and a month is named over its first Monday', () => {
  const mondays = weeksUpTo(dayIndex('2024-03-10'), 3);
  expect(mondays.map(dayName)).toEqual(['2024-02-19', '2024-02-26', '2024-03-04']);
  expect(mondays.map(monthLabel)).toEqual([null, null, 'Mar']);
});

test('a quiet day still shows beside a very busy one', () => {
  expect([1, 100, 100_000].map((count) => intensity(count, 100_000))).toEqual([1, 2, 4]);
});
