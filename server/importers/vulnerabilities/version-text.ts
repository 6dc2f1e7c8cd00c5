import type { VersionRange } from '#server/records/vulnerabilities.ts';

const VERSION = String.raw`v?(\d[\w.+-]*?)`;
const WILDCARD_END = /\.[*x]$/i;
const COMMIT_HASH = /^[\da-f]{12,}$/i;

const PHRASES: [RegExp, (first: string, second: string) => VersionRange][] = [
  [phrase(`(?:<=|≤|through|up to(?: and including)?) ?${VERSION}`), (atMost) => ({ atMost })],
  [phrase(`${VERSION} (?:and|or) (?:earlier|prior|below|before|older)`), (atMost) => ({ atMost })],
  [phrase(`(?:<|before|prior to|earlier than) ?${VERSION}`), (below) => ({ below })],
  [phrase(`(?:>=|≥) ?${VERSION}`), (atLeast) => ({ atLeast })],
  [phrase(`> ?${VERSION}`), (above) => ({ above })],
  [phrase(`${VERSION} (?:to|through|-) ${VERSION}`), (atLeast, atMost) => ({ atLeast, atMost })],
  [phrase(`${VERSION} (?:before|prior to) ${VERSION}`), (atLeast, below) => ({ atLeast, below })],
  [phrase(String.raw`(\d[\d.]*)\.[*x]`), (atLeast) => ({ atLeast, below: nextBranch(atLeast) })],
  [phrase(`(?:= ?)?${VERSION}`), (exactly) => ({ exactly })],
];

function phrase(pattern: string): RegExp {
  return new RegExp(`^(?:all )?(?:versions? )?${pattern}$`, 'i');
}

/** `8.1` gives `8.2`. */
function nextBranch(branch: string): string {
  return branch.replace(/\d+$/, (last) => String(Number(last) + 1));
}

/** A version that can be ordered, without a `.*` at its end; undefined for `n/a` or a commit. */
function readBound(text: string | null): string | undefined {
  const bound = text?.trim().replace(/^v/i, '').replace(WILDCARD_END, '') ?? '';
  return /^\d[\w.+-]*$/.test(bound) && !COMMIT_HASH.test(bound) ? bound : undefined;
}

function readPhrase(text: string): VersionRange | null {
  if (text.length > 100 || COMMIT_HASH.test(text)) return null;
  for (const [pattern, toRange] of PHRASES) {
    const [, first, second = ''] = pattern.exec(text) ?? [];
    if (first) return toRange(first.replace(WILDCARD_END, ''), second);
  }
  return null;
}

/** Many authors write a range, or a list, where the format asks for one version: `>= 1.0, < 1.4`. */
export function readVersionText(text: string): VersionRange[] {
  const ranges: VersionRange[] = [];
  for (const part of text.split(/[,;]/)) {
    const range = readPhrase(part.trim());
    if (!range) continue;
    const previous = ranges.at(-1);
    const isOpen = (previous?.atLeast ?? previous?.above) && !(previous?.below ?? previous?.atMost);
    const isUpperBound = (range.below ?? range.atMost) && !range.atLeast;
    if (previous && isOpen && isUpperBound) Object.assign(previous, range);
    else ranges.push(range);
  }
  return ranges;
}

/** The range of a CVE JSON 5 entry that has `lessThan` or `lessThanOrEqual`. */
export function readBounds(
  start: string | null,
  end: string,
  inclusive: boolean,
): VersionRange | null {
  const first = readBound(start);
  const last = readBound(end);
  // A start equal to the end is a common way of writing "everything before".
  const from = first === undefined || first === '0' || start === end ? {} : { atLeast: first };
  if (last === undefined) return end.trim() === '*' ? from : null;
  if (WILDCARD_END.test(end)) return { ...from, below: nextBranch(last) };
  return inclusive ? { ...from, atMost: last } : { ...from, below: last };
}
