import type { FindingStatus } from '#contract/terms/findings.ts';
import type { Gap } from '#server/modules/attack-surface/insights/evidence.ts';
import type {
  EarlierFinding,
  FindingFacts,
  FindingState,
  TriageRow,
} from '#server/modules/attack-surface/tables.ts';

/** A fix that did not last, with the time at which the flaw had appeared. */
export interface PastFix {
  openedAt: number;
  fixedAt: number;
  reopenedAt: number;
  /** When Spoor learned of the fix. */
  closedAt: number;
  /** Set if a person marked it fixed. `seenUpTo` is the newest evidence that they had. */
  mark?: { by: string; seenUpTo: number };
}

type Fix = Pick<PastFix, 'fixedAt' | 'reopenedAt' | 'mark'>;
type History = Pick<FindingState, 'openedAt' | 'fixedAt' | 'pastFixes'>;

export function readPastFixes(stored: string | null | undefined): PastFix[] {
  return stored ? (JSON.parse(stored) as PastFix[]) : [];
}

/** Each "Mark fixed" that newer evidence contradicts. An undo of that evidence takes it back. */
function contradictedMarks(
  facts: FindingFacts,
  triage: TriageRow | undefined,
  known: Fix[],
): Fix[] {
  const marks = known.filter(({ mark }) => mark);
  if (triage?.decision === 'fixed' && !marks.some(({ fixedAt }) => fixedAt === triage.decidedAt)) {
    marks.push({
      fixedAt: triage.decidedAt,
      reopenedAt: Math.max(triage.decidedAt, facts.lastSeen),
      mark: { by: triage.decidedBy, seenUpTo: triage.seenUpTo },
    });
  }
  return marks.filter(({ mark }) => mark && facts.lastSeen > mark.seenUpTo);
}

function fixesOf(facts: FindingFacts, triage: TriageRow | undefined, known: Fix[]): Fix[] {
  const gaps = facts.gaps ? (JSON.parse(facts.gaps) as Gap[]) : [];
  const proved = gaps.map(([fixedAt, reopenedAt]) => ({ fixedAt, reopenedAt }));
  // A fix that a person marked and a scan then proved is one fix.
  const unproved = contradictedMarks(facts, triage, known).filter(
    ({ mark, reopenedAt }) =>
      !proved.some(({ fixedAt }) => fixedAt > (mark?.seenUpTo ?? 0) && fixedAt <= reopenedAt),
  );
  return [...proved, ...unproved].sort((a, b) => a.fixedAt - b.fixedAt);
}

/** When a finding opened and was fixed, by the times of its evidence and of people's decisions. */
export function historyOf(
  facts: FindingFacts,
  status: FindingStatus,
  triage: TriageRow | undefined,
  earlier: EarlierFinding | undefined,
): History {
  const known = readPastFixes(earlier?.pastFixes);
  const fixes = facts.gaps || triage || known.length > 0 ? fixesOf(facts, triage, known) : [];
  const fixedAt = status === 'fixed' ? (triage?.decidedAt ?? null) : facts.endedAt;

  // A CVE may be published, or enter KEV, after the flaw was fixed.
  const firstFixedAt = fixes[0]?.fixedAt ?? fixedAt ?? Infinity;
  let openedAt = facts.since <= firstFixedAt ? facts.since : facts.firstSeen;

  const past = fixes.map((fix): PastFix => {
    const before = [...known, earlier].find((each) => each?.fixedAt === fix.fixedAt);
    const closedAt = before?.closedAt ?? fix.fixedAt;
    const entry = { ...fix, openedAt: Math.min(openedAt, fix.fixedAt), closedAt };
    openedAt = fix.reopenedAt;
    return entry;
  });
  return {
    openedAt,
    fixedAt: fixedAt === null ? null : Math.max(fixedAt, openedAt),
    pastFixes: past.length > 0 ? JSON.stringify(past) : null,
  };
}
