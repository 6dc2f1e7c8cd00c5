import { blocksOfRange } from './addresses.ts';
import { isDefanged, positionsBeforeRefang, refang } from './defang.ts';
import { splitName } from './domains.ts';
import { trimLink, trimWord } from './punctuation.ts';
import { hostOrSelf, readValue, type Value } from './values.ts';

/** One mention of a value. The blocks that make up a range share one position. */
export interface FoundValue {
  value: Value;
  /** `text.slice(start, end)` is the value as its author wrote it. */
  start: number;
  end: number;
  defanged: boolean;
}

export interface FindOptions {
  /**
   * Lists hold internal names and dead endings too, so a name alone on its line needs no known
   * suffix. Set this where a lone word says nothing, as in a table's heading or a PDF's margin.
   */
  knownSuffixesOnly?: boolean;
}

/** The part of a pattern's match that holds values. */
interface Reading {
  text: string;
  values: Value[];
}

const LETTER = String.raw`\p{L}\p{N}\p{M}`;
/** Scripts that put no space between a word and a value. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}]`;
const SCRIPT_CHANGE = `(?<=[a-z0-9])${UNSPACED}|(?<=${UNSPACED})[a-z0-9]`;
const SCHEME = '(?:https?|ftps?|wss?)://';
const LINK_CHARACTER = String.raw`[${LETTER}!#-&(-+\--:=?@[-_{}~']`;
const HOST = String.raw`[a-z0-9][\w-]{0,62}(?:\.[\w-]{1,63}){1,20}(?::\d{1,5})?`;
const BLOCK = String.raw`[\d.]{7,15}/\d{1,3}(?![\w/?]|\.\w)`;
const ADDRESS = String.raw`\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{1,4}:[\da-f:]{1,37}`;

const LINKS = new RegExp(
  `(?<![a-z0-9])${SCHEME}(?:${LINK_CHARACTER}|[,;](?!'?${SCHEME})){1,8192}|` +
    String.raw`(?<![${LETTER}./\\@%-]|\w_)(?!${BLOCK})${HOST}/${LINK_CHARACTER}{0,8192}`,
  'giu',
);
const RANGES = new RegExp(
  String.raw`(?<![\w.])(${ADDRESS})(?:[ \t]{0,3}[-–—][ \t]{0,3}(${ADDRESS})|[-–](\d{1,3}))(?![\w/:-]|\.\w)`,
  'gi',
);
const CVES = /(?<![a-z0-9])cve[-_\u2010-\u2015]\d{4}[-_\u2010-\u2015]\d{4,}/gi;
const WORD_CHARACTER = String.raw`(?!\.\.\.)[${LETTER}_.:/\\@%+*$#~[\]-]`;
const WORDS = new RegExp(
  `${WORD_CHARACTER}(?:(?!${SCRIPT_CHANGE})${WORD_CHARACTER}){0,8192}`,
  'giu',
);
const LONE_VALUE = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{So}_.-]{0,300}[\p{L}\p{N}]$/u;
const VERSION_NUMBERS = /(?<![\w/=.-])(?:version|ver\.?|v) ?\d+(?:\.\d+){3}(?!\.?\w)/gi;
/** What may be joined to a value's front: `C2:` or `tcp://`. */
const LABEL = /^[\p{L}][\p{L}\p{N}_-]*:(?!:)(?:\/\/)?/u;
/** Most words are prose or numbers. A value has a dot or a colon, or is a hash or an AS number. */
const MAY_BE_VALUE = /[.:]|\w{12}|asn?\d/i;
const EMPHASIS_REACH = 200;

const PROGRAM_ENDINGS = 'exe|dll|sys|bat|vbs|js|jar|lnk|hta|msi|php|aspx?';
const DATA_ENDINGS = 'iso|bin|dat|tmp|log|txt|pdf|rtf|doc.?|xls.?|html?|png|jpg|rar';
const FILE_SUFFIX = new RegExp(`^(?:${PROGRAM_ENDINGS}|${DATA_ENDINGS})$`);
/** Real suffixes that, after a single plain word, far more often end a file's name. */
const AMBIGUOUS_SUFFIX = /^(?:zip|py|sh|md|so|mov|ps|rs|cab|java)$/;

function readingOf(text: string): Reading {
  const value = readValue(text);
  return { text, values: value ? [value] : [] };
}

function readLink({ 0: link, index, input }: RegExpExecArray): Reading {
  return readingOf(trimLink(link, input.charAt(index - 1)));
}

/** A dash also parts unrelated addresses, so a range is short or has round ends. */
function readRange([text, from = '', last, lastOctet]: RegExpExecArray): Reading {
  const to = last ?? from.replace(/\.\d+$/, `.${lastOctet}`);
  const network = (address: string): string => address.split(/[.:]/, 2).join();
  const between = blocksOfRange(from, to);
  const isShort =
    network(from) === network(to) ||
    between.every(({ prefix, version }) => version === 4 && prefix >= 16);
  const isRound = /(?:\.0|::)$/.test(from) && /(?:\.255|:ffff)$/i.test(to);
  const blocks = isRound || isShort ? between : [];
  const parts = blocks.map(({ cidr, first, last }) => (first === last ? first : cidr));
  const texts = parts.length > 0 ? parts : [from, last ?? ''];
  return { text, values: texts.flatMap((each) => readValue(each) ?? []) };
}

