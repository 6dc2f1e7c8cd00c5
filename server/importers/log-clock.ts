import { requireTime } from './json.ts';

const MINUTE_LENGTH = '2024-03-08T22:05:'.length;
const WITH_MILLISECONDS = /^.{16}:[0-5]\d\.\d{3,}(.*)$/;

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
    const milliseconds = Math.round(Number(value.slice(MINUTE_LENGTH, MINUTE_LENGTH + 6)) * 1000);
    if (text !== minute.text || zone !== minute.zone) {
      minute = { text, zone, time: requireTime(value, field) - milliseconds };
    }
    return minute.time + milliseconds;
  };
}
