import { addressScope } from '#contract/values/addresses.ts';
import { findValues } from '#contract/values/find-values.ts';
import type { Value } from '#contract/values/values.ts';
import type { FileHead } from '#server/importers/importer.ts';
import { headerOf, headRows, plainHeading } from '#server/importers/table.ts';
import { isWorkbook } from '#server/importers/workbook.ts';
import { isAdblockRule } from './adblock-rules.ts';
import { isJsonList, readJsonList } from './json-list.ts';
import { INDICATOR_HEADINGS, LIST_LAYOUT } from './list-table.ts';
import { isHtml, isPdf } from './report-documents.ts';
import { usesDefanging } from './report-text.ts';

const SAYS_SO = /\bindicators? of compromise\b|(?:^|[^a-z])iocs?(?:$|[^a-z])|b(?:lo|la)cklist/i;
const KNOWN_HEADINGS = new Set<string>(Object.values(LIST_LAYOUT.columns).flat());
const TYPE_WORD = /^(?:domain|host(?:name)?|ip(?:v[46])?|url|md5|sha-?\d+|e-?mail)\W+/i;
const CLOCK_TIME = /\d\d:\d\d:\d\d|\b1\d{9}\b/;
const JSON_FIELD = /^(?:.*\n)?\s*[[{][\s{]*"\w+"\s*:/;
const NAMES_A_THREAT =
  /\b(?:malware|malicious|phishing|ransomware|trojan|botnet|backdoor|stealer|c2|c&c|cnc)\b/i;
const MAX_NOTE_WORDS = 12;
const LINES_TO_JUDGE = 200;

export function announcesIndicators(text: string): boolean {
  return SAYS_SO.test(text);
}

function indicatorsIn(text: string): Value[] {
  return findValues(text, { knownSuffixesOnly: true }).filter(({ type }) => type !== 'cve');
}

function holdsIndicator(text: string): boolean {
  return indicatorsIn(text).length > 0;
}

function areMostTrue(answers: boolean[]): boolean {
  return answers.length > 0 && answers.filter(Boolean).length >= answers.length * 0.6;
}

/** A line of a list leads with a value. So do some logs, but those have times and further hosts. */
function isListLine(line: string): boolean {
  if (isAdblockRule(line)) return true;
  const [listed = ''] = line.split(/\s[#;]/);
  const words = listed
    .replace(/^\s*(?:[-*•]|\d{1,4}[.)])\s+/, '')
    .replace(TYPE_WORD, '')
    .split(/[\s,;|"^]+/)
    .filter(Boolean);
  const isValue = words.slice(0, 100).map(holdsIndicator);
  if (isValue.length > 0 && isValue.every(Boolean)) return true;
  const leadsAlone = isValue.lastIndexOf(true) === 0;
  return leadsAlone && words.length <= MAX_NOTE_WORDS && !CLOCK_TIME.test(listed);
}

function isIndicatorTable(head: FileHead, header: string[]): boolean {
  const headings = header.map(plainHeading).filter(Boolean);
  if (headings.some((heading) => INDICATOR_HEADINGS.includes(heading))) return true;
  const isLog = headings.some((heading) => /time|client|^src|source(?:ip|addr)/.test(heading));
  const hasType = headings.some((heading) => LIST_LAYOUT.columns.type.includes(heading));
  if (headings[0] === 'value' && hasType && !isLog) return true;
  const isAllKnown = headings.every((heading) => KNOWN_HEADINGS.has(heading));
  return isAllKnown || SAYS_SO.test(head.name) || usesDefanging(head.text);
}

/**
 * A table with no header, whose name or rows say what it holds. A log can name threats too, but
 * has a client beside each, and a link beside a value is more likely its source than a threat.
 */
function isBareTable(head: FileHead): boolean {
  const isAnnounced = SAYS_SO.test(head.name);
  const rows = headRows(head, LIST_LAYOUT).filter((cells) => cells.some(Boolean));
  const isListed = rows.map((cells) => {
    const values = cells.flatMap(indicatorsIn);
    if (values.some(({ type, text }) => type === 'ip' && addressScope(text) === 'private')) {
      return false;
    }
    if (values.length > 1) return isAnnounced && values.every(({ type }) => type !== 'url');
    const namesThreat = cells.some((cell) => !holdsIndicator(cell) && NAMES_A_THREAT.test(cell));
    return cells.length > 1 && values.length === 1 && (isAnnounced || namesThreat);
  });
  return areMostTrue(isListed);
}

/**
 * Whether a file is meant as a list of indicators. Nearly any text holds a name or an address, and
 * a log that was taken for a list would accuse every host in it, so the file has to show it.
 */
export function isIndicatorList(head: FileHead): boolean {
  if (isPdf(head) || isWorkbook(head)) return true;
  if (isHtml(head)) {
    const shown = head.text.replace(/<[^<>]*>/g, '');
    return (
      !head.complete || usesDefanging(shown) || SAYS_SO.test(shown) || /indicator/i.test(shown)
    );
  }
  if (JSON_FIELD.test(head.text)) return false;
  if (isJsonList(head.text)) {
    const items = readJsonList(head.text).items.slice(0, LINES_TO_JUDGE);
    return areMostTrue(items.map((item) => !item.trim().includes(' ') && holdsIndicator(item)));
  }
  if (/^\s*(?:[{<]|\[\s*[{"[]|#separator)|\0/.test(head.text)) return false;

  const lines = head.lines.filter((line) => !/^\s*(?:[#;!]|\/\/)/.test(line));
  if (areMostTrue(lines.map(isAdblockRule))) return true;
  if (findValues(head.text.slice(0, 65_536), { knownSuffixesOnly: true }).length === 0) {
    return usesDefanging(head.text);
  }
  const header = headerOf(head, LIST_LAYOUT);
  if (header && header.length > 1) return isIndicatorTable(head, header);
  if (usesDefanging(head.text) || /\bindicators? of compromise\b|\bIOCs\b/i.test(head.text)) {
    return true;
  }
  // A short list may be mostly title, so what stands above the first value is not counted.
  const isListed = lines.map(isListLine);
  const body = isListed.slice(Math.min(Math.max(isListed.indexOf(true), 0), 5));
  return areMostTrue(body) || isBareTable(head);
}
