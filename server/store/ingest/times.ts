import { latestCredibleTime, toIsoTime } from '#contract/time.ts';
import { type ReferenceRecords, Rejection } from '#server/records/sink.ts';

/** Dates past this cannot be written out. */
const LATEST_DATE = 8.64e15;

/**
 * A time as it is stored, or null for no time, which some tools write as 0. A time from a wrong
 * clock is rejected, since it would stay the newest for years and hide all that follows.
 */
export function credibleTime(time: number | null | undefined, now: number): number | null {
  if (time === null || time === undefined || time === 0) return null;
  if (time > 0 && time <= latestCredibleTime(now)) return Math.floor(time);
  if (!(time > 0 && time < LATEST_DATE)) throw new Rejection('the time is out of range');
  throw new Rejection(`the time ${toIsoTime(time)} is more than a day in the future`);
}

type TimeCheck<Record> = (
  record: Record,
  check: (time?: number | null) => number | null,
  now: number,
) => void;

/** The times of reference records that say when something happened, or which version is newer. */
const REFERENCE_TIMES: { [Type in keyof ReferenceRecords]?: TimeCheck<ReferenceRecords[Type]> } = {
  // An announced article's version is -1. Its indicators carry the version, and are rejected with it.
  article(article, check, now) {
    check(Math.max(article.version, 0));
    // Its indicators do not carry this date, so it is dated by the import and they keep their article.
    if (!article.published || article.published > latestCredibleTime(now)) article.published = null;
  },
  indicator(indicator, check) {
    check(Math.max(indicator.article.version, 0));
    for (const field of ['firstSeen', 'lastSeen'] as const) {
      if (typeof indicator[field] === 'number') indicator[field] = check(indicator[field]);
    }
  },
  profile: ({ modified }, check) => check(modified),
  relation: ({ modified }, check) => check(modified),
  cve: ({ modified }, check) => check(modified),
  kev: ({ released }, check) => check(released),
  epss: ({ scored }, check) => check(scored),
  'support-dates': ({ published }, check) => check(published),
};

/** Rejects a reference record that is dated in the future. */
export function checkReferenceTimes<Type extends keyof ReferenceRecords>(
  type: Type,
  record: ReferenceRecords[Type],
  now: number,
): void {
  REFERENCE_TIMES[type]?.(record, (time) => credibleTime(time, now), now);
}
