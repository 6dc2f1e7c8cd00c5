import { type ContextReason, findTlp, type IndicatorType } from '#contract/terms/intel.ts';
import { findValues } from '#contract/values/find-values.ts';
import { readValue } from '#contract/values/values.ts';
import type { FileContent } from '#server/importers/importer.ts';
import { plainHeading, type TableRow, tableRows } from '#server/importers/table.ts';
import type { Sink } from '#server/records/sink.ts';
import { readListedDate } from './dates.ts';
import { usesDefanging } from './defanging.ts';
import type { Listed } from './file-article.ts';
import {
  readIndicator,
  type ReadValue,
  requireIndicator,
  toIndicator,
} from './indicator-values.ts';
import {
  partsOfDashedRange,
  partsOfRange,
  RANGE_ENDS,
  RANGE_STARTS,
  refuseWideBlocks,
} from './ranges.ts';
import { canHold } from './roles/clues.ts';
import { phrase, readNote } from './roles/labels.ts';
import { readType } from './roles/role-reader.ts';

const words = (text: string): string[] => text.split(' ');

export const INDICATOR_HEADINGS = words(
  'indicator indicators indicatorvalue ioc iocs iocvalue observable observablevalue',
);
const TYPED_HEADINGS = words(
  'domain domains domainname fqdn hostname host ip ips ipaddress ipv4 ipv6 url urls ' +
    'hash filehash md5 sha1 sha256 sha512 md5hash sha1hash sha256hash ja4 email emailaddress',
);

export const LIST_LAYOUT = {
  columns: {
    value: [
      ...INDICATOR_HEADINGS,
      'value',
      ...TYPED_HEADINGS,
      ...RANGE_STARTS.filter((each) => each !== 'start'),
      'data',
    ],
    data: ['data'],
    flag: ['toids'],
    verdict: words('verdict disposition classification'),
    rangeStart: RANGE_STARTS,
    rangeEnd: RANGE_ENDS,
    role: ['role'],
    type: words('type indicatortype ioctype entitytype observabletype datatype kind'),
    note: words('description notes note comment comments context details role malware filename'),
    tags: words('tags tag labels classification threattype threat category'),
    firstSeen: words('firstseen firstseenutc detecteddate dateadded date added created validfrom'),
    lastSeen: words('lastseen lastseenutc'),
    validUntil: words('validuntil expires expiry expiration'),
    tlp: ['tlp'],
  },
  required: ['value'],
  isTyped: true,
} as const;
type Row = TableRow<keyof typeof LIST_LAYOUT.columns>;

/** Only the types that a value's shape cannot tell. */
const TYPE_OF_LABEL: [RegExp, IndicatorType][] = [
  [/serial/, 'certificate_serial'],
  [/cert|x509|ssl/, 'certificate_sha1'],
  [/whois|registrant/, 'whois_email'],
  [/^(?:dns)?soa/, 'soa_email'],
  [/pdb/, 'pdb_path'],
  [/^asn?$|autonomous/, 'asn'],
  [/^ja3/, 'ja3'],
  [/^ja4/, 'ja4'],
  [/^other$/, 'other'],
];
const UNSUPPORTED_LABEL =
  /^(?:file)?(?:name|path)+$|attachment$|subject|mutex|reg(?:ist(?:ry)?)?key|registry|agent|jarm|imphash|yara|snort|sigma/;
/** MISP's types and categories, and the rows in which publishers link to their report. */
const REFERENCE_LABEL = /^(?:link|references?|description|blog(?:post)?|report|source)$/;
/** A column such as "C2" or "Phishing domain". */
const THREAT_COLUMN = phrase`^(?:${'c2s? c&cs? cnc'}|${'c2 c&c cnc malicious phishing payload download attacker'}[ _-]?${'domain url ip host server address'}[\w ]{0,10})$`;
const TYPE_NAME = /^(?!cve-|asn? ?\d)[a-z][\w -]{0,30}$/i;
const KNOWN_LABEL = /domain|host|fqdn|^ip|addr|ur[li]|^(?:file)?hash|md5|sha|mail|cidr|^$/;

const typedColumnsOf = new WeakMap<string[], number[]>();

/** None if the table has one column for every type of value. */
function typedColumns(header: string[]): number[] {
  const known = typedColumnsOf.get(header);
  if (known) return known;
  const headings = header.map(plainHeading);
  const hasOneColumn = headings.some(
    (each) => each === 'value' || INDICATOR_HEADINGS.includes(each),
  );
  const typed = headings.flatMap((heading, index) =>
    TYPED_HEADINGS.includes(heading) || THREAT_COLUMN.test(header[index] ?? '') ? index : [],
  );
  typedColumnsOf.set(header, hasOneColumn ? [] : typed);
  return typedColumns(header);
}

