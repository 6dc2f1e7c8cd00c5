export const PRIORITIES = ['high', 'medium', 'low'] as const;
export type Priority = (typeof PRIORITIES)[number];

/** Confirmed: seen or proved directly. Potential: inferred, as from a version. */
export const CERTAINTIES = ['confirmed', 'potential'] as const;
export type Certainty = (typeof CERTAINTIES)[number];

/** What a person can decide about a finding. */
export const DECISIONS = ['dismissed', 'accepted', 'fixed'] as const;
export type Decision = (typeof DECISIONS)[number];

/** `closed` is by later evidence, and `superseded` a warning that came true. Only `open` counts. */
export const FINDING_STATUSES = ['open', ...DECISIONS, 'closed', 'superseded'] as const;
export type FindingStatus = (typeof FINDING_STATUSES)[number];

/** Days from when a finding is raised until its fix is due, unless an admin has chosen others. */
export const DAYS_TO_FIX: Record<Priority, number> = { high: 7, medium: 30, low: 90 };
export const MOST_DAYS_TO_FIX = 3650;

/** The labels by which fixes can be assigned. */
export const OWNER_LABEL_KINDS = ['tag', 'brand'] as const;

/** Such as "Upgrade nginx to 1.20.1 or later". */
export function describeFix(task: {
  fix: string;
  upgradeTo: string | null;
  upgradePast: string | null;
}): string {
  const { fix, upgradeTo, upgradePast } = task;
  const upgrade = fix.startsWith('Upgrade ') ? fix : `${fix}: upgrade`;
  if (upgradeTo) return `${upgrade} to ${upgradeTo} or later`;
  return upgradePast ? `${upgrade} to a version after ${upgradePast}` : fix;
}

/** Evidence older than this is marked stale. It still counts. */
export const STALE_AFTER_DAYS = 30;

/** A domain or a certificate is a finding for so many days before it expires. */
export const EXPIRY_WARNING_DAYS = 30;

/** Stands for the organization itself where a vendor's id is expected. */
export const OWN_SURFACE = 0;

/** This insight is checked on just those assets whose software could be compared with CVEs. */
export const OTHER_CVES_INSIGHT = 105;
