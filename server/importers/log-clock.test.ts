import { expect, test } from 'vitest';
import { toIsoTime } from '#contract/time.ts';
import { LogClock } from './log-clock.ts';

function read(texts, { name = 'log', ...reading } = {}) {
  const now = Date.UTC(2025, 0, 10);
  const clock = new LogClock({ warn: () => undefined }, { name }, { now, ...reading });
  return texts.map((text) => toIsoTime(clock.ofValue(text)).slice(0, 16));
}

test.each([
  ['Dec 31 23:59:00', {}, '2024-12-31T23:59'],
  ['Jan  1 00:01:00', {}, '2025-01-01T00:01'],
  ['Feb 29 10:00:00', { now: Date.UTC(2026, 5) }, '2024-02-29T10:00'],
  ['Jun 30 10:00:00', { name: 'logs/syslog-20210701' }, '2021-06-30T10:00'],
  ['Jun 30 10:00:00', { modified: Date.UTC(2022, 6, 1) }, '2022-06-30T10:00'],
  ['Fri Mar  1 10:00:00 2019', {}, '2019-03-01T10:00'],
  ['Mar 1, 2024 @ 10:00:00.000', { timeZone: 'Asia/Kolkata' }, '2024-03-01T04:30'],
  ['2024-03-01T10:00:00-05:00', { timeZone: 'Asia/Tokyo' }, '2024-03-01T15:00'],
  ['3/4/2024 12:05:00 AM', {}, '2024-03-04T00:05'],
  ['3/4/2024 1:05:00 p.m.', { dateOrder: 'day-first' }, '2024-04-03T13:05'],
  ['01/09/2025 10:00:00', {}, '2025-01-09T10:00'],
  ['03.04.2024 10:00:00', {}, '2024-04-03T10:00'],
  ['1709287200000', { timeZone: 'Asia/Tokyo' }, '2024-03-01T10:00'],
])('%s with %j', (text, reading, time) => expect(read([text], reading)).toEqual([time]));

test('the hour that repeats in autumn is told apart by the order of the lines', () => {
  const texts = ['02:10', '02:50', '02:10', '03:00'].map((clock) => `Oct 27 ${clock}:00`);
  expect(read(texts, { timeZone: 'Europe/Berlin' })).toEqual(
    ['00:10', '00:50', '01:10', '02:00'].map((clock) => `2024-10-27T${clock}`),
  );
});

test.each(['yesterday', '2024-02-30 10:00:00', '13/13/2024 10:00'])('%s is rejected', (text) => {
  expect(() => read([text])).toThrow('the time cannot be read');
});
