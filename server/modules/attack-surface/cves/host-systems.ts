import { DAY_MS } from '#contract/time.ts';
import type {
  Seen,
  SeenComponent,
  SeenSystem,
} from '#server/modules/attack-surface/insights/evidence.ts';
import { familiesIn, type SystemFamily } from '#server/records/products/operating-systems.ts';

/** An older report may be of a machine that has since been replaced. */
const CURRENT_MS = 30 * DAY_MS;

function familiesOf({ category, banner, label }: SeenComponent): SystemFamily[] {
  // A product's own name, such as "Windows Media Services" or "Linuxsampler", is no evidence.
  const isSystem = category === 'Operating System';
  return familiesIn(isSystem ? banner : banner.replace(label, ''));
}

/**
 * The systems that some software may run on; none if no scan says. Its own port comes first,
 * since one address may forward its ports to several machines.
 */
export function systemsOf(
  component: SeenComponent,
  host: { components: readonly SeenComponent[]; systems: readonly SeenSystem[] },
): SystemFamily[] {
  const isBeside = ({ address, lastSeen }: Seen & { address: string | null }): boolean =>
    Math.abs(lastSeen - component.lastSeen) <= CURRENT_MS &&
    (address === null || component.address === null || address === component.address);
  const beside = host.components.filter(isBeside);
  const onPort = beside.filter(({ port }) => port === component.port).flatMap(familiesOf);
  if (onPort.length > 0) return onPort;
  const reported = host.systems.filter(isBeside).flatMap(({ families }) => families);
  return [...beside.flatMap(familiesOf), ...reported];
}
