import type { WhoisRecord } from '#contract/routes/lookup/whois.ts';
import { DAY_MS, readTime } from '#contract/time.ts';
import type { TimeRange } from '#src/entity/lookup/time-range.ts';

/** Numbered from the oldest, so that a link outlives new versions and any time range. */
export type Version = WhoisRecord & { number: number };

const DAY_LENGTH = 'YYYY-MM-DD'.length;

/** Of records newest first, those in force during a range: each holds until the next replaces it. */
export function versionsDuring(
  records: readonly WhoisRecord[],
  { start, end }: TimeRange,
): Version[] {
  const from = readTime(start) ?? -Infinity;
  const until = (readTime(end) ?? Infinity) + (end?.length === DAY_LENGTH ? DAY_MS : 1000);
  const beginning = (index: number): number => readTime(records[index]?.firstSeen) ?? Infinity;
  return records
    .map((record, index) => ({ ...record, number: records.length - index }))
    .filter((_, index) => beginning(index) < until && beginning(index - 1) > from);
}
