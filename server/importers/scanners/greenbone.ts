import { readTime } from '#contract/time.ts';
import {
  type Entry,
  type EntryImporter,
  type FileContent,
  UnreadableFile,
} from '#server/importers/importer.ts';
import { hasHeader, type TableRow, tableRows } from '#server/importers/table.ts';
import { readCvss } from '#server/importers/vulnerabilities/cve-fields.ts';
import {
  childNamed,
  childrenNamed,
  childText,
  type XmlElement,
  xmlEntries,
  xmlRoot,
} from '#server/importers/xml-entries.ts';
import { addHostSystem } from '#server/records/products/operating-systems.ts';
import { readSeverity, requireTarget, type Severity } from '#server/records/scanner-finding.ts';
import { addPassedCheck } from '#server/records/scanner-visits.ts';
import { readProtocol } from '#server/records/services.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { readCves, readPort, type ReadScanTime, readScore, scanTimeReader } from './cells.ts';
import { sendResult } from './send-result.ts';
import { type NoteVisit, trackVisits } from './visits.ts';

const TOOL = 'greenbone';
const CRITICAL_CVSS = 9;
/** Greenbone's quality of detection is below this where a check only compared versions. */
const LOWEST_TESTED_QOD = 95;
const COMPARES_VERSIONS = /(?:installed|fixed) version\s*:|vulnerable (?:package|range)\s*:/i;
/** The CVE scanner names the port only in its output. */
const FOUND_AT = /^The product was found at: (\d+)\/tcp/m;
const HAS_ENDED = /^(?:done|container)?$/i;

/** `Log` and `False Positive` are no findings. Older releases call nothing critical. */
function severityOf(threat: string, cvss: number | null): Severity {
  if (/^(?:log|debug|false positive|error|none)$/i.test(threat)) return 'info';
  const severity = readSeverity(threat);
  if (severity) return severity === 'high' && (cvss ?? 0) >= CRITICAL_CVSS ? 'critical' : severity;
  if (cvss === null) throw new Rejection(`"${threat.slice(0, 60)}" is not a severity`);
  if (cvss >= 7) return severityOf('high', cvss);
  if (cvss >= 4) return 'medium';
  return cvss > 0 ? 'low' : 'info';
}

function isInferred(quality: string, output: string): boolean {
  return (
    (quality !== '' && parseFloat(quality) < LOWEST_TESTED_QOD) || COMPARES_VERSIONS.test(output)
  );
}

interface Reader {
  sink: Sink;
  noteVisit: NoteVisit;
  /** When the scan began. A result's own time is when it was stored, which may be an import's. */
  start: number | null;
  /** The address and the test of each result. A report lists its results before its hosts. */
  failed: Set<string>;
}

function readResult({ sink, noteVisit, start, failed }: Reader, result: XmlElement): void {
  const host = childNamed(result, 'host');
  const nvt = childNamed(result, 'nvt');
  const target = requireTarget(childText(host, 'hostname') || null, host?.text.trim() ?? null);
  const check = nvt?.attributes.oid;
  if (!check) throw new Rejection('the OID of the test is missing');

  // Such as `443/tcp`, `general/tcp` or, in old reports, `https (443/tcp)`.
  const [, port = '', protocol] = /(\d+)\/(\w+)/.exec(childText(result, 'port')) ?? [];
  const cvss = readCvss(childText(result, 'severity')) ?? readCvss(childText(nvt, 'cvss_base'));
  const references = childrenNamed(childNamed(nvt, 'refs'), 'ref');
  const output = childText(result, 'description');
  const time = start ?? readTime(childText(result, 'creation_time'));

  const found = {
    ...target,
    tool: TOOL,
    check,
    title: childText(nvt, 'name') || childText(result, 'name'),
    severity: severityOf(childText(result, 'threat'), cvss),
    port: readPort(port || (FOUND_AT.exec(output)?.[1] ?? '')),
    protocol: readProtocol(protocol) ?? 'tcp',
    cves: readCves([
      check,
      childText(nvt, 'cve'),
      ...references.map((each) => each.attributes.id ?? ''),
    ]),
    cvss,
    inferred: isInferred(childText(childNamed(result, 'qod'), 'value'), output),
    solution: childText(nvt, 'solution') || /\bsolution=([^|]*)/.exec(childText(nvt, 'tags'))?.[1],
    output,
  };
  sendResult(sink, found, time);
  if (found.severity !== 'info') failed.add(`${target.address} ${check}`);
  noteVisit({ hostname: null, address: target.address }, time);
}

