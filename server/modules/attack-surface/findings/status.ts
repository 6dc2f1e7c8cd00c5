import type { FindingStatus } from '#contract/terms/findings.ts';
import type {
  FindingFacts,
  FindingState,
  RaiseReason,
  TriageRow,
} from '#server/modules/attack-surface/tables.ts';

type Earlier = (FindingFacts & FindingState) | undefined;

function statusOf(facts: FindingFacts, triage: TriageRow | undefined, now: number): FindingStatus {
  if (facts.endedAt !== null) return 'closed';
  if (!triage?.decision || (triage.expiresAt ?? Infinity) <= now) return 'open';
  const wasSeenAgain = triage.decision === 'fixed' && facts.lastSeen > triage.seenUpTo;
  return wasSeenAgain ? 'open' : triage.decision;
}

const isMended = (status: FindingStatus): boolean => status === 'closed' || status === 'fixed';

/** Where a finding stands, given its evidence, what people decided, and where it stood before. */
export function nextState(
  facts: FindingFacts,
  triage: TriageRow | undefined,
  earlier: Earlier,
  now: number,
): FindingState {
  const status = statusOf(facts, triage, now);
  const owner = triage?.owner ?? null;
  if (!earlier && facts.endedAt !== null) {
    // It came and went before we heard of it, so it belongs to those days and not to today.
    return {
      status,
      owner,
      raisedAt: Math.min(facts.since, facts.endedAt),
      closedAt: facts.endedAt,
    };
  }
  const raisedAt = !earlier || raiseReason(facts, status, earlier) ? now : earlier.raisedAt;
  return {
    status,
    owner,
    raisedAt,
    closedAt: isMended(status) ? (earlier?.closedAt ?? now) : null,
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
  if (earlier.status === 'closed') return 'reopened';
  if (earlier.status === 'fixed' && facts.lastSeen > earlier.lastSeen) return 'reopened';
  const becameHigh = facts.priority === 'high' && earlier.priority !== 'high';
  return becameHigh || facts.exploited > earlier.exploited ? 'escalated' : null;
}
