import { hash } from 'node:crypto';
import { type MatchWay, type SightingWay, strictestTlp, type Tlp } from '#contract/terms/intel.ts';
import { DAY_MS, earliest, latest, toDay, toMonthName } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { isBlockKey, textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { articlesOf, type Statement } from '#server/modules/intel/indicators/statements.ts';
import type { Warning } from '#server/modules/intel/indicators/warnings.ts';
import type { Claim, Standing } from '#server/modules/intel/standing/standing.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import { type Evidence, MOST_KEYS } from './evidence/evidence.ts';
import { isTextKey, isUrlKey } from './match-keys.ts';

/** What the sightings of one value mean, given what intelligence says of it. */
export interface Assessment {
  indicator: string;
  indicatorIds: number[];
  articles: { guid: string; title: string }[];
  tlp: Tlp | null;
  how: MatchWay[];
  seenAs: string[];
  seenIn: SightingWay[];
  firstSeen: number;
  lastSeen: number;
  /** When the last of its indicators expires, if all do. */
  validUntil?: number;
  rank: 'high' | 'low';
  reasons: string[];
  context: string[];
}

/** An attack is found long after it began, but a sighting further back may be another owner's. */
const LOOK_BACK_MS = 365 * DAY_MS;

const NOTES: Partial<Record<Warning['role'], string>> = {
  sinkhole: 'Sinkhole',
  'dynamic-dns': 'Dynamic DNS',
};

type StandingOf = (claim: Claim) => Standing;

/** Sandboxes list the files that a sample created, empty ones too. */
const EMPTY_FILE = ['md5', 'sha1', 'sha256'].map((algorithm) => hash(algorithm, ''));

/** A host's match is about that host, whichever URLs on it were reported. */
export function claimOfKey(key: string): Claim {
  const value = textOfKey(key);
  if (isTextKey(key)) return { type: isUrlKey(key) ? 'url' : 'other', value };
  return { type: key.startsWith('n') ? 'domain' : 'ip', value };
}

/** Null if the sightings touch the time in which any of the statements was fresh. */
function timingReason(
  statements: Statement[],
  standingOf: StandingOf,
  seen: { firstSeen: number; lastSeen: number },
): string | null {
  const isLate = (each: Statement): boolean => seen.firstSeen > standingOf(each).freshUntil;
  const startOf = (each: Statement): number | null =>
    earliest([each.firstSeen, each.lastSeen, each.article.published]);
  const isEarly = (each: Statement): boolean => seen.lastSeen < (startOf(each) ?? 0) - LOOK_BACK_MS;
  if (!statements.every((each) => isLate(each) || isEarly(each))) return null;

  const reported = latest(statements.filter(isLate).map(({ reportedAt }) => reportedAt));
  if (reported !== null) {
    return `Reported in ${toMonthName(reported)}, and seen only after it had faded`;
  }
  return `Seen more than a year before it was reported (${toDay(earliest(statements.map(startOf)) ?? 0)})`;
}

/** A reported block may hold a public resolver, and a reported domain a host that is cleared. */
function innocentSightings(seen: Key[], standingOf: StandingOf): string | null {
  const isInnocent = (key: Key): boolean => !standingOf(claimOfKey(key)).counts;
  if (seen.length >= MOST_KEYS || !seen.every(isInnocent)) return null;
  return `Only what is cleared or known to be innocent was seen: ${seen.map(keyText).join(', ')}`;
}

function waysOfMatching(key: string, statements: Statement[], seen: Key[]): MatchWay[] {
  if (isTextKey(key)) return ['exact'];
  if (statements.every(({ type }) => type === 'url')) return ['url-host'];
  if (isBlockKey(key)) return ['block'];
  const isExact = seen.includes(key as Key);
  const ways: MatchWay[] = isExact ? ['exact'] : [];
  return seen.length > Number(isExact) ? [...ways, 'subdomain'] : ways;
}

function rankingReasons(indicator: string, statements: Statement[]): string[] {
  const isAddress = statements.some(({ type }) => type === 'ip');
  const isLocal = isAddress && addressScope(indicator.split('/')[0] ?? '') !== 'public';
  const isPathUnknown = statements.every(
    ({ type, value }) => type === 'url' && value !== indicator && new URL(value).pathname !== '/',
  );
  return [
    ...(statements.every(({ status }) => status === 'benign')
      ? ['Its publisher lists it as benign']
      : []),
    ...(isLocal ? ['Not a public address, so the report is about another network'] : []),
    ...(isPathUnknown ? ['Only the address of a listed URL was seen, not its path'] : []),
    ...(EMPTY_FILE.includes(indicator) ? ['The hash of an empty file'] : []),
  ];
}

/** `named` are the statements under one key that count against it. Null if there is no match. */
export function assess(
  key: string,
  { keys, ways, firstSeen, lastSeen }: Evidence,
  named: Statement[],
  warnings: Warning[],
  standingOf: StandingOf,
): Assessment | null {
  if (firstSeen === null || lastSeen === null) return null;
  // An expired indicator still matches what was seen while it was valid.
  const statements = named
    .filter(({ validUntil }) => validUntil === null || firstSeen <= validUntil)
    .filter(({ type }) => type !== 'url' || keys.includes(key as Key));
  if (statements.length === 0) return null;

  const indicator = textOfKey(key);
  const { defence, isConfirmed } = standingOf(claimOfKey(key));
  // An analyst's verdict does not fade, and outweighs any table.
  const doubts = isConfirmed
    ? []
    : [
        defence?.why ?? innocentSightings(keys, standingOf),
        timingReason(statements, standingOf, { firstSeen, lastSeen }),
      ];
  const reasons = [...doubts.flatMap((why) => why ?? []), ...rankingReasons(indicator, statements)];
  const validUntil = Math.max(...statements.map((each) => each.validUntil ?? Infinity));
  return {
    indicator,
    indicatorIds: statements.map(({ id }) => id),
    articles: articlesOf(statements),
    tlp: strictestTlp(statements.map(({ tlp }) => tlp)),
    how: waysOfMatching(key, statements, keys),
    seenAs: keys.map(keyText),
    seenIn: ways,
    firstSeen,
    lastSeen,
    validUntil: validUntil === Infinity ? undefined : validUntil,
    rank: reasons.length > 0 ? 'low' : 'high',
    reasons,
    context: [...new Set(warnings.flatMap(({ role }) => NOTES[role] ?? []))],
  };
}
