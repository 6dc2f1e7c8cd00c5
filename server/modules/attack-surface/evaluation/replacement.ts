import { HOUR_MS, earliest } from '#contract/time.ts';
import { componentsOf } from '#server/modules/attack-surface/insights/cve-hits.ts';
import type {
  Seen,
  SeenComponent,
  SeenScannerFinding,
} from '#server/modules/attack-surface/insights/evidence.ts';
import { isSameProduct } from '#server/modules/attack-surface/matching/products.ts';
import type { Service } from '#server/records/services.ts';
import { gapsIn, withGaps } from './gaps.ts';
import { NO_SCOPE } from './scan-scope.ts';
import { replacedAt } from './timeline.ts';

/** One report of a port, with the software on it. */
export interface Listener {
  service: Seen & Service;
  components: SeenComponent[];
}

/** The kinds of software that answer on a port. A CDN only hides what does. */
const ANSWERS = new Set(['Server', 'Remote Access', 'Database', 'Mail', 'File Transfer', 'DNS']);
/** These tools list only hits, and name no run, so results this close are taken for one scan. */
const UNNAMED_RUNS = new Set(['masscan', 'httpx']);
const LONGEST_RUN_MS = 12 * HOUR_MS;

function serverOf({ service, components }: Listener): SeenComponent | undefined {
  // nmap names first what answered its probe, whatever kind of software that is.
  const isProbed = service.tool === 'nmap' && components[0]?.category === 'Other';
  return isProbed ? components[0] : components.find(({ category }) => ANSWERS.has(category));
}

function runs({ components }: Listener, { product }: SeenComponent): boolean {
  return components.some((each) => isSameProduct(each.product, product));
}

/** Ends a listener's software where the same tool, from the same side, saw another server there. */
export function replaceSoftware(
  listener: Listener,
  all: Listener[],
  addresses: string[],
  scanTimes: number[],
): SeenComponent[] {
  const { service, components } = listener;
  const server = serverOf(listener);
  if (!server || service.port === null || all.length === 1) return components;

  const onPort = all.filter(
    ({ service: other }) =>
      other.tool === service.tool &&
      other.outside === service.outside &&
      other.port === service.port &&
      other.protocol === service.protocol &&
      (other.address === service.address ||
        (addresses.length > 0 && !addresses.includes(service.address))),
  );
  // One scan may report a port several times, with a part of its software each time.
  const reports = (rival: Listener, component: SeenComponent): boolean =>
    onPort.some(
      (each) => each.service.lastSeen === rival.service.lastSeen && runs(each, component),
    );
  const rivals = onPort.filter((each) => serverOf(each) && !reports(each, server));

  return components.map((component) => {
    if (component.category === 'Operating System') return component;
    const absences = rivals
      .filter((rival) => !reports(rival, component))
      .flatMap((rival) => serverOf(rival) ?? []);
    const gapped = withGaps(component, gapsIn(component, absences, scanTimes));
    const endedAt = replacedAt(component, absences);
    if (endedAt === null) return gapped;
    return {
      ...gapped,
      endedAt: earliest([endedAt, component.endedAt]),
      isReplaced: component.endedAt === null,
    };
  });
}

/** A version that a scanner reported with a flaw is over once the scanner has proved the flaw gone. */
export function endWithFindings(
  components: SeenComponent[],
  findings: SeenScannerFinding[],
): SeenComponent[] {
  const absent = findings.filter(({ cpe, endedAt, missed }) => cpe && (endedAt !== null || missed));
  if (absent.length === 0) return components;
  return components.map((component) => {
    const [finding] = absent.filter(
      (each) =>
        each.source === component.source &&
        each.lastSeen === component.lastSeen &&
        componentsOf(each, [component]).length > 0,
    );
    if (!finding) return component;
    return {
      ...component,
      endedAt: earliest([component.endedAt, finding.endedAt]),
      missed: finding.missed,
    };
  });
}

/** The later scan of a host that lacks a port, by a tool whose file can prove nothing. */
export function missedPort(service: Seen & Service, all: (Seen & Service)[]): Seen['missed'] {
  if (!UNNAMED_RUNS.has(service.tool)) return undefined;
  const ofHost = all.filter(
    ({ tool, outside }) => tool === service.tool && outside === service.outside,
  );
  const at = Math.max(...ofHost.map(({ lastSeen }) => lastSeen));
  const isSeen = ({ port, protocol, lastSeen }: Seen & Service): boolean =>
    port === service.port && protocol === service.protocol && lastSeen >= at - LONGEST_RUN_MS;
  return ofHost.some(isSeen) ? undefined : { at, because: NO_SCOPE };
}
