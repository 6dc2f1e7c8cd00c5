import { type MatchWay, type SightingWay, strictestTlp, type Tlp } from '#contract/terms/intel.ts';
import { DAY_MS, toDay } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { isBlockKey, textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { articlesOf, type Statement } from '#server/modules/intel/indicators/statements.ts';
import { isBenign, type Warning } from '#server/modules/intel/indicators/warnings.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import type { Evidence } from './evidence.ts';

/** What the sightings of one name, address or block mean, given what intelligence says of it. */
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
  rank: 'high' | 'low';
  reasons: string[];
  context: string[];
}

/** Names and addresses change hands, so a sighting this far from a report may be another owner. */
const FAR_MS = 365 * DAY_MS;

/** Null unless every statement has dates, and all of them lie far from the sightings. */
function distanceReason(
  statements: Statement[],
  firstSeen: number,
  lastSeen: number,
): string | null {
  const periods = statements.map((each) =>
    [each.firstSeen, each.lastSeen, each.validUntil, each.article.published].filter(
      (time) => time !== null,
    ),
  );
  const isFar = (times: number[]): boolean =>
    times.length > 0 &&
    (firstSeen > Math.max(...times) + FAR_MS || lastSeen < Math.min(...times) - FAR_MS);
  if (!periods.every(isFar)) return null;
  const days = new Set([Math.min(...periods.flat()), Math.max(...periods.flat())].map(toDay));
  return `Seen more than a year from the indicator’s dates (${[...days].join(' to ')})`;
}

function waysOfMatching(key: string, statements: Statement[], seen: Key[]): MatchWay[] {
  if (statements.every(({ type }) => type === 'url')) return ['url-host'];
  if (isBlockKey(key)) return ['block'];
  const isExact = seen.includes(key as Key);
  const ways: MatchWay[] = isExact ? ['exact'] : [];
  return seen.length > Number(isExact) ? [...ways, 'subdomain'] : ways;
}

function rankingReasons(indicator: string, statements: Statement[], warnings: Warning[]): string[] {
  const isAddress = statements.some(({ type }) => type === 'ip');
  const isLocal = isAddress && addressScope(indicator.split('/')[0] ?? '') !== 'public';
  const isPathUnknown = statements.every(
    ({ type, value }) => type === 'url' && new URL(value).pathname !== '/',
  );
  return [
    ...warnings.filter(isBenign).map(({ name }) => `On the warning list “${name}”`),
    ...(statements.every(({ status }) => status === 'benign')
      ? ['Its publisher lists it as benign']
      : []),
    ...(isLocal ? ['Not a public address, so the report is about another network'] : []),
    ...(isPathUnknown ? ['Only the address of a listed URL was seen; logs keep no paths'] : []),
  ];
}

/** `named` are the statements under one key that count against it. Null if there is no match. */
export function assess(
  key: string,
  { keys, ways, firstSeen, lastSeen }: Evidence,
  named: Statement[],
  warnings: Warning[],
): Assessment | null {
  if (firstSeen === null || lastSeen === null) return null;
  // An expired indicator still matches what was seen while it was valid.
  const statements = named
    .filter(({ validUntil }) => validUntil === null || firstSeen <= validUntil)
    .filter(({ type }) => type !== 'url' || keys.includes(key as Key));
  if (statements.length === 0) return null;

  const indicator = textOfKey(key);
  const distance = distanceReason(statements, firstSeen, lastSeen);
  const reasons = [
    ...rankingReasons(indicator, statements, warnings),
    ...(distance ? [distance] : []),
  ];
  const notes = warnings.filter((warning) => !isBenign(warning));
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
    rank: reasons.length > 0 ? 'low' : 'high',
    reasons,
    context: [
      ...new Set(notes.map(({ role }) => (role === 'sinkhole' ? 'Sinkhole' : 'Dynamic DNS'))),
    ],
  };
}
