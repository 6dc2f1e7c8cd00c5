import { DAY_MS } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { addressKey, type Key, textKey } from '#server/records/keys.ts';
import type { Product } from '#server/records/products/products.ts';
import { type Scan, type ScannedHost, showsClosed } from '#server/records/scans.ts';
import type { PortState, Protocol, Service } from '#server/records/services.ts';
import type { Selection, StoredDocument } from '#server/store/sightings/model.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';

export type Report = StoredDocument<Service>;

export interface SeenProduct extends Product {
  firstSeen: number;
  lastSeen: number;
  current: boolean;
}

/** A port of an address that has been seen open. */
export interface Port {
  key: Key;
  protocol: Protocol;
  number: number;
  state: PortState;
  lastScan: number;
  /** Those in which it was open, newest first. */
  reports: Report[];
}

/** A shared address has a report for each of its names. The newest are enough to describe it. */
const MOST_REPORTS = 3000;

function groupPorts(reports: readonly Report[]): Port[] {
  const ports = new Map<string, Port>();
  for (const report of reports.toSorted((a, b) => b.lastSeen - a.lastSeen)) {
    const { address, protocol, port: number, state } = report.body;
    const key = addressKey(address);
    if (number === null || !key) continue;
    const id = `${key} ${protocol} ${number}`;
    const lastScan = report.lastSeen;
    const port = ports.get(id) ?? { key, protocol, number, state, lastScan, reports: [] };
    if (state === 'open') port.reports.push(report);
    ports.set(id, port);
  }
  return [...ports.values()].filter((port) => port.reports.length > 0);
}

/** Scanners list only some closed ports, so a later scan that lacks a port also closes it. */
async function applyLaterScans(
  store: SightingsStore,
  sources: readonly number[],
  ports: readonly Port[],
): Promise<void> {
  const keys = [...new Set(ports.map(({ key }) => key))];
  const hosts = await store.documents<ScannedHost>({ sources, kind: 'scanned-host', keys });
  const ids = [...new Set(hosts.map(({ body }) => textKey(body.scan)))];
  const versions = await store.documents<Scan>({ sources, kind: 'scan', keys: ids });
  const scans = new Map(versions.flatMap(({ body }) => (body.complete ? [[body.id, body]] : [])));

  const hostsAt = groupBy(hosts, ({ key }) => key);
  for (const port of ports) {
    const closing = hostsAt.get(port.key)?.find(({ body, lastSeen }) => {
      const scan = scans.get(body.scan);
      return (
        lastSeen > port.lastScan && scan && showsClosed(scan, body, port.protocol, port.number)
      );
    });
    if (closing) Object.assign(port, { state: 'closed', lastScan: closing.lastSeen });
  }
}

/** Every port that was ever open at these addresses, or under these names, and its state now. */
export async function readPorts(
  store: SightingsStore,
  sources: readonly number[],
  keys: Selection['keys'],
): Promise<{ ports: Port[]; partial: boolean }> {
  const selection = { sources, kind: 'service', keys, limit: MOST_REPORTS };
  const reports = await store.documents<Service>(selection);
  const ports = groupPorts(reports);
  await applyLaterScans(store, sources, ports);
  return { ports, partial: reports.length === MOST_REPORTS };
}

/**
 * What ran on a port, newest first. Tools see different things, so a product stays current until
 * the tool that saw it reports others for that name, or any tool reports another version of it.
 */
export function productsOf({ reports, state }: Port): SeenProduct[] {
  const latestOfTool = new Map<string, number>();
  const latestVersion = new Map<string, number>();
  const products = new Map<string, SeenProduct>();

  for (const { body, firstSeen, lastSeen } of reports) {
    const viewpoint = `${body.tool} ${body.hostname}`;
    for (const product of body.products) {
      if (!latestOfTool.has(viewpoint)) latestOfTool.set(viewpoint, lastSeen);
      if (product.version && !latestVersion.has(product.label)) {
        latestVersion.set(product.label, lastSeen);
      }
      const times = [latestOfTool.get(viewpoint) ?? 0, latestVersion.get(product.label) ?? 0];
      const current = state === 'open' && lastSeen > Math.max(...times) - DAY_MS;
      const id = `${product.label}\t${product.version}`;
      const known = products.get(id) ?? { ...product, firstSeen, lastSeen, current };
      known.firstSeen = Math.min(known.firstSeen, firstSeen);
      known.current ||= current;
      products.set(id, known);
    }
  }
  return [...products.values()].filter(
    ({ label, version, current }) => version || !current || !latestVersion.has(label),
  );
}
