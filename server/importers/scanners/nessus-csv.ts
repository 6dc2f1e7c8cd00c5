import { readTime } from '#contract/time.ts';
import type { EntryImporter, FileContent } from '#server/importers/importer.ts';
import { hasHeader, type TableRow, tableRows } from '#server/importers/table.ts';
import { readSeverity, requireTarget, type Severity } from '#server/records/scanner-finding.ts';
import { readProtocol } from '#server/records/services.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { readPort, type ReadScanTime, readScore, scanTimeReader, wholeNumber } from './cells.ts';
import {
  addNessusItems,
  asComplianceCheck,
  type NessusItem,
  NO_ZONE_WARNING,
} from './nessus-items.ts';
import { addNessusVisit, type ItemOutline, PING, SCAN_INFORMATION } from './nessus-scope.ts';
import { type NoteVisit, trackVisits } from './visits.ts';

const LAYOUT = {
  columns: {
    plugin: ['Plugin ID', 'Plugin'],
    name: ['Name', 'Plugin Name'],
    risk: ['Risk', 'Severity'],
    host: ['Host', 'IP Address'],
    address: ['IP Address'],
    protocol: ['Protocol'],
    port: ['Port'],
    cve: ['CVE'],
    cvss3: ['CVSS v3.0 Base Score', 'CVSS3 Base Score', 'CVSS V3 Base Score'],
    cvss2: ['CVSS v2.0 Base Score', 'CVSS', 'CVSS V2 Base Score'],
    cpe: ['CPE'],
    description: ['Description'],
    solution: ['Solution', 'Steps to Remediate'],
    output: ['Plugin Output', 'Plugin Text'],
    firstSeen: ['First Discovered', 'First Found'],
    lastSeen: ['Last Observed', 'Last Found'],
  },
  required: ['plugin', 'risk', 'host'],
} as const;
type Row = TableRow<keyof typeof LAYOUT.columns>;

/** What the whole file says of one host. */
interface HostOutline {
  time: number | null;
  items: ItemOutline[];
  isPartial: boolean;
}

const SCAN_START = /Scan Start Date : (\d{4})\/(\d\d?)\/(\d\d?) (\d\d?:\d\d)/;
const COMPLIANCE_RESULT = /^(?:failed|passed|warning|error)$/i;
const COMPLIANCE_NAME = /^\s*"(.+?)"\s*:\s*\[(\w+)\]/;

function requireRisk(text: string): Severity {
  const severity = /^(?:none|informational)$/i.test(text) ? 'info' : readSeverity(text);
  if (severity) return severity;
  throw new Rejection(`Risk is not None, Low, Medium, High or Critical: "${text.slice(0, 60)}"`);
}

function readItem({ get }: Row): NessusItem {
  const plugin = wholeNumber(get('plugin'));
  const [, checkName, stated] = COMPLIANCE_NAME.exec(get('description')) ?? [];
  const result = COMPLIANCE_RESULT.test(get('risk')) ? get('risk') : stated;
  const item: NessusItem = {
    plugin,
    check: plugin,
    name: get('name') || `Plugin ${plugin}`,
    severity: result ? 'info' : requireRisk(get('risk')),
    port: readPort(get('port')),
    protocol: readProtocol(get('protocol')) ?? 'tcp',
    service: null,
    cves: get('cve').split(/[\s,;]+/),
    cwes: [],
    cvss: null,
    cpes: get('cpe').match(/\S+/g) ?? [],
    description: get('description'),
    solution: get('solution'),
    output: get('output'),
    flaggedPotential: false,
  };
  return result ? asComplianceCheck(item, checkName ?? item.name, result) : item;
}

/** Nessus's own export has no column of times; only "Nessus Scan Information" gives one. */
function readScanStart(output: string): number | null {
  const [, year, month = '', day = '', clock] = SCAN_START.exec(output) ?? [];
  if (!year) return null;
  return readTime(`${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')} ${clock}`);
}

async function outlineHosts(file: FileContent): Promise<Map<string, HostOutline>> {
  const hosts = new Map<string, HostOutline>();
  let isCut = false;
  for await (const row of tableRows(file, LAYOUT, { warn: () => (isCut = true) })) {
    if (row.get('lastSeen')) continue;
    const host = hosts.get(row.get('host')) ?? { time: null, items: [], isPartial: false };
    hosts.set(row.get('host'), host);
    host.time = readScanStart(row.get('output')) ?? host.time;
    try {
      const { plugin, check, severity, port, protocol, hasPassed, output } = readItem(row);
      const kept = plugin === SCAN_INFORMATION || plugin === PING ? output : '';
      host.items.push({ plugin, check, severity, port, protocol, hasPassed, output: kept });
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      host.isPartial = true;
    }
  }
  for (const host of hosts.values()) host.isPartial ||= isCut || file.endsEarly();
  return hosts;
}

function readRow(
  sink: Sink,
  row: Row,
  host: HostOutline | undefined,
  readDate: ReadScanTime,
  noteVisit: NoteVisit,
): void {
  const { get } = row;
  const target = requireTarget(get('host'), get('address'));
  const item = { ...readItem(row), cvss: readScore(sink, get('cvss3') || get('cvss2')) };
  const firstSeen = readDate(get('firstSeen'));
  const lastSeen = readDate(get('lastSeen')) ?? firstSeen;
  const time = lastSeen ?? host?.time ?? null;

  addNessusItems(sink, target, [item], time);
  if (firstSeen !== null && firstSeen !== time) addNessusItems(sink, target, [item], firstSeen);

  // Tenable's platforms gather many scans in one export, which so has no one policy.
  if (lastSeen !== null) return noteVisit(target, lastSeen);
  if (!host) return;
  addNessusVisit(sink, target, host.items.splice(0), { isUnfinished: host.isPartial }, time);
}

export const nessusCsv: EntryImporter = {
  name: 'nessus-csv',
  label: 'Nessus CSV',
  howTo: 'Open a scan in Nessus and choose Report, then CSV. Keep the Plugin Output column.',
  source: { name: 'nessus', kind: 'scan' },
  reads: 'entries',
  detect: (head) => /plugin/i.test(head.text) && hasHeader(head, LAYOUT),
  async *entries(file, sink, reading) {
    const readDate = scanTimeReader(sink, reading);
    const hosts = await outlineHosts(file);
    if ([...hosts.values()].some(({ time }) => time !== null)) sink.warn(NO_ZONE_WARNING);
    const noteVisit = trackVisits(sink, 'nessus');
    for await (const row of tableRows(file, LAYOUT, sink)) {
      const host = hosts.get(row.get('host'));
      yield { position: row.position, read: () => readRow(sink, row, host, readDate, noteVisit) };
    }
  },
};
