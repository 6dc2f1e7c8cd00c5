// When a finding was dismissed or accepted, so that a lapse or a new decision rewrites no past month.
import { startOfMonth } from '#contract/time.ts';
import type { TriageRow } from '#server/modules/attack-surface/tables.ts';

/** `until` is null for a decision that does not expire. */
export type Pause = [from: number, until: number | null];

export const readPauses = (stored: string | null | undefined): Pause[] =>
  stored ? (JSON.parse(stored) as Pause[]) : [];

/** The pauses of a finding whose decision is replaced now. */
export function pausesAfter(
  earlier: TriageRow | undefined,
  decision: Pick<TriageRow, 'decision' | 'decidedAt' | 'expiresAt'>,
): string | null {
  const now = decision.decidedAt;
  const pauses = readPauses(earlier?.pauses).map(([from, until]): Pause => [
    from,
    Math.min(until ?? now, now),
  ]);
  if (setsAside(decision.decision)) pauses.push([now, decision.expiresAt]);
  return pauses.length > 0 ? JSON.stringify(pauses) : null;
}

export function setsAside(status: string | null): boolean {
  return status === 'dismissed' || status === 'accepted';
}

/** Cuts pauses out of a period. One that did not last the month leaves no trace. */
export function withoutPauses<Period extends { start: number; end: number; isSetAside: boolean }>(
  period: Period,
  pauses: readonly Pause[],
): Period[] {
  const parts: Period[] = [];
  let { start } = period;
  for (const [from, until] of pauses) {
    const end = Math.min(until ?? Infinity, period.end);
    const isBrief = end < Infinity && startOfMonth(end) <= startOfMonth(from);
    if (end <= start || isBrief) continue;
    if (from >= start) parts.push({ ...period, start, end: from, isSetAside: true });
    if (end === period.end) return parts;
    start = end;
  }
  return [...parts, { ...period, start }];
}
