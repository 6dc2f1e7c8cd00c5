import { HOUR_MS } from '#contract/time.ts';
import type { Target } from '#server/records/scanner-finding.ts';
import { addVisit } from '#server/records/scanner-visits.ts';
import type { Sink } from '#server/records/sink.ts';

/** In one file, results on a host that lie further apart than this are of different scans. */
export const LONGEST_PAUSE_MS = 12 * HOUR_MS;

export type NoteVisit = (target: Target, time: number | null) => void;

/** For files that list results one by one: works out from their times when each host was scanned. */
export function trackVisits(sink: Sink, tool: string): NoteVisit {
  const runsOf = new Map<string, { run: number | null; first: number; last: number }[]>();

  return ({ hostname, address }, time) => {
    const at = time ?? 0;
    const runs = runsOf.get(`${hostname} ${address}`) ?? [];
    runsOf.set(`${hostname} ${address}`, runs);

    const known = runs.findLast(
      ({ first, last }) => first - LONGEST_PAUSE_MS <= at && at <= last + LONGEST_PAUSE_MS,
    );
    const visit = known ?? { run: time, first: Infinity, last: at };
    if (!known) runs.push(visit);
    if (at < visit.first) addVisit(sink, { hostname, address, tool, run: visit.run }, time);
    visit.first = Math.min(visit.first, at);
    visit.last = Math.max(visit.last, at);
  };
}
