import { requireTime } from './json.ts';

const MINUTE_LENGTH = '2024-03-08T22:05:'.length;
const WITH_MILLISECONDS = /^.{16}:[0-5]\d\.\d{3,}(.*)$/;
const DIGIT_ZERO = '0'.charCodeAt(0);

/** The milliseconds since the minute began, from the `07.123` that follows it. */
function withinMinute(value: string): number {
  const digit = (place: number): number => value.charCodeAt(MINUTE_LENGTH + place) - DIGIT_ZERO;
  return digit(0) * 10_000 + digit(1) * 1000 + digit(3) * 100 + digit(4) * 10 + digit(5);
}

/**
 * Reads the times of one log, as `requireTime` does. Line after line falls in the same minute, and
 * then only its seconds are read, which is several times faster.
 */
export function logClock(field: string): (value: unknown) => number {
  let minute = { text: '', zone: '', time: 0 };

  return (value) => {
    const zone = typeof value === 'string' ? WITH_MILLISECONDS.exec(value)?.[1] : undefined;
    if (typeof value !== 'string' || zone === undefined) return requireTime(value, field);

    const text = value.slice(0, MINUTE_LENGTH);
    const milliseconds = withinMinute(value);
    if (text !== minute.text || zone !== minute.zone) {
      minute = { text, zone, time: requireTime(value, field) - milliseconds };
    }
    return minute.time + milliseconds;
  };
}
