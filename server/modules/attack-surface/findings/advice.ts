import type { Fix } from '#contract/routes/attack-surface/findings.ts';
import { describeReach, type Reach } from '#contract/terms/reach.ts';
import { toIsoTime } from '#contract/time.ts';
import {
  compareVersions,
  newestVersion,
} from '#server/modules/attack-surface/matching/versions.ts';
import type { FindingFacts } from '#server/modules/attack-surface/tables.ts';

/** The version that mends all these findings. Many records name only the last affected one. */
export function upgradeOf(
  findings: readonly Pick<FindingFacts, 'fixedIn' | 'safeFrom' | 'lastAffected'>[],
): Pick<Fix, 'upgradeTo' | 'upgradePast'> {
  const fixedIn = newestVersion(findings.map((each) => each.safeFrom ?? each.fixedIn));
  const lastAffected = newestVersion(findings.map((each) => each.lastAffected));
  const isEnough = fixedIn && (!lastAffected || compareVersions(fixedIn, lastAffected) > 0);
  return isEnough
    ? { upgradeTo: fixedIn, upgradePast: null }
    : { upgradeTo: null, upgradePast: lastAffected };
}

export function readReach(stored: string | null): Reach | null {
  return stored ? (JSON.parse(stored) as Reach) : null;
}

export function toReachRecord(stored: string | null): Fix['reach'] {
  const reach = readReach(stored);
  if (!reach) return null;
  return {
    ...reach,
    exposedSince: toIsoTime(reach.exposedSince),
    at: toIsoTime(reach.at),
    summary: describeReach(reach, Date.now()),
  };
}
