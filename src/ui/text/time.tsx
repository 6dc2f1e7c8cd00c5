import type { ReactNode } from 'react';
import { readTime, toDay, toIsoTime, toPlainTime } from '#contract/time.ts';
import { Absent } from '#src/ui/layout/facts.tsx';
import { formatAge } from './format.ts';

const DATE_ONLY = /^\d{4}-\d\d-\d\d$/;
const LENGTHS = { minute: 16, second: 19 };

export interface TimeProps {
  /** In any form that the API uses. A date without a time stays a date. */
  value: string | number | null | undefined;
  precision?: 'day' | 'minute' | 'second';
  /** Adds "3 days ago", or with `only`, shows just that and the time on hover. */
  age?: boolean | 'only';
}

function DayAndClock({ written }: { written: string }): ReactNode {
  const [day, clock] = written.split(' ');
  return (
    <>
      <span className="whitespace-nowrap">{day}</span>{' '}
      <span className="whitespace-nowrap">
        {clock} <span className="text-muted">UTC</span>
      </span>
    </>
  );
}

export function Time({ value, precision = 'minute', age }: TimeProps): ReactNode {
  const time = readTime(value);
  if (time === null) return value || <Absent />;

  const isDay = precision === 'day' || DATE_ONLY.test(String(value));
  const written = isDay ? toDay(time) : toPlainTime(time).slice(0, LENGTHS[precision]);
  const dateTime = isDay ? written : toIsoTime(time);
  if (age === 'only') {
    return (
      <time dateTime={dateTime} title={`${written} UTC`} className="whitespace-nowrap">
        {formatAge(time)}
      </time>
    );
  }
  return (
    <>
      <time
        dateTime={dateTime}
        title={formatAge(time)}
        className="tracking-tight whitespace-nowrap tabular-nums [word-spacing:0.1em]"
      >
        {isDay ? written : <DayAndClock written={written} />}
      </time>
      {age && <span className="whitespace-nowrap text-muted"> · {formatAge(time)}</span>}
    </>
  );
}
