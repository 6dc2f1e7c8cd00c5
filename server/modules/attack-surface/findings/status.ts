import type { FindingStatus } from '#contract/terms/findings.ts';
import type {
  EarlierFinding,
  FindingFacts,
  FindingState,
  RaiseReason,
  TriageRow,
} from '#server/modules/attack-surface/tables.ts';
import { historyOf } from './history.ts';

type Earlier = EarlierFinding | undefined;

function statusOf(facts: FindingFacts, triage: TriageRow | undefined, now: number): FindingStatus {
  if (facts.endedAt !== null) return facts.superseded ? 'superseded' : 'closed';
  if (!triage?.decision || (triage.expiresAt ?? Infinity) <= now) return 'open';
  const wasSeenAgain = triage.decision === 'fixed' && facts.lastSeen > triage.seenUpTo;
  return wasSeenAgain ? 'open' : triage.decision;
}

const isMended = (status: FindingStatus): boolean => status === 'closed' || status === 'fixed';

type Dates = Pick<FindingState, 'raisedAt' | 'closedAt' | 'formerDates'>;

/** An undo raises nothing anew. If it takes a reopening or an escalation back, the old dates return. */
function datesAfterUndo(
  facts: FindingFacts,
  status: FindingStatus,
  earlier: NonNullable<Earlier>,
  undoneFrom: number,
): Dates {
  const { raisedAt, closedAt, formerDates } = earlier;
  const isMendedAgain = isMended(status) && !isMended(earlier.status);
  const isMilder =
    facts.exploited < earlier.exploited ||
    (earlier.priority === 'high' && facts.priority !== 'high');
  if (!formerDates || raisedAt < undoneFrom || !(isMendedAgain || isMilder)) {
    return { raisedAt, closedAt, formerDates };
  }
  return { ...(JSON.parse(formerDates) as Dates), formerDates: null };
}

function nextDates(
  facts: FindingFacts,
  status: FindingStatus,
  earlier: Earlier,
  now: number,
): Dates {
  if (!earlier) {
    // One that came and went before we heard of it belongs to those days and not to today.
    const { since, endedAt } = facts;
    const raisedAt = endedAt === null ? now : Math.min(since, endedAt);
    return { raisedAt, closedAt: endedAt, formerDates: null };
  }
  const { raisedAt, closedAt, formerDates } = earlier;
  if (!raiseReason(facts, status, earlier)) return { raisedAt, closedAt, formerDates };
  return { raisedAt: now, closedAt, formerDates: JSON.stringify({ raisedAt, closedAt }) };
}

/**
 * Where a finding stands, given its evidence, what people decided, and where it stood before.
 * `undoneFrom` is 0 unless an import that began then is being undone.
 */
export function nextState(
  facts: FindingFacts,
  triage: TriageRow | undefined,
  earlier: Earlier,
  now: number,
  undoneFrom: number,
): FindingState {
  const status = statusOf(facts, triage, now);
  const { raisedAt, closedAt, formerDates } =
    earlier && undoneFrom
      ? datesAfterUndo(facts, status, earlier, undoneFrom)
      : nextDates(facts, status, earlier, now);
  const { openedAt, fixedAt, pastFixes } = historyOf(facts, status, triage, earlier);
  return {
    status,
    owner: triage?.owner ?? null,
    raisedAt,
    closedAt: isMended(status) ? (closedAt ?? now) : null,
    formerDates,
    openedAt,
    fixedAt,
    pastFixes,
  };
}

/** Whether a decision has just run out. That is worth an alert, but moves no due date. */
export function hasLapsed(triage: TriageRow | undefined, earlier: Earlier, now: number): boolean {
  if (!triage || earlier?.status !== triage.decision) return false;
  return (triage.expiresAt ?? Infinity) <= now;
}

/** Why an open finding deserves an alert, if it does. One that a person restores does not. */
export function raiseReason(
  facts: FindingFacts,
  status: FindingStatus,
  earlier: Earlier,
): RaiseReason | null {
  if (status !== 'open') return null;
  if (!earlier) return 'new';
  if (earlier.status === 'closed' || earlier.status === 'superseded') return 'reopened';
  if (earlier.status === 'fixed' && facts.lastSeen > earlier.lastSeen) return 'reopened';
  const becameHigh = facts.priority === 'high' && earlier.priority !== 'high';
  return becameHigh || facts.exploited > earlier.exploited ? 'escalated' : null;
}