/** A host's details name the tests that ran to their end and found it not vulnerable. */
function readHost({ sink, noteVisit, start, failed }: Reader, host: XmlElement): void {
  const target = requireTarget(childText(host, 'ip') || null, null);
  const time = start ?? readTime(childText(host, 'start'));
  noteVisit(target, time);

  for (const detail of childrenNamed(host, 'detail')) {
    const [name, value] = [childText(detail, 'name'), childText(detail, 'value')];
    if (name === 'best_os_cpe') addHostSystem(sink, target, [value], time);
    if (value !== 'EXIT_NOTVULN') continue;

    const check = name === 'EXIT_CODE' ? childText(childNamed(detail, 'source'), 'name') : name;
    // A test runs once for each port and name, and a pass does not say which of them it is for.
    if (!check || failed.has(`${target.address} ${check}`)) continue;
    addPassedCheck(sink, { ...target, tool: TOOL, check, port: null }, time);
  }
}

async function* xmlReport(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  const noteVisit = trackVisits(sink, TOOL);
  const reader: Reader = { sink, noteVisit, start: null, failed: new Set() };
  const counts = { result: 0, host: 0 };
  const wanted = ['scan_run_status', 'scan_start', 'result', 'host'];

  for await (const { element, parents } of xmlEntries(file, sink, wanted)) {
    const parent = parents.at(-1)?.name;
    // It mixes the results of two scans, and lists those that are gone beside the others.
    if (parents.some(({ name }) => name === 'delta') || childNamed(element, 'delta')) {
      throw new UnreadableFile('This is a delta report. Download the report of each scan instead.');
    }

    if (element.name === 'scan_run_status' && !HAS_ENDED.test(element.text.trim())) {
      const status = element.text.trim().slice(0, 30);
      sink.warn(`The report is of an unfinished or failed scan: its status is "${status}".`);
    } else if (element.name === 'scan_start' && parent === 'report') {
      reader.start = readTime(element.text);
    } else if (
      element.name === 'result' &&
      (parent === 'results' || parent === 'get_results_response')
    ) {
      yield { position: `result ${++counts.result}`, read: () => readResult(reader, element) };
    } else if (element.name === 'host' && parent === 'report') {
      yield { position: `host ${++counts.host}`, read: () => readHost(reader, element) };
    }
  }
}

export const greenboneXml: EntryImporter = {
  name: 'greenbone',
  label: 'Greenbone XML',
  howTo: 'Open a report in Greenbone or OpenVAS, and download it as XML.',
  source: { name: TOOL, kind: 'scan' },
  reads: 'entries',
  detect: (head) =>
    /^(?:report|get_re(?:ports|sults)_response)$/.test(xmlRoot(head) ?? '') &&
    /<(?:gmp|omp|scan_run_status|scan_start|nvt oid)\b|\bformat_id=/.test(head.text),
  entries: xmlReport,
};

const LAYOUT = {
  columns: {
    address: ['IP'],
    hostname: ['Hostname'],
    port: ['Port'],
    protocol: ['Port Protocol'],
    cvss: ['CVSS'],
    severity: ['Severity'],
    quality: ['QoD'],
    name: ['NVT Name'],
    check: ['NVT OID'],
    output: ['Specific Result'],
    cves: ['CVEs'],
    time: ['Timestamp'],
    solution: ['Solution'],
  },
  required: ['address', 'name', 'severity'],
} as const;

function readRow(
  sink: Sink,
  { get }: TableRow<keyof typeof LAYOUT.columns>,
  readDate: ReadScanTime,
  noteVisit: NoteVisit,
): void {
  if (!get('address') && !get('name')) return sink.skip('a row with no result');
  const target = requireTarget(get('hostname') || get('address') || null, get('address'));
  // A false positive has the score -1.
  const cvss = readScore(sink, get('cvss').replace(/^'?-\d.*/, ''));
  const time = readDate(get('time'));

  const found = {
    ...target,
    tool: TOOL,
    check: get('check') || get('name'),
    title: get('name'),
    severity: severityOf(get('severity'), cvss),
    port: readPort(
      get('port').replace(/^(?:general|package)$/, '') || (FOUND_AT.exec(get('output'))?.[1] ?? ''),
    ),
    protocol: readProtocol(get('protocol')) ?? 'tcp',
    cves: readCves([get('cves'), get('check')]),
    cvss,
    inferred: isInferred(get('quality'), get('output')),
    solution: get('solution'),
    output: get('output'),
  };
  sendResult(sink, found, time);
  noteVisit({ hostname: target.address ? null : target.hostname, address: target.address }, time);
}

export const greenboneCsv: EntryImporter = {
  name: 'greenbone-csv',
  label: 'Greenbone CSV',
  howTo: 'Open a report in Greenbone or OpenVAS, and download it as CSV Results.',
  source: { name: TOOL, kind: 'scan' },
  reads: 'entries',
  detect: (head) => /nvt.?name/i.test(head.text) && hasHeader(head, LAYOUT),
  async *entries(file, sink, reading) {
    const readDate = scanTimeReader(sink, reading);
    const noteVisit = trackVisits(sink, TOOL);
    for await (const row of tableRows(file, LAYOUT, sink)) {
      yield { position: row.position, read: () => readRow(sink, row, readDate, noteVisit) };
    }
  },
};
