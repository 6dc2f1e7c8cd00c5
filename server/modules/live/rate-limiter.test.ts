import { expect, test } from 'vitest';
import { RateLimiter } from './rate-limiter.ts';

const MINUTE = 60_000;

function limiterAfter(rate, ...calls) {
  const limiter = new RateLimiter(rate);
  for (const time of calls) limiter.countCall(time);
  return limiter;
}

test('a call waits until the oldest of the minute has left it', () => {
  expect(limiterAfter({ perMinute: 2 }, 0).nextCallAt(5000)).toBe(5000);
  expect(limiterAfter({ perMinute: 2 }, 0, 1000).nextCallAt(5000)).toBe(MINUTE);
});

test('the expected wait grows with the questions ahead', () => {
  const limiter = limiterAfter({ perMinute: 2 }, 0, 1000);
  const turns = [0, 1, 2, 3].map((ahead) => limiter.nextCallAt(5000, { ahead }));
  expect(turns).toEqual([MINUTE, MINUTE + 1000, 2 * MINUTE, 2 * MINUTE + 1000]);
});

test('background work leaves half of the minute and of the day to people', () => {
  for (const rate of [{ perMinute: 4 }, { perMinute: 100, perDay: 4 }]) {
    const limiter = limiterAfter(rate, 0, 1000);
    expect([limiter.hasRoom(2000, true), limiter.hasRoom(2000, false)]).toEqual([false, true]);
  }
});

test('the limits of a second and of an hour hold beside that of a minute', () => {
  expect(limiterAfter({ perMinute: 50, perSecond: 1 }, 0).nextCallAt(10)).toBe(1000);
  const hourly = limiterAfter({ perMinute: 5, perHour: 2 }, 0, 2 * MINUTE);
  expect(hourly.nextCallAt(4 * MINUTE)).toBe(60 * MINUTE);
});
