import { type MatchWay, type SightingWay, strictestTlp, type Tlp } from '#contract/terms/intel.ts';
import { DAY_MS, toDay } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { isBlockKey, rangeOfKey, textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { articlesOf, type Statement } from '#server/modules/intel/indicators/statements.ts';
import { isBenign, type Warning } from '#server/modules/intel/indicators/warnings.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import { EVIDENCE, ownSensors, wayOf } from './sensors.ts';

/** What own sensors saw of one name, address or block that intelligence names. */
export interface Assessment {
  indicator: string;
  indicatorIds: number[];
  articles: { guid: string; title: string }[];
  tlp: Tlp | null;
  how: MatchWay[];
  seenAs: string[];
  seenIn: SightingWay[];
  machines: string[];
  machineCount: number;
  firstSeen: number;
  lastSeen: number;
  rank: 'high' | 'low';
  reasons: string[];
  context: string[];
}

interface Evidence {
  keys: Set<Key>;
  machines: Set<Key>;
  ways: Set<SightingWay>;
  firstSeen: number;
  lastSeen: number;
}

const MOST_NAMES = 10;
const MOST_MACHINES = 50;
/** Names and addresses change hands, so a sighting this far from a report may be another owner. */
const FAR_MS = 365 * DAY_MS;

async function gatherEvidence(intel: IntelView, key: string, isWide: boolean): Promise<Evidence> {
  const keys = isWide ? rangeOfKey(key) : [key as Key];
  const sources = ownSensors(intel).ids;
  const evidence: Evidence = {
    keys: new Set(),
    machines: new Set(),
    ways: new Set(),
    firstSeen: Infinity,
    lastSeen: -Infinity,
  };
  for (const place of EVIDENCE) {
    for await (const rows of intel.services.sightings.scan({ ...place, sources, keys })) {
      for (const row of rows) {
        evidence.keys.add(row[place.side]);
        evidence.ways.add(wayOf(row, place.side));
        if (row.kind === 'contact') evidence.machines.add(row.subject);
        evidence.firstSeen = Math.min(evidence.firstSeen, row.firstSeen);
        evidence.lastSeen = Math.max(evidence.lastSeen, row.lastSeen);
      }
    }
  }
  return evidence;
}

/** Null unless every statement has dates, and all of them lie far from the sightings. */
function distanceReason(statements: Statement[], { firstSeen, lastSeen }: Evidence): string | null {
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

function waysOfMatching(key: string, statements: Statement[], seen: Set<Key>): MatchWay[] {
  if (statements.every(({ type }) => type === 'url')) return ['url-host'];
  if (isBlockKey(key)) return ['block'];
  const isExact = seen.has(key as Key);
  const ways: MatchWay[] = isExact ? ['exact'] : [];
  return seen.size > Number(isExact) ? [...ways, 'subdomain'] : ways;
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

/** `named` are the statements under one key that sensors could show and that are not revoked. */
export async function assessmentFor(
  intel: IntelView,
  key: string,
  named: Statement[],
  warnings: Warning[],
): Promise<Assessment | null> {
  if (named.length === 0) return null;
  const isWide = named.some(({ type }) => type !== 'url');
  const evidence = await gatherEvidence(intel, key, isWide);
  const { keys, machines, firstSeen, lastSeen } = evidence;
  // An expired indicator still matches what was seen while it was valid.
  const statements = named
    .filter(({ validUntil }) => validUntil === null || firstSeen <= validUntil)
    .filter(({ type }) => type !== 'url' || keys.has(key as Key));
  if (keys.size === 0 || statements.length === 0) return null;

  const indicator = textOfKey(key);
  const distance = distanceReason(statements, evidence);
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
    seenAs: [...keys].sort().slice(0, MOST_NAMES).map(keyText),
    seenIn: [...evidence.ways].sort(),
    machines: [...machines].sort().slice(0, MOST_MACHINES).map(keyText),
    machineCount: machines.size,
    firstSeen,
    lastSeen,
    rank: reasons.length > 0 ? 'low' : 'high',
    reasons,
    context: [
      ...new Set(notes.map(({ role }) => (role === 'sinkhole' ? 'Sinkhole' : 'Dynamic DNS'))),
    ],
  };
}
