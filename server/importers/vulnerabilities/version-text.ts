import type { VersionRange } from '#server/records/vulnerabilities.ts';

const VERSION = String.raw`(?:versions? |v)?(\d[\w.+-]*?)`;
const DOTTED = String.raw`v?(\d+(?:\.\d+)+)`;
const WILDCARD_END = /\.?\*$|\.x$/i;
/** What stands for a bound that the author left out. */
const NO_BOUND = /^(?:|\*|-|0|n\/a|all|unspecified|unknown|\D+\*)$/i;
const COMMIT_HASH = /^[\da-f]{12,}$/i;

const PHRASES: [RegExp, (first: string, second: string) => VersionRange][] = [
  [
    phrase(`(?:<=|≤|through|thru|up to(?: and including)?|prior to and including) ?${VERSION}`),
    (atMost) => ({ atMost }),
  ],
  [phrase(`${VERSION} (?:and|or) (?:earlier|prior|below|before|older)`), (atMost) => ({ atMost })],
  [
    phrase(`(?:<|before|below|prior to|(?:earlier|less|older) than) ?${VERSION}`),
    (below) => ({ below }),
  ],
  [phrase(`(?:>=|≥|from|since) ?${VERSION}`), (atLeast) => ({ atLeast })],
  [phrase(`${VERSION} (?:and|or) (?:later|above|newer|higher)`), (atLeast) => ({ atLeast })],
  [phrase(`(?:>|after|next of) ?${VERSION}`), (above) => ({ above })],
  [
    phrase(`(?:from )?${VERSION} (?:to|through|thru|-|<=) ${VERSION}`),
    (atLeast, atMost) => ({ atLeast, atMost }),
  ],
  [phrase(`${DOTTED}-${DOTTED}`), (atLeast, atMost) => ({ atLeast, atMost })],
  [
    phrase(`(?:from )?${VERSION} (?:before|prior to|<) ${VERSION}`),
    (atLeast, below) => ({ atLeast, below }),
  ],
  [
    phrase(String.raw`(\d[\d.]*)\.[*x] (?:before|prior to|<) ${VERSION}`),
    (atLeast, below) => ({ atLeast, below }),
  ],
  [
    phrase(String.raw`(\d[\d.]*?)(?:\.[*x])+`),
    (atLeast) => ({ atLeast, below: nextBranch(atLeast) }),
  ],
  [phrase(`(?:= ?)?${VERSION}`), (exactly) => ({ exactly })],
];

function phrase(pattern: string): RegExp {
  return new RegExp(`^(?:all )?(?:versions? )?${pattern}$`, 'i');
}

/** `8.1` gives `8.2`. */
function nextBranch(branch: string): string {
  return branch.replace(/(?<!\d)\d+$/, (last) => String(Number(last) + 1));
}

/** A version that can be ordered, without a wildcard at its end; undefined for words or a commit. */
function readBound(text: string): string | undefined {
  const bound = text.replace(/^(?:<=? ?|>=? ?|versions? |v)/i, '').replace(WILDCARD_END, '');
  return /^\d[\w.+-]*$/.test(bound) && !COMMIT_HASH.test(bound) ? bound : undefined;
}

function readPhrase(text: string): VersionRange | null {
  if (/^(?:\*|all(?: versions)?)$/i.test(text)) return {};
  if (text.length > 100 || COMMIT_HASH.test(text)) return null;
  for (const [pattern, toRange] of PHRASES) {
    const [, first, second = ''] = pattern.exec(text) ?? [];
    if (!first) continue;
    const range = toRange(first.replace(WILDCARD_END, ''), second);
    // "Through 2.x" takes in the whole branch.
    const end = second || first;
    if (range.atMost === undefined || !WILDCARD_END.test(end)) return range;
    const below = nextBranch(end.replace(WILDCARD_END, ''));
    return range.atLeast ? { atLeast: range.atLeast, below } : { below };
  }
  return null;
}

/** Whether two ranges are the two ends of one, as `>= 1.0` and `< 1.4` are. */
export function areEnds(first: VersionRange, second: VersionRange): boolean {
  const start = first.atLeast ?? first.above;
  const end = second.below ?? second.atMost;
  const hasOtherEnd = first.below ?? first.atMost ?? second.atLeast ?? second.above;
  if (!start || !end || hasOtherEnd) return false;
  return start.localeCompare(end, 'en', { numeric: true }) <= 0;
}

/** Commas, and the "and" or the space between two versions or bounds. */
const SEPARATOR = /[,;](?: and\b)?|(?<=\d) and (?=[<>v]?=? ?\d)|(?<=>=? ?\d[\w.]{0,30}) (?=<)/;

/**
 * Many authors write a range, or a list, where the format asks for one version: `>= 1.0, < 1.4`.
 * A part that cannot be read is null.
 */
export function readVersionText(text: string): (VersionRange | null)[] {
  const ranges: (VersionRange | null)[] = [];
  for (const part of text.split(SEPARATOR).map((each) => each.trim())) {
    if (/^(?:|-|n\/a|unspecified|unknown)$/i.test(part)) continue;
    const range = readPhrase(part);
    const previous = ranges.at(-1);
    if (previous && range && areEnds(previous, range)) Object.assign(previous, range);
    else ranges.push(range);
  }
  return ranges;
}

/**
 * The range of a CVE JSON 5 entry that has `lessThan` or `lessThanOrEqual`; null if unreadable.
 * Records converted from version 4 write "from 2.4.17" with an end of `unspecified`, or of a
 * star after the version itself or after the name of its branch.
 */
export function readBounds(start: string, end: string, inclusive: boolean): VersionRange | null {
  const after = /^next of (.+)/i.exec(start)?.[1];
  const first = NO_BOUND.test(start) ? undefined : readBound(after ?? start);
  // A start equal to the end is a common way of writing "everything before".
  const hasStart = first !== undefined && start !== end;
  const from = hasStart ? { [after ? 'above' : 'atLeast']: first } : {};

  if (NO_BOUND.test(end) || (hasStart && end === `${start}*` && !start.endsWith('.'))) {
    return hasStart || (end === '*' && NO_BOUND.test(start)) ? from : null;
  }
  const last = readBound(end);
  if (last === undefined) return null;
  if (WILDCARD_END.test(end)) return { ...from, below: nextBranch(last) };
  return inclusive ? { ...from, atMost: last } : { ...from, below: last };
}
