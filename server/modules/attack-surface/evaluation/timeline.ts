import { DAY_MS, earliest, HOUR_MS, MINUTE_MS } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { componentsOf } from '#server/modules/attack-surface/insights/cve-hits.ts';
import type {
  CveEvidence,
  Gap,
  Place,
  Seen,
  SeenComponent,
  EmptyAnswer,
  SeenDnsRecord,
  SeenScannerFinding,
} from '#server/modules/attack-surface/insights/evidence.ts';
import {
  exactVersion,
  identifyReported,
  isSameProduct,
} from '#server/modules/attack-surface/matching/products.ts';
import { upstreamVersion } from '#server/modules/attack-surface/matching/versions.ts';
import { readCpe } from '#server/records/products/cpe.ts';
import type { Product as ReportedProduct } from '#server/records/products/products.ts';
import { type Scan, type ScannedHost, showsClosed } from '#server/records/scans.ts';
import { gapsIn, withGaps } from './gaps.ts';

// Works out when each piece of evidence stopped being true. Only the times in the evidence count,
// never the order in which it arrived, and only later evidence that could have shown it ends it.

export interface Coverage {
  seen: Seen;
  scan: Scan;
  host: ScannedHost;
}

function withEnd<Item extends Seen>(item: Item, endedAt: number | null): Item {
  return endedAt === item.endedAt ? item : { ...item, endedAt };
}

/** When one of the rivals was first seen after the item's last sighting, if any was. */
export function replacedAt(item: Seen, rivals: readonly Seen[], graceMs = 0): number | null {
  const later = rivals.filter(({ lastSeen }) => lastSeen > item.lastSeen + graceMs);
  return earliest(
    later.map(({ firstSeen, lastSeen }) => (firstSeen > item.lastSeen ? firstSeen : lastSeen)),
  );
}

/** When a complete scan, from the same side of the firewall, found the port no longer open. */
function foundShutAt(item: Seen & Place, coverage: readonly Coverage[]): number | null {
  const { address, protocol, port } = item;
  if (port === null) return null;
  const shut = coverage.filter(
    ({ seen, scan, host }) =>
      seen.lastSeen > item.lastSeen &&
      seen.outside === item.outside &&
      (address === null || host.address === address) &&
      showsClosed(scan, host, protocol, port),
  );
  return replacedAt(
    item,
    shut.map(({ seen }) => seen),
  );
}

/**
 * Evidence that names no address may come from any server behind the name, so it stands until
 * the port is shut on each one that had it open then or since.
 */
export function closedAt(item: Seen & Place, coverage: readonly Coverage[]): number | null {
  const shutAt = foundShutAt(item, coverage);
  if (shutAt === null || item.address !== null) return shutAt;
  const ends = coverage
    .filter(
      ({ seen, host }) =>
        seen.outside === item.outside &&
        seen.lastSeen >= item.lastSeen - DAY_MS &&
        host.open.includes(`${item.protocol}/${item.port}`),
    )
    .map(({ seen, host }) => {
      const lastSeen = Math.max(seen.lastSeen, item.lastSeen);
      return foundShutAt({ ...item, lastSeen, address: host.address }, coverage);
    });
  return ends.every((end) => end !== null) ? Math.max(shutAt, ...ends) : null;
}

/** When the port was shut between the first and the last sighting of something on it. */
export function portGaps(item: Seen & Place, coverage: readonly Coverage[]): Gap[] {
  const { address, protocol, port } = item;
  if (port === null || item.firstSeen === item.lastSeen) return [];
  const scans = coverage.filter(
    ({ seen, host }) => seen.outside === item.outside && (address ?? host.address) === host.address,
  );
  if (new Set(scans.map(({ host }) => host.address)).size > 1) return [];

  const shut = scans.filter(({ scan, host }) => showsClosed(scan, host, protocol, port));
  const open = scans.filter(({ host }) => host.open.includes(`${protocol}/${port}`));
  return gapsIn(
    item,
    shut.map(({ seen }) => seen),
    open.map(({ seen }) => seen.lastSeen),
  );
}

export function toComponent(
  reported: ReportedProduct,
  where: Seen & Place,
  details: string | null,
  times?: number[],
): SeenComponent {
  const cpe = readCpe(reported.cpe ?? '');
  const product = identifyReported(reported);
  const version = reported.version ?? cpe?.version ?? null;
  const { firstSeen, lastSeen, endedAt, source, outside, address, protocol, port } = where;
  return {
    firstSeen,
    lastSeen,
    times,
    endedAt,
    source,
    outside,
    address,
    protocol,
    port,
    product,
    label: product.known?.label ?? reported.label,
    category: reported.category,
    version: exactVersion(product, version),
    release: upstreamVersion(version ?? ''),
    banner: [reported.label, reported.version, details].filter(Boolean).join(' '),
  };
}

/**
 * Another version in the same place ends a version. `addresses` are the asset's present ones:
 * servers behind one name may differ, but one that the name has left is replaced by any.
 */
