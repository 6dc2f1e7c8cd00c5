import type { EventGap } from '#contract/routes/intel/events.ts';
import { DAY_MS, dayNumber, toIsoTime } from '#contract/time.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import type { CoveredDay } from '#server/store/events/model.ts';

type Span = [start: number, end: number];

/** The parts of a sensor's period that lie before its first event, or on days with none. */
function uncovered([first, last]: Span, days: readonly CoveredDay[]): Span[] {
  const gaps: Span[] = [];
  let from = first;
  days.forEach(({ day, firstSeen }, index) => {
    gaps.push([from, (index === 0 ? firstSeen : day * DAY_MS) - 1]);
    from = (dayNumber(firstSeen) + 1) * DAY_MS;
  });
  return [...gaps, [from, last]];
}

/** `coverage` is that of all time, oldest first. */
export async function findGaps(
  intel: IntelView,
  coverage: readonly CoveredDay[],
  { start = -Infinity, end = Infinity }: { start?: number; end?: number },
): Promise<EventGap[]> {
  const totals = await intel.services.sightings.sourceTotals();
  return ownSensors(intel).all.flatMap(({ id, name }) => {
    const { firstSeen = null, lastSeen = null } = totals.find(({ source }) => source === id) ?? {};
    if (firstSeen === null || lastSeen === null) return [];

    const days = coverage.filter(({ source }) => source === id);
    return uncovered([firstSeen, lastSeen], days)
      .map(([from, to]): Span => [Math.max(from, start), Math.min(to, end)])
      .filter(([from, to]) => from <= to)
      .map(([from, to]) => ({ source: name, start: toIsoTime(from), end: toIsoTime(to) }));
  });
}
