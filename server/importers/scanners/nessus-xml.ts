import { readTime } from '#contract/time.ts';
import { readProtocol, requirePort } from '#server/importers/hosts/services.ts';
import type { EntryImporter, Sink } from '#server/importers/importer.ts';
import { readCvss } from '#server/importers/vulnerabilities/cve-fields.ts';
import { readCwes } from '#server/importers/vulnerabilities/records.ts';
import {
  childNamed,
  childrenNamed,
  type XmlElement,
  xmlEntries,
  xmlRoot,
} from '#server/importers/xml-entries.ts';
import { requireTarget, SEVERITIES } from './finding.ts';
import { addNessusItems, type NessusItem, NO_ZONE_WARNING } from './nessus-items.ts';

function readItem(element: XmlElement): NessusItem {
  const { pluginID = '', pluginName, severity, port, protocol, svc_name } = element.attributes;
  const text = (name: string): string => childNamed(element, name)?.text.trim() ?? '';
  const texts = (name: string): string[] =>
    childrenNamed(element, name).flatMap((child) => child.text.match(/\S+/g) ?? []);
  return {
    plugin: pluginID,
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
  };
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

function readHost(sink: Sink, host: XmlElement): void {
  const tags = childrenNamed(childNamed(host, 'HostProperties'), 'tag');
  const tag = (name: string): string | null =>
    tags.find(({ attributes }) => attributes.name === name)?.text.trim() ?? null;
  // `host-fqdn` may be a reverse lookup, which names the hosting company and not the target.
  const target = requireTarget(host.attributes.name ?? null, tag('host-ip'));
  const items = childrenNamed(host, 'ReportItem').map(readItem);
  addNessusItems(sink, target, items, readHostTime(sink, tag));
}

export const nessusXml: EntryImporter = {
  name: 'nessus',
  label: 'Nessus',
  howTo: 'Open a scan in Nessus and choose Export, then Nessus.',
  source: { name: 'nessus', kind: 'scan' },
  reads: 'entries',
  detect: (head) => xmlRoot(head) === 'NessusClientData_v2',
  async *entries(file, sink) {
    let number = 0;
    for await (const { element } of xmlEntries(file, sink, ['ReportHost'])) {
      yield { position: `host ${++number}`, read: () => readHost(sink, element) };
    }
  },
};
