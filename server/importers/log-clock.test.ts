import { expect, test } from 'vitest';
import { readTime } from '#contract/time.ts';
import { logClock } from './log-clock.ts';

test('agrees with the full reader as minutes, zones and forms change', () => {
  const times = [
    '2024-03-08T22:05:16.231213+0100',
    '2024-03-08T22:05:59.999999+0100',
    '2024-03-08T22:05:01.001000+0200',
    '2024-03-08T22:06:01.001000+0200',
    '2024-03-08T22:06:02.500',
    '2024-03-08T22:06:03Z',
    1_709_931_916.231,
  ];
  expect(times.map(logClock('timestamp'))).toEqual(times.map(readTime));
});

test('rejects a day that does not exist, each time', () => {
  const readClock = logClock('timestamp');
  expect(() => readClock('2024-02-30T22:05:16.231Z')).toThrow('timestamp is not a time');
  expect(() => readClock('2024-02-30T22:05:17.231Z')).toThrow('timestamp is not a time');
});
