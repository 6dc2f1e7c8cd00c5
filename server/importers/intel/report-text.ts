import { addressScope } from '#contract/values/addresses.ts';
import { type FoundValue, locateValues } from '#contract/values/find-values.ts';
import { readValue, type Value } from '#contract/values/values.ts';
import { plainHeading } from '#server/importers/table.ts';
import { blockedByRule, isAdblockRule } from './adblock-rules.ts';
import type { Listed } from './file-article.ts';
import { toIndicator } from './indicator-values.ts';
import { explainTooWide, partsOfRange, RANGE_ENDS, RANGE_STARTS } from './ranges.ts';
import type { Style } from './roles/citations.ts';
import { readNote } from './roles/labels.ts';
import { Outline, withoutBullet } from './roles/outline.ts';
import { countWords, mentionsIn, noteOf } from './roles/passage.ts';
import { readRow, roleReader } from './roles/role-reader.ts';
import { type Cell, TextTable } from './roles/text-table.ts';

type Noted = Listed & { note: string };

export interface LineFindings {
  /** Indicators and context. */
  values: Noted[];
  /** Why the line, or a part of it, is refused. */
  fault?: string;
  /** The fault is a block that is too wide, and not a line that cannot be read. */
  isTooWide?: boolean;
  /** An ad blocker's exception, or a rule of its that blocks less than a whole name or URL. */
  isNarrowRule?: boolean;
}

type Passage = Cell & { found: FoundValue[] };

