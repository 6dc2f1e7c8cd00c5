import {
  type ColumnMapping,
  LOG_FIELD_NAMES,
  LOG_FIELDS,
  type LogField,
  SUBJECT_FIELDS,
} from '#contract/terms/log-reading.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { plainHeading } from '#server/importers/table.ts';
import { splitTime } from '#server/importers/written-times.ts';
import { addressKey, hostKey, keyText } from '#server/records/keys.ts';
import { readEndpoint, valueIn } from './read-row.ts';
import type { Row } from './rows.ts';

interface Clue {
  /** Headings without case and punctuation, best first. */
  headings: string[];
  fits(value: string): boolean;
}

const clue = (headings: string, fits: Clue['fits']): Clue => ({
  headings: headings.split(/\s+/),
  fits,
});
const like = (pattern: RegExp) => (value: string) => pattern.test(value);
const isTime = (value: string): boolean => splitTime(value) !== null;
const isAddress = (value: string): boolean => addressKey(readEndpoint(value).host) !== null;
const isHost = (value: string): boolean => hostKey(readEndpoint(value).host) !== null;
const isCount = like(/^\d+(?:,\d{3})*$/);
const isHex = (length: number) => like(new RegExp(`^[\\da-f]{${length}}$`, 'i'));
const isDomain = (value: string): boolean => isHost(value) && /\.[a-z]/i.test(value);
const isClock = like(/^\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: [ap]m)?$/i);

const CLUES: Record<LogField, Clue> = {
  time: clue(
    `timestamp eventtime ts time datetime timegenerated timegeneratedutc generatetime starttime
    start receivetime date`,
    (value) => isTime(value) || isClock(value),
  ),
  date: clue('date day', (value) => !isTime(value) && isTime(`${value} 00:00`)),
  machine: clue(
    `srcip sourceip clientip srcaddr srcipaddr sourceaddress sourceipaddress clientaddress
    clientipaddress internalip localip idorigh cip src source client machine`,
    isAddress,
  ),
  address: clue(
    `dstip destip destinationip dstaddr dstipaddr destinationaddress destinationipaddress serverip
    remoteip idresph dst dest destination server address`,
    isAddress,
  ),
  port: clue(
    'dstport destport destinationport dstportnumber serverport remoteport idrespp dport dpt port',
    isCount,
  ),
  query: clue('dnsquestionname dnsquery queryname qname query question', isHost),
  answers: clue(
    'dnsresolvedip resolvedips answers answer answersdata queryresults ipaddresses rdata',
    like(/\d\.\d|:/),
  ),
  name: clue(
    `sni servername destinationdomain urldomain destinationhostname desthost dsthost dhost domain
    domainname fqdn hostname cshost host site`,
    (value) => isHost(value) && value.includes('.'),
  ),
  url: clue('urlfull urloriginal url requesturl remoteurl csuri uri request', like(/[/.]/)),
  action: clue(
    'action deviceaction act disposition verdict decision resolverdecision blocked',
    like(/^[a-z]/i),
  ),
  sent: clue('bytessent sentbytes sentbyte bytesout sourcebytes srcbytes origbytes', isCount),
  received: clue(
    'bytesreceived receivedbytes rcvdbyte bytesin destinationbytes dstbytes respbytes',
    isCount,
  ),
  md5: clue('md5 filemd5 filehash hash', isHex(32)),
  sha1: clue('sha1 filesha1 filehash hash', isHex(40)),
  sha256: clue('sha256 filesha256 filehash hash', isHex(64)),
  ja3: clue('ja3 ja3hash', isHex(32)),
  ja4: clue('ja4', like(/^\w{36}$/)),
  signature: clue('signature threatname attack', like(/\S/)),
};

/** In a SIEM these name the device that wrote the log, or the client. */
const NOT_THE_SERVER = /(?:^|\.)(?:agent|observer|host|source|client|user)\.\w+$/i;
const SHARE_THAT_FITS = 0.8;
const MATCHED_FIELDS: LogField[] = [...SUBJECT_FIELDS, 'answers', 'ja3', 'ja4'];

function isPrivate(value: string): boolean {
  const key = addressKey(readEndpoint(value).host);
  return key !== null && addressScope(keyText(key)) === 'private';
}

/** `result.source.ip` answers to `resultsourceip`, `sourceip` and `ip`. */
function spellingsOf(column: string): string[] {
  const parts = column.replace(/\s*[([].*/, '').split('.');
  return parts.map((_, index) => plainHeading(parts.slice(index).join('')));
}

export function columnsOf(rows: Row[]): string[] {
  return [...new Set(rows.flatMap((row) => [...row.keys()]))].filter(Boolean);
}

function mostFit(rows: Row[], column: string, fits: Clue['fits']): boolean {
  const values = rows.flatMap((row) => valueIn(row, column) ?? []);
  return values.length > 0 && values.filter(fits).length >= values.length * SHARE_THAT_FITS;
}

/** Goes by headings whose values fit them, and for the main fields then by values alone. */
export function guessMapping(rows: Row[]): ColumnMapping {
  const free = new Map(columnsOf(rows).map((column) => [column, spellingsOf(column)]));
  const isSplunk = [...free.keys()].some((column) => /(?:^|\.)_time$/.test(column));
  const mapping: ColumnMapping = {};

  function take(field: LogField, fits: Clue['fits'], columns = [...free.keys()]): void {
    mapping[field] ??= columns.find((column) => mostFit(rows, column, fits));
    free.delete(mapping[field] ?? '');
  }

  for (const field of LOG_FIELD_NAMES) {
    const named = CLUES[field].headings
      .flatMap((heading) => [...free].filter(([, spellings]) => spellings.includes(heading)))
      .map(([column]) => column)
      .filter((column) => field !== 'name' || !NOT_THE_SERVER.test(column))
      // Splunk's `host` is the device that wrote the log.
      .filter((column) => !/(?:^|\.)host$/.test(column) || !isSplunk);
    take(field, CLUES[field].fits, named);
  }
  take('time', isTime);
  take('machine', isPrivate);
  take('address', (value) => isAddress(value) && !isPrivate(value));
  take('url', like(/^https?:\/\//));
  // Beside DNS answers, a bare "Name" is the one that was asked for.
  const names = [...free.keys()].filter((column) => /^name$/i.test(column));
  if (mapping.answers && !mapping.name) take('query', isDomain, names);
  if (!mostFit(rows, mapping.time ?? '', isClock)) delete mapping.date;
  return mapping;
}

/** Warns of the columns that indicators could be found in, but that a mapping leaves out. */
export function unmappedWarnings(rows: Row[], mapping: ColumnMapping): string[] {
  const guess = guessMapping(rows);
  const used = Object.values(mapping);
  return MATCHED_FIELDS.flatMap((field) => {
    const column = guess[field];
    if (!column || mapping[field] || used.includes(column)) return [];
    return `The column "${column}" is not mapped, so no indicator is looked for in it. It seems to hold: ${LOG_FIELDS[field]}.`;
  });
}

/** A list of threats has times and addresses too, but no column of our own machines. */
export function showsOurMachines(
  rows: Row[],
  { machine = '', address = '' }: ColumnMapping,
): boolean {
  const isOurs = (row: Row): boolean =>
    [machine, address].some((column) => isPrivate(valueIn(row, column) ?? ''));
  return rows.filter(isOurs).length > rows.length / 2;
}
