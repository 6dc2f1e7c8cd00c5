import { readTime } from '#contract/time.ts';
import type { EntryImporter, FileContent } from '#server/importers/importer.ts';
import { hasHeader, type TableRow, tableRows } from '#server/importers/table.ts';
import { readCvss } from '#server/importers/vulnerabilities/cve-fields.ts';
import { readSeverity, requireTarget, type Severity } from '#server/records/scanner-finding.ts';
import { readProtocol, requirePort } from '#server/records/services.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { addNessusItems, type NessusItem, NO_ZONE_WARNING } from './nessus-items.ts';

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
  },
  required: ['plugin', 'risk', 'host'],
} as const;
type Row = TableRow<keyof typeof LAYOUT.columns>;

const SCAN_START = /Scan Start Date : (\d{4})\/(\d\d?)\/(\d\d?) (\d\d?:\d\d)/;

/** The export has no column of times; only the plugin "Nessus Scan Information" gives one. */
async function readScanTimes(file: FileContent, sink: Sink): Promise<Map<string, number | null>> {
  const times = new Map<string, number | null>();
  for await (const row of tableRows(file, LAYOUT, sink)) {
    const [, year, month = '', day = '', clock] = SCAN_START.exec(row.get('output')) ?? [];
    const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
    if (year) times.set(row.get('host'), readTime(`${date} ${clock}`));
  }
  return times;
}

function requireRisk(text: string): Severity {
  const severity = /^(?:none|informational)$/i.test(text) ? 'info' : readSeverity(text);
  if (severity) return severity;
  throw new Rejection(`Risk is not None, Low, Medium, High or Critical: "${text.slice(0, 60)}"`);
}

/** A spreadsheet may have saved 443 as `443.0`. */
function wholeNumber(text: string): string {
  return text.replace(/[.,]0+$/, '');
}

function readScore(sink: Sink, text: string): number | null {
  const score = readCvss(text.replace(',', '.'));
  if (score === null && text !== '') sink.skip('CVSS score that is not a number from 0 to 10');
  return score;
}

function readItem(sink: Sink, { get }: Row): NessusItem {
  return {
    plugin: wholeNumber(get('plugin')),
    name: get('name') || `Plugin ${get('plugin')}`,
    severity: requireRisk(get('risk')),
    port: requirePort(wholeNumber(get('port')) || 0) || null,
    protocol: readProtocol(get('protocol')) ?? 'tcp',
    service: null,
    cves: get('cve').split(/[\s,;]+/),
    cwes: [],
    cvss: readScore(sink, get('cvss3') || get('cvss2')),
    cpes: get('cpe').match(/\S+/g) ?? [],
    description: get('description'),
    solution: get('solution'),
    output: get('output'),
    flaggedPotential: false,
  };
}

function readRow(sink: Sink, row: Row, time: number | null): void {
  const target = requireTarget(row.get('host'), row.get('address'));
  addNessusItems(sink, target, [readItem(sink, row)], time);
}

export const nessusCsv: EntryImporter = {
  name: 'nessus-csv',
  label: 'Nessus CSV',
  howTo: 'Open a scan in Nessus and choose Report, then CSV. Keep the Plugin Output column.',
  source: { name: 'nessus', kind: 'scan' },
  reads: 'entries',
  detect: (head) => /plugin/i.test(head.text) && hasHeader(head, LAYOUT),
  async *entries(file, sink) {
    const times = await readScanTimes(file, sink);
    if (times.size > 0) sink.warn(NO_ZONE_WARNING);
    for await (const row of tableRows(file, LAYOUT, sink)) {
      const time = times.get(row.get('host')) ?? null;
      yield { position: row.position, read: () => readRow(sink, row, time) };
    }
  },
};
