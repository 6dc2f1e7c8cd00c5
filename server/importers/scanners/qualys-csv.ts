import {
  type EntryImporter,
  type FileContent,
  type Reading,
  UnreadableFile,
} from '#server/importers/importer.ts';
import { hasHeader, plainHeading, type TableRow, tableRows } from '#server/importers/table.ts';
import { addHostSystem } from '#server/records/products/operating-systems.ts';
import { readProtocol } from '#server/records/services.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import {
  readCves,
  readPort,
  type ReadScanTime,
  readScore,
  scanTimeReader,
  SLASHED_DATE,
  wholeNumber,
} from './cells.ts';
import { requireHost, sendDetection, SEVERITY_OF, TOOL } from './qualys-detections.ts';
import type { ScannerResult } from './send-result.ts';
import { type NoteVisit, trackVisits } from './visits.ts';

const LAYOUT = {
  columns: {
    address: ['IP'],
    hostname: ['DNS', 'Hostname'],
    system: ['OS', 'Operating System'],
    check: ['QID'],
    title: ['Title', 'Vuln Title'],
    status: ['Vuln Status'],
    type: ['Type'],
    severity: ['Q_Severity', 'Severity'],
    port: ['Port'],
    protocol: ['Protocol'],
    firstFound: ['First Detected'],
    lastFound: ['Last Detected', 'Last Scan'],
    lastFixed: ['Date Last Fixed'],
    cves: ['CVE ID'],
    cvss3: ['CVSS3.1 Base', 'CVSS3 Base'],
    cvss2: ['CVSS Base'],
    solution: ['Solution'],
    output: ['Results', 'Result'],
  },
  required: ['address', 'check', 'severity'],
  hasPreamble: true,
} as const;
type Row = TableRow<keyof typeof LAYOUT.columns>;

/** How the whole file writes its times, and when its scan began. */
interface Clock {
  readDate: ReadScanTime;
  launchDate: string;
}

const PREAMBLE = /(?:Launch Date|IPs)\W+Active Hosts/i;
const ZONE = /\s*\(GMT(?:([+-])(\d\d):?(\d\d))?\)$/;
const ENDS_IN_CLOCK = / \d\d?:\d\d(?::\d\d)?$/;
const ORDER_ASSUMED =
  'The dates do not show whether the day or the month comes first, so month-first was assumed. If that is wrong, undo the import and set the source’s date order.';

/** `+02:00` for a text that ends in `(GMT+0200)`. */
function readOffset(text: string): string | null {
  const [zone, sign = '+', hours = '00', minutes = '00'] = ZONE.exec(text) ?? [];
  return zone ? `${sign}${hours}:${minutes}` : null;
}

/** The order that a date shows. Null if it could be either, and undefined if that does not matter. */
function orderOf(date: string): Reading['dateOrder'] | null {
  const [first = 0, second = 0] = SLASHED_DATE.exec(date)?.slice(1).map(Number) ?? [];
  if (first === second) return undefined;
  if (first > 12) return 'day-first';
  return second > 12 ? 'month-first' : null;
}

/** What the file shows comes before the source's settings. Qualys itself writes the month first. */
async function readClock(file: FileContent, sink: Sink, reading: Reading): Promise<Clock> {
  const orders = new Set<ReturnType<typeof orderOf>>();
  let offset: string | null = null;
  let launchDate = '';
  let above: string[] = [];
  let hasResults = false;

  for await (const { header, cells, get } of tableRows(file, LAYOUT, { warn: () => {} })) {
    hasResults ||= header !== null;
    const dates = header ? [get('firstFound'), get('lastFound'), get('lastFixed')] : cells;
    for (const date of dates) orders.add(orderOf(date));
    if (header) continue;

    offset ??= cells.map(readOffset).find(Boolean) ?? null;
    launchDate ||= cells[above.map(plainHeading).indexOf('launchdate')] ?? '';
    above = cells;
  }
  if (!hasResults && !hasHeader(file.head, LAYOUT)) {
    throw new UnreadableFile('The report lists no results under the columns IP, QID and Severity.');
  }

  const order = [...orders].find(Boolean) ?? reading.dateOrder;
  if (!order && orders.has(null)) sink.warn(ORDER_ASSUMED);
  const readTime = scanTimeReader(sink, { ...reading, dateOrder: order ?? 'month-first' });

  /** Such as `05/13/2021 07:08:28` or `05/13/2021 at 07:08:28 (GMT+0200)`. */
  function readDate(text: string): number | null {
    const written = text.replace(ZONE, '').replace(' at ', ' ');
    const zone = ENDS_IN_CLOCK.test(written) ? (readOffset(text) ?? offset) : null;
    return readTime(written + (zone ?? ''));
  }
  return { readDate, launchDate };
}

function readResult(sink: Sink, { get }: Row): ScannerResult {
  const severity = /^(?:ig|info)/i.test(get('type'))
    ? 'info'
    : SEVERITY_OF[wholeNumber(get('severity'))];
  if (!severity) throw new Rejection(`Severity is not 1 to 5: "${get('severity').slice(0, 60)}"`);
  // A score is followed by its vector, as in `8.1 (AV:N/AC:H)`.
  const score = (text: string): number | null => readScore(sink, text.replace(/\s*\(.*|^-$/, ''));

  return {
    ...requireHost(get('hostname'), get('address')),
    tool: TOOL,
    check: wholeNumber(get('check')),
    title: get('title') || `QID ${get('check')}`,
    severity,
    port: readPort(get('port').replace(/^-$/, '')),
    protocol: readProtocol(get('protocol')) ?? 'tcp',
    cves: readCves([get('cves')]),
    cvss: score(get('cvss3')) ?? score(get('cvss2')),
    inferred: /^(?:practice|potential)/i.test(get('type')),
    solution: get('solution').replace(/^N\/A$/, ''),
    output: get('output'),
  };
}

function readRow(sink: Sink, row: Row, clock: Clock, noteVisit: NoteVisit): void {
  const { get } = row;
  // The last rows list the hosts that did not answer, or that had nothing to report.
  if (!get('check') && !get('severity')) return sink.skip('a row with no result');
  if (!get('check')) throw new Rejection('the QID is missing');

  const result = readResult(sink, row);
  const firstFound = clock.readDate(get('firstFound'));
  const lastFound = clock.readDate(get('lastFound') || clock.launchDate);
  const lastFixed = clock.readDate(get('lastFixed'));
  const detection = { result, status: get('status'), firstFound, lastFound, lastFixed };
  sendDetection(sink, detection, noteVisit);
  addHostSystem(sink, result, get('system').split(' / '), lastFound);
}

export const qualysCsv: EntryImporter = {
  name: 'qualys-csv',
  label: 'Qualys CSV',
  howTo: 'Download a scan, or a host-based report that includes fixed findings, as CSV.',
  source: { name: TOOL, kind: 'scan' },
  reads: 'entries',
  detect: (head) =>
    (/^\s*["\w]/.test(head.text) && PREAMBLE.test(head.text)) ||
    (/\bqid\b/i.test(head.text) && hasHeader(head, LAYOUT)),
  async *entries(file, sink, reading) {
    const clock = await readClock(file, sink, reading);
    const noteVisit = trackVisits(sink, TOOL);
    let isDated = clock.launchDate !== '';

    for await (const row of tableRows(file, LAYOUT, sink)) {
      if (!row.header) continue;
      isDated ||= row.get('lastFound') !== '';
      yield { position: row.position, read: () => readRow(sink, row, clock, noteVisit) };
    }
    if (!isDated) sink.warn('The report has no dates, so its results count as of the import.');
  },
};
