import type { VersionRange } from '#server/records/vulnerabilities.ts';

/** After the numbers: what precedes a release, the release itself, then what follows it. */
const RANK = { preRelease: 0, end: 1, word: 2, number: 3 };
const PRE_RELEASES = ['dev', 'snapshot', 'alpha', 'beta', 'milestone', 'pre', 'preview', 'rc'];
/** Only with a number after them: `1.0a1` precedes 1.0, but OpenSSL's `1.0.2a` follows 1.0.2. */
const SHORT_PRE_RELEASES = new Map([
  ['a', 'alpha'],
  ['b', 'beta'],
  ['m', 'milestone'],
]);

type Token = readonly [rank: number, value: number | string];
const END: Token = [RANK.end, 0];

function readSuffix(suffix: string): Token[] {
  const parts = suffix.match(/\d+|[a-z]+/g) ?? [];
  return parts.map((part, index) => {
    if (/^\d/.test(part)) return [RANK.number, Number(part)];
    const isNumbered = /^\d/.test(parts[index + 1] ?? '');
    const stage = PRE_RELEASES.indexOf((isNumbered && SHORT_PRE_RELEASES.get(part)) || part);
    return stage >= 0 ? [RANK.preRelease, stage] : [RANK.word, part];
  });
}

type Parsed = { numbers: number[]; suffix: Token[] };

const MOST_REMEMBERED = 5000;
/** Each version of a product is compared with the bounds of all its CVEs. */
const parsed = new Map<string, Parsed>();

function parse(version: string): Parsed {
  const known = parsed.get(version);
  if (known) return known;

  const [, release = '', suffix = ''] =
    /^v?(\d+(?:\.\d+)*)?(.*)$/s.exec(version.toLowerCase()) ?? [];
  const result = { numbers: release.split('.').map(Number), suffix: readSuffix(suffix) };
  if (parsed.size >= MOST_REMEMBERED) parsed.clear();
  parsed.set(version, result);
  return result;
}

function order<T extends number | string>(a: T, b: T): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** Negative if `a` is the older. 2.4.7 < 2.4.48, 2.0rc1 < 2.0 = 2.0.0 < 2.0p1, 1.1.1k < 1.1.1l. */
export function compareVersions(a: string, b: string): number {
  const left = parse(a);
  const right = parse(b);
  for (let index = 0; index < Math.max(left.numbers.length, right.numbers.length); index++) {
    const result = order(left.numbers[index] ?? 0, right.numbers[index] ?? 0);
    if (result !== 0) return result;
  }
  for (let index = 0; index < Math.max(left.suffix.length, right.suffix.length); index++) {
    const [leftRank, leftValue] = left.suffix[index] ?? END;
    const [rightRank, rightValue] = right.suffix[index] ?? END;
    const result = order(leftRank, rightRank) || order(leftValue, rightValue);
    if (result !== 0) return result;
  }
  return 0;
}

const UPSTREAM =
  /^v?(\d+(?:\.\d+)*(?:[-._]?(?:p|rc|alpha|beta|pre|dev|m)\.?\d+|-?(?:alpha|beta|rc|dev)|[a-z]{1,2}\d*(?![a-z]))?)/i;
const VAGUE = /\.[x*](?:\b|$)| - \d|\bor (?:later|earlier)\b|\b(?:before|after)\b/i;
/** MariaDB puts this before its real version, for the sake of old MySQL clients. */
const MARIADB_PREFIX = /^5\.5\.5-(?=\d+\.\d+\.)/;

/**
 * The authors' version within what a banner says, without the packager's additions. Null if it
 * names no single version, as Nmap's `3.X - 4.X` does not.
 */
export function upstreamVersion(text: string): string | null {
  if (VAGUE.test(text)) return null;
  const bare = text.trim().replace(MARIADB_PREFIX, '').replace(/^\d+:/, '');
  return UPSTREAM.exec(bare)?.[1]?.toLowerCase() ?? null;
}

const UPDATE = /^(.*\d)[-._]?((?:p|rc|alpha|beta|pre|m)\.?\d+|alpha|beta|rc)$/;

/** `9.3p1` as a CPE has it: the version `9.3` and the update `p1`. */
export function splitUpdate(version: string): { base: string; update: string | null } {
  const [, base, update] = UPDATE.exec(version) ?? [];
  return { base: base ?? version, update: update ?? null };
}

export function isPreRelease(update: string): boolean {
  return readSuffix(update)[0]?.[0] === RANK.preRelease;
}

/** A bound with no patch level covers all of them: 7.7p1 is within "up to and including 7.7". */
function compareToBound(version: string, bound: string): number {
  const { base, update } = splitUpdate(version);
  const ignoresPatch = update && !isPreRelease(update) && splitUpdate(bound).update === null;
  return compareVersions(ignoresPatch ? base : version, bound);
}

export function isInRange(version: string, range: VersionRange): boolean {
  const { exactly, atLeast, above, atMost, below } = range;
  return (
    (exactly === undefined || compareToBound(version, exactly) === 0) &&
    (atLeast === undefined || compareToBound(version, atLeast) >= 0) &&
    (above === undefined || compareToBound(version, above) > 0) &&
    (atMost === undefined || compareToBound(version, atMost) <= 0) &&
    (below === undefined || compareToBound(version, below) < 0)
  );
}

export function describeRange({ exactly, atLeast, above, atMost, below }: VersionRange): string {
  if (exactly) return exactly;
  const start = (atLeast && `from ${atLeast}`) ?? (above && `after ${above}`);
  const end = (atMost && `up to and including ${atMost}`) ?? (below && `before ${below}`);
  return [start, end].filter(Boolean).join(', ') || 'every version';
}

export function newestVersion(versions: readonly (string | null | undefined)[]): string | null {
  let newest: string | null = null;
  for (const version of versions) {
    if (version && (!newest || compareVersions(version, newest) > 0)) newest = version;
  }
  return newest;
}
