import { readTime } from '#contract/time.ts';
import type { Entry, EntryImporter, FileContent } from '#server/importers/importer.ts';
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
import { readProtocol } from '#server/records/services.ts';
import type { Sink } from '#server/records/sink.ts';
import { readCves, readPort } from './cells.ts';
import { requireHost, sendDetection, SEVERITY_OF, TOOL } from './qualys-detections.ts';
import { type ScannerResult, sendResult } from './send-result.ts';
import { type NoteVisit, trackVisits } from './visits.ts';

/** What Qualys's knowledge base says of one check. */
type Check = Pick<ScannerResult, 'title' | 'severity' | 'cves' | 'cvss' | 'solution'>;

function readCheck(element: XmlElement): Check {
  const score = (name: string): number | null => {
    const holder = childNamed(element, `${name}_SCORE`) ?? element;
    return readCvss(/^[\d.]+/.exec(childText(holder, `${name}_BASE`))?.[0]);
  };
  const ids = childrenNamed(childNamed(element, 'CVE_ID_LIST'), 'CVE_ID');
  return {
    title: childText(element, 'TITLE'),
    severity:
      SEVERITY_OF[element.attributes.severity ?? childText(element, 'SEVERITY')] ?? 'medium',
    cves: readCves([element.attributes.cveid ?? '', ...ids.map((id) => childText(id, 'ID'))]),
    cvss: score('CVSS3') ?? score('CVSS'),
    solution: childText(element, 'SOLUTION').replace(/<[^<>]*>|^N\/A$/g, ' '),
  };
}

/** A host of a scan's own results. `PRACTICES` are what Qualys calls potential vulnerabilities. */
function readScannedHost(
  sink: Sink,
  host: XmlElement,
  time: number | null,
  noteVisit: NoteVisit,
): void {
  const target = requireHost(host.attributes.name, host.attributes.value);
  const results = host.children.flatMap((list) =>
    childrenNamed(list, 'CAT').flatMap(({ attributes, children }) =>
      children.map((element): ScannerResult => ({
        ...target,
        ...readCheck(element),
        ...(element.name !== 'VULN' && element.name !== 'PRACTICE' && { severity: 'info' }),
        tool: TOOL,
        check: element.attributes.number ?? '',
        port: readPort(attributes.port ?? ''),
        protocol: readProtocol(attributes.protocol) ?? 'tcp',
        inferred: element.name === 'PRACTICE',
        output: childText(element, 'RESULT'),
      })),
    ),
  );
  if (results.length === 0) return sink.skip('a host with no results');
  for (const result of results) sendResult(sink, result, time);
  addHostSystem(sink, target, childText(host, 'OS').split(' / '), time);
  noteVisit({ ...target, hostname: null }, time);
}

/** A host of a report over many scans, in which each result has its own dates and a status. */
function readReportedHost(
  sink: Sink,
  host: XmlElement,
  checks: Map<string, Check>,
  noteVisit: NoteVisit,
): void {
  const target = requireHost(
    childText(host, 'DNS'),
    childText(host, 'IP') || childText(host, 'IPV6'),
  );
  for (const element of childrenNamed(childNamed(host, 'VULN_INFO_LIST'), 'VULN_INFO')) {
    const text = (name: string): string => childText(element, name);
    const check = text('QID');
    const result: ScannerResult = {
      ...target,
      ...(checks.get(check) ?? { title: `QID ${check}`, severity: 'medium' }),
      ...(text('TYPE') === 'Ig' && { severity: 'info' }),
      tool: TOOL,
      check,
      port: readPort(text('PORT')),
      protocol: readProtocol(text('PROTOCOL')) ?? 'tcp',
      inferred: text('TYPE') === 'Practice',
      output: text('RESULT'),
    };
    const dates = {
      firstFound: readTime(text('FIRST_FOUND')),
      lastFound: readTime(text('LAST_FOUND')),
      lastFixed: readTime(text('LAST_FIXED')),
    };
    sendDetection(sink, { result, status: text('VULN_STATUS'), ...dates }, noteVisit);
    addHostSystem(sink, target, childText(host, 'OPERATING_SYSTEM').split(' / '), dates.lastFound);
  }
}

async function* entries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  // A report describes its checks in a glossary, after the hosts.
  const checks = new Map<string, Check>();
  const isReport = xmlRoot(file.head) === 'ASSET_DATA_REPORT';
  for await (const { element } of isReport ? xmlEntries(file, sink, ['VULN_DETAILS']) : []) {
    checks.set(childText(element, 'QID'), readCheck(element));
  }
  if (isReport && checks.size === 0) {
    sink.warn('The report has no glossary, so its findings lack titles and count as medium.');
  }

  const noteVisit = trackVisits(sink, TOOL);
  let start: number | null = null;
  let number = 0;
  for await (const { element } of xmlEntries(file, sink, isReport ? ['HOST'] : ['KEY', 'IP'])) {
    if (element.name === 'KEY') {
      if (element.attributes.value === 'DATE') start = readTime(element.text);
      continue;
    }
    const read = (): void =>
      isReport
        ? readReportedHost(sink, element, checks, noteVisit)
        : readScannedHost(sink, element, start, noteVisit);
    yield { position: `host ${++number}`, read };
  }
}

export const qualysXml: EntryImporter = {
  name: TOOL,
  label: 'Qualys XML',
  howTo: 'Download a scan, or a host-based report that includes fixed findings, as XML.',
  source: { name: TOOL, kind: 'scan' },
  reads: 'entries',
  detect: (head) =>
    xmlRoot(head) === 'ASSET_DATA_REPORT' ||
    (xmlRoot(head) === 'SCAN' && /<(?:KEY|IP) value=/.test(head.text)),
  entries,
};
