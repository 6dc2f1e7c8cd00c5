import { readTime } from '#contract/time.ts';
import type { Entry, EntryImporter, FileContent } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { isJson } from '#server/importers/json.ts';
import { hasHeader, tableRows } from '#server/importers/table.ts';
import { asObjects, asText, type JsonObject } from '#server/lib/json.ts';
import { readSeverity, requireTarget } from '#server/records/scanner-finding.ts';
import { addPassedCheck } from '#server/records/scanner-visits.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { readCwes } from '#server/records/vulnerabilities.ts';
import { readCves, readPort } from './cells.ts';
import { sendResult } from './send-result.ts';
import { trackVisits } from './visits.ts';

const TOOL = 'testssl';
const LAYOUT = {
  columns: {
    id: ['id'],
    ip: ['fqdn/ip'],
    port: ['port'],
    severity: ['severity'],
    finding: ['finding'],
    cve: ['cve'],
    cwe: ['cwe'],
  },
  required: ['id', 'ip', 'severity'],
} as const;
type Column = keyof typeof LAYOUT.columns;
type Row = Record<Column, string> & { time: number | null };

const PRETTY_RESULTS = 'scanResult';
const REMARK = /^(?:warn|debug|fatal)$/i;
/** Grades sum up the other rows. */
const SUMMARY = /^(?:overall_grade|grade_cap|final_score)/;
/** As in `example.com_p443-20240304-1000.csv`. */
const TIME_IN_NAME = /(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)/;

function toRow(get: (column: Column) => string, time: number | null): Row {
  const [id, ip, port, severity] = [get('id'), get('ip'), get('port'), get('severity')];
  return {
    id,
    ip,
    port,
    severity,
    finding: get('finding'),
    cve: get('cve'),
    cwe: get('cwe'),
    time,
  };
}

/** `--json` writes a flat list of rows; `--jsonfile-pretty` groups them by server and section. */
function rowsOfObject(object: JsonObject, time: number | null): Row[] {
  const textOf = (row: JsonObject) => (column: Column) =>
    String(asText(row[column]) ?? row[column] ?? '');
  if (object.id) return [toRow(textOf(object), time)];
  const server = {
    ip: `${asText(object.targetHost) ?? ''}/${asText(object.ip) ?? ''}`,
    port: object.port,
  };
  return Object.values(object)
    .flatMap((section) => (Array.isArray(section) ? asObjects(section) : []))
    .map((row) => toRow(textOf({ ...row, ...server }), time));
}

/** Rows carry no time. The pretty JSON has one, and so has a file name that testssl.sh chose. */
function scanTimeOf({ head, name }: FileContent): number | null {
  const epoch = /"startTime"\s*:\s*"(\d+)"/.exec(head.text)?.[1];
  const [, year, month, day, hour, minute] = TIME_IN_NAME.exec(name) ?? [];
  return readTime(epoch ?? `${year}-${month}-${day} ${hour}:${minute}`);
}

async function* rowEntries(
  file: FileContent,
  sink: Sink,
  read: (row: Row) => void,
): AsyncIterable<Entry> {
  const time = scanTimeOf(file);
  if (isJson(file.head)) {
    const under = file.head.text.includes(`"${PRETTY_RESULTS}"`) ? [PRETTY_RESULTS] : [];
    yield* jsonEntries(file, sink, (object) => rowsOfObject(object, time).forEach(read), under);
    return;
  }
  for await (const { position, get } of tableRows(file, LAYOUT, sink)) {
    yield { position, read: () => read(toRow(get, time)) };
  }
}

/** The servers whose scan failed, as `name/address port`. Their good results prove nothing. */
async function failedServers(file: FileContent, sink: Sink): Promise<Set<string>> {
  const failed = new Set<string>();
  const note = ({ id, ip, port }: Row): void => {
    if (id === 'scanProblem') failed.add(ip.length > 1 ? `${ip} ${port}` : '');
  };
  for await (const entry of rowEntries(file, sink, note)) {
    try {
      entry.read();
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
    }
  }
  return failed;
}

async function* entries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  const failed = await failedServers(file, sink);
  if (failed.size > 0) sink.warn('testssl.sh reports a failed scan, which closes no finding.');
  const noteVisit = trackVisits(sink, TOOL);

  yield* rowEntries(file, sink, ({ id, ip, finding, time, ...row }) => {
    if (REMARK.test(row.severity) || SUMMARY.test(id)) return sink.skip('a remark on the scan');
    const isOk = /^ok$/i.test(row.severity);
    const severity = isOk ? 'info' : readSeverity(row.severity);
    if (!severity) throw new Rejection(`"${row.severity.slice(0, 60)}" is not a severity`);

    const [name = '', address = null] = ip.split('/');
    const target = requireTarget(name || address, address);
    const result = {
      ...target,
      tool: TOOL,
      check: id,
      title: `${id}: ${finding.slice(0, 100)}`,
      severity,
      port: readPort(row.port),
      cves: readCves([row.cve]),
      cwes: readCwes(row.cwe.split(/\s+/)),
      inferred: /potentially/i.test(finding),
      output: finding,
    };
    sendResult(sink, result, time);

    if (['', `${ip} ${row.port}`, `${name}/ ${row.port}`].some((each) => failed.has(each))) return;
    noteVisit(target, time);
    if (isOk) addPassedCheck(sink, result, time);
  });
}

export const testssl: EntryImporter = {
  name: TOOL,
  label: 'testssl.sh',
  howTo: 'Run `testssl.sh` with `--json-pretty`, `--json` or `--csv`.',
  source: { name: TOOL, kind: 'scan' },
  reads: 'entries',
  detect: (head) =>
    isJson(head)
      ? /"Invocation"\s*:\s*"[^"]*testssl|"targetHost"\s*:|"ip"\s*:\s*"[^"/]*\/[^"]*",\s*"port"\s*:[^,]*,\s*"severity"/.test(
          head.text,
        )
      : /fqdn.?ip/i.test(head.text) && hasHeader(head, LAYOUT),
  entries,
};
