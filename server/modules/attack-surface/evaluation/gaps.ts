import { earliest } from '#contract/time.ts';
import type { Gap, Seen } from '#server/modules/attack-surface/insights/evidence.ts';

type Span = Pick<Seen, 'firstSeen' | 'lastSeen'>;

/**
 * Stored evidence has only a first and a last time. Proof of absence between the two makes a gap,
 * which lasts until the next of the `scanTimes`.
 */
export function gapsIn(item: Span, absences: readonly Span[], scanTimes: number[]): Gap[] {
  return absences
    .filter(({ firstSeen }) => item.firstSeen < firstSeen && firstSeen < item.lastSeen)
    .map(({ firstSeen, lastSeen }) => {
      const next = earliest(scanTimes.filter((time) => time > lastSeen));
      return [firstSeen, Math.min(next ?? Infinity, item.lastSeen)];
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
