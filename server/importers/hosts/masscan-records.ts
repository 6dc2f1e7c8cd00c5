import { childNamed, childrenNamed, type XmlElement } from '#server/importers/xml-entries.ts';
import { asObject, asObjects, asText, type JsonObject } from '#server/lib/json.ts';
import { unescapeBanner } from '#server/records/banners.ts';
import { Rejection } from '#server/records/sink.ts';

/** What masscan says in any of its forms: that a port answered, or one thing that it said. */
export interface MasscanRecord {
  address: string | null | undefined;
  port: unknown;
  protocol: string | null | undefined;
  time: unknown;
  status?: string | null;
  service?: string | null;
  banner?: string | null;
}

/** `-oJ` lists ports; `-oD` has one a line, with the rest under `data`. */
export function fromJson(object: JsonObject): MasscanRecord[] {
  const ports = 'ports' in object ? asObjects(object.ports) : [object];
  return ports.map((port) => {
    const data = asObject(port.data ?? port.service);
    return {
      address: asText(object.ip),
      port: port.port,
      protocol: asText(port.proto),
      time: object.timestamp,
      status: asText(port.status ?? data.status),
      service: asText(data.service_name ?? data.name),
      banner: asText(data.banner),
    };
  });
}

export function fromXml(host: XmlElement): MasscanRecord[] {
  return childrenNamed(childNamed(host, 'ports'), 'port').map((port) => {
    const { name, banner = '' } = childNamed(port, 'service')?.attributes ?? {};
    return {
      address: childNamed(host, 'address')?.attributes.addr,
      port: port.attributes.portid,
      protocol: port.attributes.protocol,
      time: host.attributes.endtime,
      status: childNamed(port, 'state')?.attributes.state,
      service: name,
      banner: unescapeBanner(banner),
    };
  });
}

export const LIST_LINE = /^(open|closed|banner) (\w+) (\S+) (\S+) (\d+)(?: (\S+) ?(.*))?$/;
const GREPABLE_HOST = /^(?:Timestamp: (\d+)\s+)?Host: (\S+) \(\)\s+(.*)$/;
const GREPABLE_PORT = /^Ports: (\d+)\/(\w+)\/(\w+)\//;
const GREPABLE_BANNER = /^Port: (\d+)\s+Service: (\S+)\s+Banner: ?(.*)$/;

/** A line of `-oL` or of `-oG`. */
export function fromLine(line: string): MasscanRecord {
  const listed = LIST_LINE.exec(line);
  if (listed) {
    const [, status, protocol, port, address, time, service, banner = ''] = listed;
    return { address, port, protocol, time, status, service, banner: unescapeBanner(banner) };
  }
  const [, time, address, rest = ''] = GREPABLE_HOST.exec(line) ?? [];
  const [, port, status, protocol] = GREPABLE_PORT.exec(rest) ?? [];
  if (port) return { address, port, protocol, time, status };
  const [, bannerPort, service, banner = ''] = GREPABLE_BANNER.exec(rest) ?? [];
  if (!bannerPort) throw new Rejection('not a line that masscan writes');
  return {
    address,
    port: bannerPort,
    protocol: 'tcp',
    time,
    service,
    banner: unescapeBanner(banner),
  };
}