export function endComponents(
  components: SeenComponent[],
  alongside: SeenComponent[],
  addresses: () => string[],
  scanTimes: number[],
): SeenComponent[] {
  const witnesses = [...components, ...alongside];
  return components.map((item) => {
    const isOwnPlace = (other: SeenComponent): boolean =>
      (other.port === item.port || item.port === null) &&
      (other.address === item.address ||
        other.address === null ||
        !addresses().includes(item.address ?? ''));
    const same = witnesses.filter(
      (other) => isSameProduct(other.product, item.product) && isOwnPlace(other),
    );
    const rivals = same.filter(({ version }) => version !== null && version !== item.version);
    // The pages of one site, fetched moments apart, may load different versions of a script.
    const graceMs = item.category === 'JavaScript Library' ? HOUR_MS : 0;
    // Software known with no port has gone once every port on which it was seen has closed.
    const placed = item.port === null ? same.filter(({ port }) => port !== null) : [];
    const isShut =
      placed.length > 0 && placed.every(({ endedAt }) => (endedAt ?? 0) > item.lastSeen);
    const shutAt = isShut ? Math.max(...placed.map(({ endedAt }) => endedAt ?? 0)) : null;
    const endedAt = earliest([item.endedAt, shutAt, replacedAt(item, rivals, graceMs)]);
    // Two sources, or two servers, may disagree for long without anything having changed.
    const successors = rivals.filter(
      (other) => graceMs === 0 && other.source === item.source && other.address === item.address,
    );
    return withGaps(withEnd(item, endedAt), gapsIn(item, successors, scanTimes));
  });
}

/** A result that rests on a version ends when every version seen with it has been replaced. */
export function endInference(
  finding: SeenScannerFinding,
  components: SeenComponent[],
): number | null {
  const grounds = componentsOf(finding, components).filter(
    ({ firstSeen, lastSeen }) =>
      firstSeen <= finding.lastSeen && lastSeen >= finding.lastSeen - DAY_MS,
  );
  return upgradedAt(finding, finding.inferred ? grounds : []);
}

/** When the last of these was replaced, if they all were after the report that rests on them. */
function upgradedAt(report: Seen, grounds: readonly Seen[]): number | null {
  const ends = grounds.map(({ endedAt }) => endedAt ?? -Infinity);
  const isOver =
    ends.length > 0 && Math.min(...ends) > -Infinity && Math.max(...ends) > report.lastSeen;
  return earliest([report.endedAt, isOver ? Math.max(...ends) : null]);
}

/**
 * A CVE that a scanner or a provider reported ends with the versions that are known to have it.
 * Where no record names those, a provider's list ends with the versions that it was drawn from.
 */
export function endReportedCves(cves: CveEvidence[], components: SeenComponent[]): CveEvidence[] {
  if (cves.every(({ by }) => by === 'version')) return cves;
  const byId = groupBy(cves, ({ id }) => id);
  return cves.map((cve) => {
    if (cve.by === 'version') return cve;
    const report = cve.by === 'scanner' ? cve.finding : cve.service;
    const isThere = ({ port }: Place): boolean => report.port === null || port === report.port;
    const affected = (byId.get(cve.id) ?? [])
      .flatMap((each) => (each.by === 'version' ? each.component : []))
      .filter(isThere);
    if (cve.by === 'scanner') {
      // What a scanner proved may still be reached through the server that now stands in front.
      if (!cve.finding.inferred && affected.some(({ isReplaced }) => isReplaced)) return cve;
      return { ...cve, finding: withEnd(cve.finding, upgradedAt(report, affected)) };
    }

    const listed = components.filter(
      (each) =>
        each.version &&
        each.source === report.source &&
        each.lastSeen === report.lastSeen &&
        isThere(each),
    );
    return {
      ...cve,
      service: withEnd(cve.service, upgradedAt(report, affected.length > 0 ? affected : listed)),
    };
  });
}

const POINTERS = new Set(['A', 'AAAA', 'CNAME']);

/** Whether a later answer that holds `other` would have held `record` too, were it still there. */
function competes(record: SeenDnsRecord, other: EmptyAnswer): boolean {
  if (other.name !== record.name || (record.outside && !other.outside)) return false;
  return other.type === record.type;
}

/** `absences` are the times when a name was asked for a type of record, and had none. */
export function endDnsRecords(records: SeenDnsRecord[], absences: EmptyAnswer[]): SeenDnsRecord[] {
  return records.map((record) => {
    // Addresses are handed out in turns, so one that is missing from an answer may be back soon.
    const graceMs = POINTERS.has(record.type) ? DAY_MS : MINUTE_MS;
    const rivals = records.filter(
      (other) => other.value !== record.value && competes(record, other),
    );
    const denials = absences.filter((absence) => competes(record, absence));
    const ends = [replacedAt(record, rivals, graceMs), replacedAt(record, denials)];
    return withEnd(record, earliest(ends));
  });
}
