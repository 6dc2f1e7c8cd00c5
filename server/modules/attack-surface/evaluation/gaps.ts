import { earliest } from '#contract/time.ts';
import type { Gap, Seen } from '#server/modules/attack-surface/insights/evidence.ts';

type Span = Pick<Seen, 'firstSeen' | 'lastSeen' | 'times'>;

/**
 * Proof of absence between an item's first and last time makes a gap. It lasts until the item's
 * next known sighting, or the first of the `scanTimes` after the absence.
 */
export function gapsIn(item: Span, absences: readonly Span[], scanTimes: number[]): Gap[] {
  return absences.flatMap(({ firstSeen, lastSeen, times = [] }) => {
    const nextScan = earliest(scanTimes.filter((time) => time > lastSeen));
    return [...new Set([firstSeen, ...times])]
      .filter((goneAt) => item.firstSeen < goneAt && goneAt < item.lastSeen)
      .map((goneAt): Gap => {
        const sightings = item.times?.filter((time) => time >= goneAt) ?? [];
        return [goneAt, Math.min(nextScan ?? Infinity, item.lastSeen, ...sightings)];
      });
  });
}

export function withGaps<Item extends Seen>(item: Item, gaps: Gap[]): Item {
  return gaps.length === 0 ? item : { ...item, gaps: [...(item.gaps ?? []), ...gaps] };
}

/** The stretches of time in which a piece of evidence stood. */
function stretchesOf({ firstSeen, endedAt, gaps = [] }: Seen): [from: number, to: number][] {
  const stretches: [number, number][] = [];
  const end = endedAt ?? Infinity;
  let from = firstSeen;
  for (const [goneAt, backAt] of gaps.toSorted((a, b) => a[0] - b[0])) {
    if (backAt > end || backAt <= firstSeen) continue;
    if (goneAt > from) stretches.push([from, goneAt]);
    from = Math.max(from, backAt);
  }
  return [...stretches, [from, end]];
}

/** When none of a finding's evidence stood, between times when some did. */
export function sharedGaps(evidence: readonly Seen[]): Gap[] {
  if (evidence.every(({ endedAt, gaps }) => endedAt === null && !gaps)) return [];

  const gaps: Gap[] = [];
  let reached: number | null = null;
  for (const [from, to] of evidence.flatMap(stretchesOf).sort((a, b) => a[0] - b[0])) {
    if (reached !== null && from > reached) gaps.push([reached, from]);
    reached = Math.max(reached ?? to, to);
  }
  return gaps;
}
