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
import { textKey } from '#server/records/keys.ts';
import { addHostSystem } from '#server/records/products/operating-systems.ts';
import { requireTarget, SEVERITIES } from '#server/records/scanner-finding.ts';
import { checkListOf } from '#server/records/scanner-visits.ts';
import { addScan, type Scan, scanId } from '#server/records/scans.ts';
import { readProtocol, requirePort } from '#server/records/services.ts';
import type { Sink } from '#server/records/sink.ts';
import { readCwes } from '#server/records/vulnerabilities.ts';
import {
  addNessusItems,
  asComplianceCheck,
  type NessusItem,
  NO_ZONE_WARNING,
} from './nessus-items.ts';
import { addNessusVisit, type NessusSettings } from './nessus-scope.ts';

/** A `combined` plugin works with or without a login. */
const NEEDS_LOGIN: Record<string, boolean> = { local: true, remote: false };

function readItem(element: XmlElement): NessusItem {
  const { pluginID = '', pluginName, severity, port, protocol, svc_name } = element.attributes;
  const text = (name: string): string => childText(element, name);
  const texts = (name: string): string[] =>
    childrenNamed(element, name).flatMap((child) => child.text.match(/\S+/g) ?? []);
  const item = {
    plugin: pluginID,
    check: pluginID,
    name: pluginName || text('plugin_name'),
    severity: SEVERITIES[Number(severity)] ?? 'info',
    port: requirePort(port) || null,
    protocol: readProtocol(protocol) ?? 'tcp',
    service: svc_name ?? null,
    cves: texts('cve'),
    cwes: readCwes(texts('cwe').map((number) => `CWE-${number}`)),
    cvss: readCvss(text('cvss3_base_score')) ?? readCvss(text('cvss_base_score')),
    cpes: texts('cpe'),
    description: text('description'),
    solution: text('solution'),
    output: text('plugin_output'),
    flaggedPotential: text('potential_vulnerability') === 'true',
    needsLogin: NEEDS_LOGIN[text('plugin_type')],
  };

  const checkName = text('cm:compliance-check-name');
  if (!checkName) return item;
  const solution = text('cm:compliance-solution') || item.solution;
  const output = text('cm:compliance-actual-value') || item.output;
  return asComplianceCheck({ ...item, solution, output }, checkName, text('cm:compliance-result'));
}

function readHostTime(sink: Sink, tag: (name: string) => string | null): number | null {
  const epoch = readTime(tag('HOST_END_TIMESTAMP') ?? tag('HOST_START_TIMESTAMP'));
  if (epoch !== null) return epoch;
  // Such as `Tue Jun 25 10:39:42 2013`, in the scanner's own zone.
  const written = tag('HOST_END') ?? tag('HOST_START') ?? '';
  if (!/^\w{3} \w{3} +\d+ [\d:]{8} \d{4}$/.test(written)) return readTime(written);
  sink.warn(NO_ZONE_WARNING);
  return Date.parse(`${written} UTC`) || null;
}

/** Returns when the host was scanned. */
function readHost(sink: Sink, host: XmlElement, settings: NessusSettings): number | null {
  const tags = childrenNamed(childNamed(host, 'HostProperties'), 'tag');
  const tag = (name: string): string | null =>
    tags.find(({ attributes }) => attributes.name === name)?.text.trim() ?? null;
  // `host-fqdn` may be a reverse lookup, which names the hosting company and not the target.
  const target = requireTarget(host.attributes.name ?? null, tag('host-ip'));
  const items = childrenNamed(host, 'ReportItem').map(readItem);
  const time = readHostTime(sink, tag);
  addHostSystem(sink, target, (tag('operating-system') ?? tag('os'))?.split('\n') ?? [], time);
  addNessusItems(sink, target, items, time);

  const hasTime = (name: string): boolean => Boolean(tag(name) ?? tag(`${name}_TIMESTAMP`));
  const login = tag('Credentialed_Scan');
  const ofHost = {
    policy: settings.policy ?? tag('policy-used'),
    loggedIn: login === null ? undefined : login === 'true',
    isUnfinished: hasTime('HOST_START') && !hasTime('HOST_END'),
  };
  addNessusVisit(sink, target, items, { ...settings, ...ofHost }, time);
  return time;
}

/** Nessus does not say whether a run was stopped, so none counts as complete. */
function describeScan(preferences: Map<string, string>, time: number | null): Scan {
  const targets = preferences.get('TARGET')?.match(/[^\s,]+/g) ?? [];
  const range = preferences.get('port_range')?.replace(/^all$/, '1-65535') ?? '';
  // `default` stands for a list that the file does not hold.
  const ports = /^[\d,-]+$/.test(range) ? { tcp: range } : {};
  const id = scanId('nessus', time, ...targets.slice(0, 100));
  return { id, tool: 'nessus', targets, ports, complete: false, hitsOnly: true };
}

async function* entries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  const preferences = new Map<string, string>();
  const settings: NessusSettings = {};
  const times: (number | null)[] = [];
  let plugins: ReturnType<typeof checkListOf> | undefined;
  let number = 0;

  for await (const { element } of xmlEntries(file, sink, [
    'policyName',
    'preference',
    'ReportHost',
  ])) {
    const [name, value] = [childText(element, 'name'), childText(element, 'value')];
    if (element.name === 'ReportHost') {
      yield {
        position: `host ${++number}`,
        read: () => times.push(readHost(sink, element, settings)),
      };
    } else if (element.name === 'policyName') {
      settings.policy = element.text.trim() || null;
    } else if (name === 'plugin_set' && /\d/.test(value)) {
      plugins = checkListOf(value.match(/\d+/g)?.map(Number) ?? []);
      settings.checkList = plugins.id;
    } else if (name === 'TARGET' || name === 'port_range') {
      preferences.set(name, value);
      settings.portRange = preferences.get('port_range');
    }
  }

  const [start] = times;
  if (start === undefined) return;
  addScan(sink, describeScan(preferences, start), start);
  if (!plugins) return;
  sink.document({
    kind: 'check-list',
    key: textKey(plugins.id),
    time: start,
    body: plugins.ranges,
  });
}

export const nessusXml: EntryImporter = {
  name: 'nessus',
  label: 'Nessus',
  howTo: 'Open a scan in Nessus and choose Export, then Nessus.',
  source: { name: 'nessus', kind: 'scan' },
  reads: 'entries',
  detect: (head) => xmlRoot(head) === 'NessusClientData_v2',
  entries,
};