function readWord({ 0: word, index, input }: RegExpExecArray): Reading {
  if (!MAY_BE_VALUE.test(word)) return { text: word, values: [] };
  // An IPv6 address may end in colons or a bracket, which otherwise are punctuation.
  const whole = word.includes('::') && word.length > 4 ? readingOf(word) : null;
  if (whole?.values[0]?.type === 'ip') return whole;
  const after = input.slice(index + word.length, index + word.length + EMPHASIS_REACH);
  const bare = readingOf(trimWord(word, after));
  return bare.values.length > 0 ? bare : readingOf(trimWord(bare.text.replace(LABEL, ''), after));
}

/** In this order. What one pattern has read is hidden from those after it. */
const SEARCHES: [RegExp, (match: RegExpExecArray) => Reading][] = [
  [LINKS, readLink],
  [RANGES, readRange],
  [CVES, ([text]) => readingOf(text)],
  [WORDS, readWord],
];

/** Whether something with the shape of a value is one, and not a file's name or program code. */
function isMeant(value: Value, clues: { isMarked: boolean; isListed: boolean }): boolean {
  // With no digit, `Feed::add` is program code.
  if (value.type === 'ip') return /\d/.test(value.text);
  const host = value.type === 'url' ? hostOrSelf(value) : value;
  if (host.type !== 'domain') return true;
  if (!host.text.includes('.')) return false;
  const { kind, suffix, knownSuffix } = splitName(host.text);
  if (clues.isListed && /^[a-z.]{2,}$/.test(suffix) && !FILE_SUFFIX.test(suffix)) return true;
  if (kind === 'suffix' || !knownSuffix) return false;
  if (clues.isMarked || !AMBIGUOUS_SUFFIX.test(suffix)) return true;
  // A file's name has more dots when it holds a version, as in `setup-1.2.zip`.
  return kind === 'host' && !/_|\d\.\d|\.v\d/.test(host.text);
}

/** Most lines of most lists are one name, address or hash, and need no search. */
function readAlone(text: string, options: FindOptions): Value | null {
  const value = LONE_VALUE.test(text) ? readValue(text) : null;
  const clues = { isMarked: true, isListed: !options.knownSuffixesOnly };
  return value && isMeant(value, clues) ? value : null;
}

const blank = (text: string): string => ' '.repeat(text.length);

function locateInLine(line: string, offset: number, options: FindOptions): FoundValue[] {
  const plain = refang(line);
  const positions = plain === line ? null : positionsBeforeRefang(line);

  function place(text: string, index: number): Omit<FoundValue, 'value'> {
    const start = positions?.[index] ?? index;
    const end = positions?.[index + text.length] ?? index + text.length;
    const defanged = positions !== null && isDefanged(line.slice(start, end));
    return { start: offset + start, end: offset + end, defanged };
  }

  const trimmed = plain.trim();
  const alone = readAlone(trimmed, options);
  if (alone) return [{ value: alone, ...place(trimmed, plain.indexOf(trimmed)) }];

  const found: FoundValue[] = [];
  let unread = plain.replace(VERSION_NUMBERS, blank);
  for (const [pattern, read] of SEARCHES) {
    let [rest, searched] = ['', 0];
    // `matchAll` copies its pattern at each call, which takes longer than searching a short line.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(unread); match; match = pattern.exec(unread)) {
      const { text, values } = read(match);
      if (values.length === 0) continue;
      const index = match.index + match[0].indexOf(text);
      const where = place(text, index);
      const clues = { isMarked: where.defanged, isListed: false };
      const hasScheme = /^\w+:\/\//.test(text);
      const meant = values.filter((value) => hasScheme || isMeant(value, clues));
      if (meant.length === 0) continue;
      found.push(...meant.map((value) => ({ value, ...where })));
      rest += unread.slice(searched, index) + blank(text);
      searched = index + text.length;
    }
    unread = rest + unread.slice(searched);
  }
  return found.sort((a, b) => a.start - b.start);
}

/** Every mention of a value in a text, in order. Prose, file names and versions are left out. */
export function locateValues(text: string, options: FindOptions = {}): FoundValue[] {
  if (!/[\r\n]/.test(text)) return locateInLine(text, 0, options);
  const lines = [...text.matchAll(/[^\r\n]+/g)];
  return lines.flatMap(({ 0: line, index }) => locateInLine(line, index, options));
}

/** Every distinct value in a text, in order. */
export function findValues(text: string, options: FindOptions = {}): Value[] {
  const found = locateValues(text, options);
  return [...new Map(found.map(({ value }) => [value.text, value])).values()];
}
