import { type Certainty, EXPIRY_WARNING_DAYS, type Priority } from '#contract/terms/findings.ts';
import { DAY_MS } from '#contract/time.ts';
import type { Evidence, Seen } from './evidence.ts';

/** One piece of evidence for a finding. Hits of one asset that share a subject are one finding. */
export interface Hit {
  /** What the finding is about. Triage is kept by it, so it must not change from scan to scan. */
  subject: string;
  title: string;
  /** The task that mends it. Findings of one asset with the same task are one fix. */
  fix: string;
  certainty: Certainty;
  seen: Seen;
  /** What was seen, in a line. */
  detail: string;
  /** Why it may not be so. */
  note?: string | null;
  /** A distribution may have fixed it without changing the version. */
  backported?: boolean;
  /** When it became a problem, if that was after it was first seen. */
  since?: number | null;
  /** It warned of what has since happened, at the end of `seen`. */
  isSuperseded?: boolean;
  cve?: { id: string; score: number; knownExploited: boolean };
  component?: { name: string; category: string };
  /** The first version that no longer has the flaw. */
  fixedIn?: string | null;
  /** The version to upgrade to instead, where the one that mends it has other flaws. */
  safeFrom?: string | null;
  /** The last version that has it, where no fixed one is named. */
  lastAffected?: string;
}

export interface Insight {
  /** Part of links that clients keep, so never reused. */
  id: number;
  name: string;
  priority: Priority;
  /** Both are Markdown. */
  description: string;
  remediation: string;
  /** Completes "Not checked: it needs …". */
  needs: string;
  /** Null if the asset lacks the data, which is not the same as finding nothing. */
  check(evidence: Evidence): Hit[] | null;
}

/** Applies a test to each item; with no items, nothing was checked. */
export function checkEach<Item>(
  items: readonly Item[],
  test: (item: Item) => Hit | false | null,
): Hit[] | null {
  return items.length === 0 ? null : items.flatMap((item) => test(item) || []);
}

/** Such as ` on port 443`, or nothing. */
export function onPort({ port }: { port: number | null }): string {
  return port === null ? '' : ` on port ${port}`;
}

/** How long it has left: now, or when something that has been replaced was last seen. */
export function timeLeft({ endedAt, lastSeen }: Seen, expires: number, now: number): number {
  return expires - (endedAt === null ? now : lastSeen);
}

/** The warning of an expiry. Afterwards it stays as a record of the days on which it stood. */
export function warning(
  seen: Seen,
  expires: number,
  now: number,
): Pick<Hit, 'since' | 'seen' | 'isSuperseded'> | null {
  const warningMs = EXPIRY_WARNING_DAYS * DAY_MS;
  const left = timeLeft(seen, expires, now);
  if (left > warningMs || seen.firstSeen > expires) return null;
  const since = expires - warningMs;
  if (left >= 0) return { since, seen };
  return { since, seen: { ...seen, endedAt: expires }, isSuperseded: true };
}
