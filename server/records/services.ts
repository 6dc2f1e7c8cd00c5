import { storableBanner } from './banners.ts';
import { addComponents } from './components.ts';
import { addressKey, type Key, keyText, nameKey, textKey } from './keys.ts';
import { distinctProducts, type Product } from './products/products.ts';
import { Rejection, type Sink } from './sink.ts';

export type Protocol = 'tcp' | 'udp' | 'sctp';
/** nmap's `open|filtered` is `filtered`: nothing answered. */
export type PortState = 'open' | 'closed' | 'filtered';

/** A `service` document. It is stored under its address, and under its host name if it has one. */
export interface Service {
  address: string;
  /** The name by which the scanner reached it. Never a PTR name, which is the hoster's. */
  hostname: string | null;
  /** Null for software that is known to run at the address, but not on which port. */
  port: number | null;
  protocol: Protocol;
  state: PortState;
  /** What it speaks, in nmap's words: `http`, `ssh`, `ms-wbt-server`. */
  name: string | null;
  /** The name comes from a table of port numbers, and not from an answer. */
  guessed: boolean;
  tls: boolean;
  banner: string | null;
  /** A web page's title. */
  title: string | null;
  /** What else the scanner said of the software, such as `(Ubuntu)`. */
  details: string | null;
  products: Product[];
  /** CVEs that the tool inferred from versions, and did not prove. */
  inferredCves: string[];
  tool: string;
}

export type ServiceReport = Pick<Service, 'address' | 'port' | 'tool'> & Partial<Service>;

const MAX_PORT = 65_535;
const MAX_BANNER_LENGTH = 4096;

/** A port's number, or a rejection. */
export function requirePort(value: unknown): number {
  const port = /^\d{1,5}$/.test(String(value)) ? Number(value) : Infinity;
  if (port <= MAX_PORT) return port;
  if (value === undefined || value === null) throw new Rejection('the port is missing');
  throw new Rejection(`${JSON.stringify(value).slice(0, 40)} is not a port`);
}

/** An address's key, or a rejection. */
export function requireAddress(text: string | null | undefined): Key {
  if (!text) throw new Rejection('the IP address is missing');
  const key = addressKey(text.trim());
  if (!key) throw new Rejection(`"${text.slice(0, 60)}" is not an IP address`);
  return key;
}

/** Null for what has no ports, such as ICMP. */
export function readProtocol(text: string | null | undefined): Protocol | null {
  const protocol = text?.trim().toLowerCase();
  return protocol === 'tcp' || protocol === 'udp' || protocol === 'sctp' ? protocol : null;
}

/** Records that a tool resolved a name to an address, as a DNS answer. Call it once a host. */
export function addResolution(
  sink: Sink,
  hostname: string,
  address: string,
  time: number | null,
): void {
  const subject = nameKey(hostname);
  const value = addressKey(address);
  if (!subject || !value) return;
  const attribute = keyText(value).includes(':') ? 'AAAA' : 'A';
  sink.sighting({ kind: 'dns', subject, attribute, value, time });
}

/** Stores the document and, for an open port, the `service` and `component` sightings. */
export function addService(sink: Sink, report: ServiceReport, time: number | null): void {
  const address = requireAddress(report.address);
  const name = report.hostname ? nameKey(report.hostname) : null;
  // Spelt out field by field: documents are compared as text, so the order of keys matters.
  const body: Service = {
    address: keyText(address),
    hostname: name && keyText(name),
    port: report.port,
    protocol: report.protocol ?? 'tcp',
    state: report.state ?? 'open',
    name: report.name ?? null,
    guessed: report.guessed ?? false,
    tls: report.tls ?? false,
    banner: storableBanner(report.banner?.slice(0, MAX_BANNER_LENGTH) ?? '') || null,
    title: report.title?.slice(0, MAX_BANNER_LENGTH) || null,
    details: report.details || null,
    products: distinctProducts(report.products ?? []),
    inferredCves: [...new Set(report.inferredCves)].sort(),
    tool: report.tool,
  };

  const keys = name ? [address, name] : [address];
  for (const key of keys) sink.document({ kind: 'service', key, time, body });
  if (body.state !== 'open') return;

  const { port, protocol, products } = body;
  if (port !== null) {
    const value = textKey(String(port));
    sink.sighting({ kind: 'service', subject: address, attribute: protocol, value, time });
  }
  for (const key of keys) addComponents(sink, { host: keyText(key), port }, products, time);
}

/** The name under which an address has its PTR records. */
export function reverseName(address: Key): Key {
  const isV4 = address.startsWith('4');
  const labels = isV4 ? keyText(address).split('.') : address.slice(1).split('');
  return `narpa.${isV4 ? 'in-addr' : 'ip6'}.${labels.join('.')}.` as Key;
}

/** Records the reverse name that a tool found for an address, as a PTR answer. */
export function addPointer(sink: Sink, address: string, name: string, time: number | null): void {
  const subject = reverseName(requireAddress(address));
  const value = nameKey(name);
  if (value) sink.sighting({ kind: 'dns', subject, attribute: 'PTR', value, time });
}
