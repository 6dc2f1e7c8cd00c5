import { addressScope } from '#contract/values/addresses.ts';
import { type FoundValue, locateValues } from '#contract/values/find-values.ts';
import type { Value } from '#contract/values/values.ts';
import type { TypedValue } from '#server/records/intel.ts';
import { blockedByRule, isAdblockRule } from './adblock-rules.ts';
import { toIndicator } from './indicator-values.ts';

export interface LineFindings {
  indicators: (TypedValue & { note: string })[];
  /** Names and links that the report cites. */
  references: TypedValue[];
  /** The line looks like a single value, but is none. */
  isBroken: boolean;
  /** An ad blocker's exception, or a rule of its that blocks less than a whole name or URL. */
  isNarrowRule?: boolean;
}

const MAX_NOTE_LENGTH = 200;
const LONG_LINE = 2000;
const PIECE = /.{1,1000}[^\s,;|]{0,8192}/gs;
const DEFANGED = /\w ?[[({] ?(?:\.|dot) ?[\])}] ?\w|\bhxxps?\b|\[:(?:\/\/)?\]/i;
const HEADING = /^(?:=+|#{1,6}) +(\S.*)$/;
const CITING_HEADING = /^(?:\d+\.? )?(?:references?|sources?|further reading|links|about us)\W*$/i;
const LISTING_HEADING =
  /^(?:\S+ ){0,3}(?:indicators?|iocs?|domains|urls|hashes|appendix)\b.{0,30}$/i;
const CITING_WORDS =
  /\b(?:see|read|sources?|references?|reports?|paper|blog|advisory|published|contact us)\b/i;
const COMMENT = /^(?:#|;|!|\/\/)/;
const BULLET = /^(?:[-*•]|\d{1,4}[.)])\s+/;
const PDB_PATH = /\b[a-z]:\\[^\n:*?"<>|]{1,260}?\.pdb\b/gi;
const LONE_VALUE = /^(?=\S*\.)\w\S*\w$|^[0-9a-f]{24,}$/i;

export function usesDefanging(text: string): boolean {
  return DEFANGED.test(text);
}

/** The left column of a hosts file, and what a resolver answers for a blocked name. */
function isPlaceholder(value: Value): boolean {
  return value.type === 'ip' && ['blocked', 'loopback'].includes(addressScope(value.text));
}

/** What a line says besides its values. */
function wordsAround(line: string, found: FoundValue[]): string[] {
  const starts = [...found.map(({ start }) => start), line.length];
  const gaps = starts.map((start, index) => line.slice(found[index - 1]?.end ?? 0, start));
  return gaps.flatMap((gap) => gap.split(/[\s,;|`"]+/)).filter((word) => /\p{L}/u.test(word));
}

/**
 * Returns the reader of one report's lines, which tells its indicators from its references. An
 * author who defangs does so to what is dangerous, so a live link in their prose is a reference.
 * In a laid-out page, so is one that stands alone, as in a footer.
 */
export function reportReader(style: {
  defangs: boolean;
  isLaidOut?: boolean;
}): (line: string) => LineFindings {
  let heading = '';

  function isCited(value: Value, line: string, words: string[]): boolean {
    if (value.type === 'hash' || value.type === 'asn') return false;
    const host = 'host' in value ? value.host : value.text;
    const hasLiveScheme = value.type !== 'url' || !/hxxp|\[:/i.test(line);
    if (usesDefanging(line) && !(hasLiveScheme && line.toLowerCase().includes(host))) return false;
    if (COMMENT.test(line)) return true;
    if (value.type === 'ip' || value.type === 'cidr') return false;
    if (CITING_HEADING.test(heading) && (value.type === 'url' || words.length > 0)) return true;
    if (style.defangs && style.isLaidOut) return true;

    const isInRemark = line.toLowerCase().indexOf(host) > `${line} #`.indexOf(' #');
    const leadsLine = line.toLowerCase().startsWith(value.text.slice(0, 8));
    if (isInRemark) return true;
    if (words.length === 0 || (leadsLine && words.length < 6)) return false;
    const cites = CITING_WORDS.test(words.join(' '));
    return style.defangs ? cites || words.length > 2 : cites && value.type === 'url';
  }

  function readPiece(written: string): LineFindings {
    const plain = written.trim().replace(BULLET, '');
    const line = isAdblockRule(plain) ? blockedByRule(plain) : plain;
    const findings: LineFindings = { indicators: [], references: [], isBroken: false };
    if (line === null) return { ...findings, isNarrowRule: true };

    const paths = line.includes('\\') ? (line.match(PDB_PATH) ?? []) : [];
    const rest = paths.length > 0 ? line.replace(PDB_PATH, '') : line;
    const found = locateValues(rest, { knownSuffixesOnly: style.isLaidOut });

    if (found.length + paths.length === 0) {
      const isTitle = CITING_HEADING.test(line) || LISTING_HEADING.test(line);
      heading = HEADING.exec(line)?.[1] ?? (isTitle ? line : heading);
      findings.isBroken = !style.isLaidOut && LONE_VALUE.test(line);
      return findings;
    }

    // In a blocklist, `# Sources` heads only the comments beneath it.
    if (COMMENT.test(line)) heading = '';
    const words = wordsAround(rest, found);
    const note = (words.join(' ') || heading).slice(0, MAX_NOTE_LENGTH);
    const values = new Map(found.map(({ value }) => [value.text, value]));
    for (const value of values.values()) {
      const indicator = isPlaceholder(value) ? null : toIndicator(value);
      if (indicator && isCited(value, line, words)) findings.references.push(indicator);
      else if (indicator) findings.indicators.push(Object.assign(indicator, { note }));
    }
    for (const path of paths) findings.indicators.push({ type: 'pdb_path', value: path, note });
    return findings;
  }

  // Each value is weighed against its whole line, so a list on one line is read in pieces.
  return (line) => {
    if (line.length <= LONG_LINE || isAdblockRule(line)) return readPiece(line);
    const pieces = (line.match(PIECE) ?? []).map(readPiece);
    return {
      indicators: pieces.flatMap(({ indicators }) => indicators),
      references: pieces.flatMap(({ references }) => references),
      isBroken: false,
    };
  };
}
