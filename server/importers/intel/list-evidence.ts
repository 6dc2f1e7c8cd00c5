import { findValues } from '#contract/values/find-values.ts';
import type { FileHead } from '#server/importers/importer.ts';
import { isAdblockRule } from './adblock-rules.ts';
import { usesDefanging } from './defanging.ts';

// What shows that the values in a file are threats. Your own hosts, saved as a list, look the same.

const INDICATOR_WORDS = /(?<![a-z])iocs?(?![a-z])|indicator|(?:block|black|deny)[ _-]?list/i;
const THREAT_WORDS =
  /\b(?:malware|malicious|phishing|ransomware|trojan|botnet|backdoor|stealer|c2s?|c&c|cnc|command.and.control)\b/i;
const MARKUP_HEADING = /^(?:[=#;!]+|\/\/|\*\*)/;
const MARKUP_NAME = /\.(?:md|markdown|adoc|asciidoc|rst)(?:\.gz)?$/i;
const MARKUP_TEXT = /^(?:=+ \S|\|[ :]?-{3}|\|===)/m;
const BLOCKED_HOST = /^0\.0\.0\.0\s+\w\S*\.\w/m;
const MAX_HEADING_WORDS = 8;
const TEXT_TO_JUDGE = 65_536;

/** Markdown or AsciiDoc. */
export function isMarkup({ name, text }: Pick<FileHead, 'name' | 'text'>): boolean {
  return MARKUP_NAME.test(name) || MARKUP_TEXT.test(text);
}

/** Words outside the values: `phishing-test.ourcorp.example` names no threat. */
function wordsOf(text: string): string[] {
  return text.split(/[\s,;|"]+/).filter((word) => word !== '' && !/\w[./@]\w/.test(word));
}

export function namesThreat(text: string): boolean {
  return THREAT_WORDS.test(wordsOf(text).join(' '));
}

export function announcesIndicators(words: string): boolean {
  return INDICATOR_WORDS.test(words) || /[a-z]I[Oo]Cs?(?![a-z])/.test(words);
}

/** The name of the file or of its own folder, as in `HeronIOCs.txt` or `iocs/domains.txt`. */
export function nameAnnounces(path: string): boolean {
  return announcesIndicators(path.split(/[/\\]/).slice(-2).join(' '));
}

function isAnnouncingHeading(line: string): boolean {
  const words = wordsOf(line);
  if (/\bindicators? of compromise\b|\bIOCs\b/i.test(words.join(' '))) return true;

  // A row of a table can be as short, but holds a value.
  const isTitle = words.length <= MAX_HEADING_WORDS && !/\w[.:]\w/.test(line);
  if (!isTitle && !MARKUP_HEADING.test(line)) return false;
  return INDICATOR_WORDS.test(words.join(' ')) || namesThreat(line);
}

/** Defanging or a heading, which only an author of intelligence would write. */
export function textAnnounces(text: string): boolean {
  if (usesDefanging(text)) return true;
  return text.slice(0, TEXT_TO_JUDGE).split('\n').some(isAnnouncingHeading);
}

export function holdsFileHash(text: string): boolean {
  const values = findValues(text.slice(0, TEXT_TO_JUDGE), { knownSuffixesOnly: true });
  return values.some(({ type }) => type === 'hash');
}

/** A report that quotes a certificate or a registration is still a report. */
export function isWrittenReport(head: FileHead): boolean {
  const hasTitle = /^\W*(?:\S+ ){0,8}(?:indicators of compromise|iocs)\W*$/im.test(head.text);
  return MARKUP_NAME.test(head.name) || usesDefanging(head.text) || hasTitle;
}

/** Whether anything in a file's name or text says that its values are threats. */
export function saysThreats(name: string, text: string): boolean {
  const isBlocklist = BLOCKED_HOST.test(text) || text.split('\n', 50).some(isAdblockRule);
  return nameAnnounces(name) || isBlocklist || textAnnounces(text) || holdsFileHash(text);
}
