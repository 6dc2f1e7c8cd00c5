import { findValues } from '#contract/find-values.ts';
import type { FileHead } from '#server/importers/importer.ts';
import { headerOf, plainHeading } from '#server/importers/table.ts';
import { isWorkbook } from '#server/importers/workbook.ts';
import { INDICATOR_HEADINGS, LIST_LAYOUT } from './list-table.ts';
import { isHtml, isPdf } from './report-documents.ts';
import { usesDefanging } from './report-text.ts';

const SAYS_SO = /\bindicators? of compromise\b|(?:^|[^a-z])iocs?(?:$|[^a-z])|b(?:lo|la)cklist/i;
const KNOWN_HEADINGS = new Set<string>(Object.values(LIST_LAYOUT.columns).flat());
const TYPE_WORD = /^(?:domain|host(?:name)?|ip(?:v[46])?|url|md5|sha-?\d+|e-?mail)\W+/i;
const CLOCK_TIME = /\d\d:\d\d:\d\d|\b1\d{9}\b/;
const JSON_FIELD = /^(?:.*\n)?\s*[[{][\s{]*"\w+"\s*:/;
const MAX_NOTE_WORDS = 12;

/** A line of a list leads with a value. So do some logs, but those have times and further hosts. */
function isListLine(line: string): boolean {
  const [listed = ''] = line.split(/\s[#;]/);
  const words = listed
    .replace(/^\s*(?:[-*•]|\d{1,4}[.)])\s+/, '')
    .replace(TYPE_WORD, '')
    .split(/[\s,;|"^]+/)
    .filter(Boolean);
  const isValue = words
    .slice(0, 100)
    .map((word) => findValues(word).some(({ type }) => type !== 'cve'));
  if (isValue.length > 0 && isValue.every(Boolean)) return true;
  const leadsAlone = isValue.lastIndexOf(true) === 0;
  return leadsAlone && words.length <= MAX_NOTE_WORDS && !CLOCK_TIME.test(listed);
}

function isIndicatorTable(head: FileHead, header: string[]): boolean {
  const headings = header.map(plainHeading).filter(Boolean);
  if (headings.some((heading) => INDICATOR_HEADINGS.includes(heading))) return true;
  const isLog = headings.some((heading) => /time|client|^src|source(?:ip|addr)/.test(heading));
  if (headings[0] === 'value' && headings.includes('type') && !isLog) return true;
  const isAllKnown = headings.every((heading) => KNOWN_HEADINGS.has(heading));
  return isAllKnown || SAYS_SO.test(head.name) || usesDefanging(head.text);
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
  if (/^\s*(?:[{<]|\[\s*[{"[]|#separator)|\0/.test(head.text)) return false;

  const lines = head.lines.filter((line) => !/^\s*(?:[#;!]|\/\/)/.test(line));
  if (findValues(head.text.slice(0, 65_536)).length === 0) return usesDefanging(head.text);
  const header = headerOf(head, LIST_LAYOUT);
  if (header && header.length > 1) return isIndicatorTable(head, header);
  if (usesDefanging(head.text) || /\bindicators? of compromise\b|\bIOCs\b/i.test(head.text)) {
    return true;
  }
  // A short list may be mostly title, so what stands above the first value is not counted.
  const isListed = lines.map(isListLine);
  const body = isListed.slice(Math.min(Math.max(isListed.indexOf(true), 0), 5));
  return body.length > 0 && body.filter(Boolean).length >= body.length * 0.6;
}
