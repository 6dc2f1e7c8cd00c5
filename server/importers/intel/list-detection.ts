import { addressScope } from '#contract/values/addresses.ts';
import { findValues } from '#contract/values/find-values.ts';
import type { Value } from '#contract/values/values.ts';
import type { FileHead } from '#server/importers/importer.ts';
import { headerOf, headRows, plainHeading } from '#server/importers/table.ts';
import { isWorkbook } from '#server/importers/workbook.ts';
import { isAdblockRule } from './adblock-rules.ts';
import { usesDefanging } from './defanging.ts';
import { isJsonList, readJsonList } from './json-list.ts';
import {
  holdsFileHash,
  isMarkup,
  nameAnnounces,
  namesThreat,
  saysThreats,
  textAnnounces,
} from './list-evidence.ts';
import { INDICATOR_HEADINGS, LIST_LAYOUT } from './list-table.ts';
import { isHtml, isPdf } from './report-documents.ts';

const KNOWN_HEADINGS = new Set<string>(Object.values(LIST_LAYOUT.columns).flat());
const THREAT_HEADING = /^(?:malware|threat|tlp$)/;
const TYPE_WORD = /^(?:domain|host(?:name)?|ip(?:v[46])?|url|md5|sha-?\d+|e-?mail)\W+/i;
const CLOCK_TIME = /\d\d:\d\d:\d\d|\b1\d{9}\b/;
const JSON_FIELD = /^(?:.*\n)?\s*[[{][\s{]*"\w+"\s*:/;
const COMMENT = /^\s*(?:[#;!]|\/\/)/;
const CODE_NAME =
  /\.(?:yara?|py|ps[dm]?1|sh|bash|bat|cmd|vbs|[cm]?js|ts|rb|php|go|rs|c|cpp|h|cs|java|lua|idc|nse)(?:\.gz)?$/i;
/** How a script, a YARA rule or a Snort rule begins, once its comments are set aside. */
const CODE_START =
  /^\s*(?:import\s+["\w][\w.", ]*$|from \S+ import |include "|(?:(?:private|global) )*rule \w+\s*(?:[:{]|$)|alert \w+ .+ -> )/m;
const MAX_NOTE_WORDS = 12;
const LINES_TO_JUDGE = 200;

/** `unclear` is a list of values with nothing to say whose they are. */
type Judgement = 'threats' | 'unclear' | 'no-list';

function indicatorsIn(text: string): Value[] {
  return findValues(text, { knownSuffixesOnly: true }).filter(({ type }) => type !== 'cve');
}

function holdsIndicator(text: string): boolean {
  return indicatorsIn(text).length > 0;
}

function areMostTrue(answers: boolean[]): boolean {
  return answers.length > 0 && answers.filter(Boolean).length >= answers.length * 0.6;
}

function isCode({ name, text }: FileHead): boolean {
  if (CODE_NAME.test(name) || /^#! ?\//.test(text)) return true;
  const lines = text.replace(/^\s*\/\*[^]*?\*\//, '').split('\n');
  return CODE_START.test(lines.find((line) => line.trim() !== '' && !COMMENT.test(line)) ?? '');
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

function judgeTable(head: FileHead, header: string[]): Judgement {
  const headings = header.map(plainHeading).filter(Boolean);
  if (headings.some((heading) => INDICATOR_HEADINGS.includes(heading))) return 'threats';
  if (headings.includes('indicatortype') || headings.includes('toids')) return 'threats';
  if (nameAnnounces(head.name) || usesDefanging(head.text)) return 'threats';

  const isLog = headings.some((heading) => /time|client|^src|source(?:ip|addr)/.test(heading));
  if (isLog) return 'no-list';
  const hasType = headings.some((heading) => LIST_LAYOUT.columns.type.includes(heading));
  // Publishers head their tables `value, type`. A DNS zone has those columns too, beside a name.
  const isZone = headings.some((heading) => /^(?:name|host|domain|record|ttl)/.test(heading));
  if (headings.includes('value') && hasType && !isZone) return 'threats';
  if (!headings.every((heading) => KNOWN_HEADINGS.has(heading))) return 'unclear';

  const isSaid =
    headings.some((heading) => THREAT_HEADING.test(heading)) ||
    saysThreats(head.name, head.text) ||
    areMostTrue(head.lines.slice(1).map(namesThreat));
  return isSaid ? 'threats' : 'unclear';
}

/**
 * A table with no header, whose name or rows say what it holds. A log can name threats too, but
 * has a client beside each, and a link beside a value is more likely its source than a threat.
 */
function isBareTable(head: FileHead): boolean {
  const isAnnounced = nameAnnounces(head.name);
  const rows = headRows(head, LIST_LAYOUT).filter((cells) => cells.some(Boolean));
  const isListed = rows.map((cells) => {
    const values = cells.flatMap(indicatorsIn);
    if (values.some(({ type, text }) => type === 'ip' && addressScope(text) === 'private')) {
      return false;
    }
    if (values.length > 1) return isAnnounced && values.every(({ type }) => type !== 'url');
    return cells.length > 1 && values.length === 1 && (isAnnounced || cells.some(namesThreat));
  });
  return areMostTrue(isListed);
}

/** A CSV file whose headings are its author's own, such as `Phishing domain, Imitated brand`. */
export function hasOwnHeadings(head: FileHead): boolean {
  if (!/\.[ct]sv(?:\.gz)?$/i.test(head.name)) return false;
  const [first = [], second = []] = headRows(head, LIST_LAYOUT);
  return first.length > 1 && first.length === second.length && !first.some(holdsIndicator);
}

function judgeText(head: FileHead): Judgement {
  const { name, text } = head;
  const lines = head.lines.filter((line) => !COMMENT.test(line));
  if (areMostTrue(lines.map(isAdblockRule))) return 'threats';
  if (findValues(text.slice(0, 65_536), { knownSuffixesOnly: true }).length === 0) {
    return usesDefanging(text) ? 'threats' : 'no-list';
  }
  if (isMarkup(head)) return saysThreats(name, text) ? 'threats' : 'unclear';

  const header = headerOf(head, LIST_LAYOUT);
  if (header && header.length > 1) return judgeTable(head, header);
  if (usesDefanging(text) || isBareTable(head)) return 'threats';

  // A short list may be mostly title, so what stands above the first value is not counted.
  const isListed = lines.map(isListLine);
  const body = isListed.slice(Math.min(Math.max(isListed.indexOf(true), 0), 5));
  if (areMostTrue(body)) return saysThreats(name, text) ? 'threats' : 'unclear';

  if (areMostTrue(lines.map((line) => CLOCK_TIME.test(line)))) return 'no-list';
  const hasListedHash = lines.some((line, index) => isListed[index] && holdsFileHash(line));
  return nameAnnounces(name) || textAnnounces(text) || hasListedHash ? 'threats' : 'no-list';
}

/**
 * Whether a file is meant as a list of indicators. Nearly any text holds a name or an address, and
 * a log or an inventory that was taken for a list would accuse every host in it. The text of a
 * PDF, a workbook or a long web page cannot be told from its head, and is judged before it is read.
 */
export function judgeList(head: FileHead): Judgement {
  if (isPdf(head) || isWorkbook(head)) return 'threats';
  if (isHtml(head)) {
    const shown = head.text.replace(/<[^<>]*>/g, '');
    const isSaid =
      usesDefanging(shown) || nameAnnounces(head.name) || /indicator|\bioc/i.test(shown);
    return isSaid || !head.complete ? 'threats' : 'no-list';
  }
  if (JSON_FIELD.test(head.text) || isCode(head)) return 'no-list';

  if (isJsonList(head.text)) {
    const items = readJsonList(head.text).items.slice(0, LINES_TO_JUDGE);
    const isValue = items.map((item) => !item.trim().includes(' ') && holdsIndicator(item));
    if (!areMostTrue(isValue)) return 'no-list';
    return saysThreats(head.name, head.text) ? 'threats' : 'unclear';
  }
  const isOtherData =
    /^\s*(?:[{<]|\[\s*[{"[]|#separator)/.test(head.text) && !/\.(?:md|adoc)$/i.test(head.name);
  return isOtherData || head.text.includes('\0') ? 'no-list' : judgeText(head);
}