/** Under `Indicator, Data`, the first column holds the type and the second the value. */
function isTypeAndData(row: Row): boolean {
  const [first, data] = [row.get('value'), row.get('data')];
  return data !== '' && data !== first && TYPE_NAME.test(first);
}

function typeOf(row: Row): string {
  return isTypeAndData(row) ? row.get('value') : row.get('type');
}

function valueCells(row: Row): string[] {
  if (isTypeAndData(row)) return [row.get('data')];
  const range =
    row.get('rangeEnd') === '' ? [] : partsOfRange(row.get('rangeStart'), row.get('rangeEnd'));
  if (range.length > 0) return range;
  const columns = typedColumns(row.header ?? []);
  if (columns.length === 0) return [row.get('value')];
  return columns.map((index) => row.cells[index] ?? '').filter(Boolean);
}

function readCells(row: Row, sink: Sink): ReadValue[] {
  const label = plainHeading(typeOf(row));
  const claimed = TYPE_OF_LABEL.find(([pattern]) => pattern.test(label))?.[1];
  const cells = valueCells(row).filter((cell) => !/^(?:-|n\/a)$/i.test(cell));
  const found = cells.flatMap((cell) => {
    const whole = readIndicator(cell, claimed);
    if (whole) return whole;
    const range = partsOfDashedRange(cell).flatMap((part) => readIndicator(part) ?? []);
    return range.length > 0 ? range : findValues(cell).flatMap((value) => toIndicator(value) ?? []);
  });
  // The article lists its CVEs apart from its indicators.
  if (found.length === 0 && readValue(cells[0] ?? '')?.type === 'cve') return [];
  const isUnknown = found.length === 0 && !claimed && !KNOWN_LABEL.test(label);
  if (UNSUPPORTED_LABEL.test(label) || isUnknown) {
    sink.skip(`unsupported indicator type: ${typeOf(row).slice(0, 40)}`);
    return [];
  }
  if (found.length === 0) requireIndicator(cells[0] ?? '', claimed);
  refuseWideBlocks(found);
  return found;
}

/** A column of roles decides, as in Spoor's exports. Otherwise the row's type or note may tell. */
function contextOf({ value: text }: ReadValue, row: Row): ContextReason | null {
  const [role, type, note] = [row.get('role').toLowerCase(), typeOf(row), row.get('note')];
  if (role === 'indicator') return null;
  if (role === 'context') return 'unflagged';

  if (type.startsWith('target-')) return 'victim';
  if (REFERENCE_LABEL.test(type.toLowerCase()) && !usesDefanging(row.cells.join())) {
    return 'reference';
  }
  if (/^(?:legit(?:imate)?|clean|false.positive)$/i.test(row.get('verdict'))) return 'legitimate';

  const isPlainType = !type.includes(' ') && KNOWN_LABEL.test(type.toLowerCase());
  const clues = [role && readNote(role), !isPlainType && readType(type), note && readNote(note)];
  const reason = clues.find((clue) => clue && clue !== 'accused');
  if (!reason || reason === 'accused') return null;
  const value = readValue(text);
  return value && canHold(reason, { value, defanged: false }, note) ? reason : null;
}

/** Whether a table is a MISP export that sets `to_ids` on anything, so that its absence tells. */
export async function setsFlags(file: FileContent, text: string): Promise<boolean> {
  if (!/\bto_ids\b/i.test(text)) return false;
  for await (const row of tableRows(file, LIST_LAYOUT, { warn() {} })) {
    if (/^(?:1|true)$/i.test(row.get('flag'))) return true;
  }
  return false;
}

/** The indicators in a row of a table that has a header. */
export function readListRow(row: Row, sink: Sink, usesFlags: boolean): Listed[] {
  const isUnflagged = usesFlags && /^(?:0|false)$/i.test(row.get('flag'));
  const found = readCells(row, sink);
  const details = {
    note: row.get('note'),
    tags: row.get('tags') === '' ? [] : row.get('tags').split(/\s*[,;|]\s*/),
    firstSeen: readListedDate(row.get('firstSeen'), sink),
    lastSeen: readListedDate(row.get('lastSeen'), sink),
    validUntil: readListedDate(row.get('validUntil'), sink),
    tlp: row.get('tlp') === '' ? null : findTlp(`TLP:${row.get('tlp')}`),
  };
  return found.map((indicator) => {
    indicator.context ??= contextOf(indicator, row) ?? (isUnflagged ? 'unflagged' : null);
    return Object.assign(indicator, details);
  });
}