const LONG_LINE = 2000;
const PIECE = /.{1,1000}[^\s,;|]{0,8192}/gs;
const PDB_PATH = /\b[a-z]:\\[^\n:*?"<>|]{1,260}?\.pdb\b/gi;
const LONE_VALUE = /^(?=\S*\.)\w\S*\w$|^[0-9a-f]{24,}$/i;
const REMARK_FIELD = /^(?:file )?(?:description|notes?|comments?|status|verdict): *(.+)/i;

/** The left column of a hosts file, and what a resolver answers for a blocked name. */
function isPlaceholder(value: Value): boolean {
  const mayBe = value.type === 'ip' && /^(?:0\.|127\.|::)/.test(value.text);
  return mayBe && ['blocked', 'loopback'].includes(addressScope(value.text));
}

/**
 * Reads two addresses as the ends of a range if their columns say so. With no such columns they
 * have to be the ends of one block, which two unrelated addresses hardly ever are.
 */
function joinRange(passages: Passage[]): void {
  const addresses = passages.flatMap((passage) =>
    passage.found.filter(({ value }) => value.type === 'ip').map((found) => ({ passage, found })),
  );
  const [first, last] = addresses;
  if (!first || !last || addresses.length > 2) return;

  const parts = partsOfRange(first.found.value.text, last.found.value.text);
  const isNamed =
    RANGE_STARTS.includes(plainHeading(first.passage.column)) &&
    RANGE_ENDS.includes(plainHeading(last.passage.column));
  const isOneBlock = parts.length === 1 && /\/(?!3[01]$|12[67]$)/.test(parts[0] ?? '');
  if (parts.length === 0 || !(isNamed || isOneBlock)) return;

  const blocks = parts.flatMap((part) => readValue(part) ?? []);
  const { found } = first.passage;
  found.splice(
    found.indexOf(first.found),
    1,
    ...blocks.map((value) => ({ ...first.found, value })),
  );
  // The last address keeps its place, so that it stays out of the note.
  last.found.value = blocks[0] ?? last.found.value;
}

function isDescription({ text, found }: Passage): boolean {
  const rest = found.reduce(
    (left, { start, end }) => left.replace(text.slice(start, end), ''),
    text,
  );
  return countWords(rest) > 0 && !/^\W*n\/a\W*$/i.test(text);
}

/** Returns the reader of one report's lines, which tells its indicators from its context. */
export function reportReader(style: Style): (line: string) => LineFindings {
  const outline = new Outline();
  const table = new TextTable();
  const roleOf = roleReader(style, outline);
  const locate = (text: string, isAlone: boolean): FoundValue[] =>
    locateValues(text, { knownSuffixesOnly: style.isLaidOut || !isAlone });
  /** The values that a remark on a following line would be about. */
  let latest: Noted[] = [];

  /** A sample's hashes come first, and the word that it is clean a few lines later. */
  function clearLatest(remark: string): Noted[] {
    if (latest.length === 0 || readNote(remark) !== 'legitimate') return [];
    const hashes = latest.filter(({ type }) => type.startsWith('hash_'));
    return hashes.map((hash) => ({ ...hash, context: 'legitimate', note: remark }));
  }

  function readPassages(line: string, passages: Passage[]): LineFindings {
    if (passages.length > 1 || (passages[0]?.found.length ?? 0) > 1) joinRange(passages);
    const described = passages.length > 1 ? passages.filter(isDescription) : [];
    const rowNote = described.map(({ text }) => text.replace(/^[`+_]+|[+_]+$|`/g, '')).join('; ');
    const hasHash = passages.some(({ found }) => found.some(({ value }) => value.type === 'hash'));
    const row = { clue: readRow(described), text: line, hasHash };
    const { heading } = outline;

    const values = new Map<string, Noted>();
    let fault: string | undefined;
    for (const passage of passages) {
      const refused = new Set<number>();
      for (const { value, start } of passage.found) {
        const reason = value.type === 'cidr' && explainTooWide({ type: 'ip', value: value.text });
        if (reason) refused.add(start);
        fault ??= reason || undefined;
      }
      for (const mention of mentionsIn(passage.text, passage.found)) {
        const value = isPlaceholder(mention.value) ? null : toIndicator(mention.value);
        if (!value || refused.has(mention.start) || values.has(value.value)) continue;
        const context = value.context ?? roleOf(mention, passage, row);
        const note = rowNote || noteOf(passage.text, mention) || heading;
        values.set(value.value, Object.assign(value, { context, heading: heading || null, note }));
      }
    }
    return { values: [...values.values()], fault, isTooWide: fault !== undefined };
  }

  function readPiece(written: string): LineFindings {
    const plain = withoutBullet(written);
    const whole = isAdblockRule(plain) ? blockedByRule(plain) : plain;
    if (whole === null) return { values: [], isNarrowRule: true };

    const paths = whole.includes('\\') ? (whole.match(PDB_PATH) ?? []) : [];
    const line = paths.length > 0 ? whole.replace(PDB_PATH, '') : whole;
    const cells = table.read(line, () => locate(line, false).length > 0);
    const passages = (cells ?? [{ text: line, column: '' }]).map(({ text, column }) => ({
      text,
      column,
      found: locate(text, cells === null),
    }));

    if (paths.length === 0 && passages.every(({ found }) => found.length === 0)) {
      const remarks = table.continuesRow ? cells : [];
      if (cells) return { values: remarks?.flatMap(({ text }) => clearLatest(text)) ?? [] };
      if (outline.readText(written) || line === '') latest = [];
      const isBroken = !style.isLaidOut && LONE_VALUE.test(line);
      const fault = isBroken ? `not a valid indicator: ${line.slice(0, 80)}` : undefined;
      return { values: clearLatest(REMARK_FIELD.exec(line)?.[1] ?? ''), fault };
    }

    const findings = readPassages(line, passages);
    const { heading } = outline;
    for (const value of paths) findings.values.push({ type: 'pdb_path', value, note: heading });
    const isListed = findings.values.some(({ context }) => !context);
    outline.readValues(line, isListed);
    const isSameSample = latest.every(({ type }) => type !== findings.values[0]?.type);
    const goesOn = cells ? table.continuesRow : isSameSample;
    latest = goesOn ? [...latest, ...findings.values] : findings.values;
    return findings;
  }

  // Each value is weighed against its whole line, so a list on one line is read in pieces.
  return (written) => {
    const line = written.trim();
    if (line.length <= LONG_LINE || isAdblockRule(line)) return readPiece(line);
    const pieces = (line.match(PIECE) ?? []).map((piece) => readPiece(piece.trim()));
    const refused = pieces.find(({ isTooWide }) => isTooWide);
    return { ...refused, values: pieces.flatMap(({ values }) => values) };
  };
}
