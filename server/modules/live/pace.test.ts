import { expect, test } from 'vitest';
import { Pace } from './pace.ts';

const MINUTE = 60_000;

function paceAfter(rate, ...calls) {
  const pace = new Pace(rate);
  for (const time of calls) pace.countCall(time);
  return pace;
}

test('a call waits until the oldest of the minute has left it', () => {
  expect(paceAfter({ perMinute: 2 }, 0).nextCallAt(5000)).toBe(5000);
  expect(paceAfter({ perMinute: 2 }, 0, 1000).nextCallAt(5000)).toBe(MINUTE);
});

test('the expected wait grows with the questions ahead', () => {
  const pace = paceAfter({ perMinute: 2 }, 0, 1000);
  const turns = [0, 1, 2, 3].map((ahead) => pace.nextCallAt(5000, { ahead }));
  expect(turns).toEqual([MINUTE, MINUTE + 1000, 2 * MINUTE, 2 * MINUTE + 1000]);
});

test('background work leaves half of the minute and of the day to people', () => {
  for (const rate of [{ perMinute: 4 }, { perMinute: 100, perDay: 4 }]) {
    const pace = paceAfter(rate, 0, 1000);
    expect([pace.hasRoom(2000, true), pace.hasRoom(2000, false)]).toEqual([false, true]);
  }
});
