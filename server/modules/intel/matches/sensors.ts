import type { SensorsChecked } from '#contract/routes/intel/intel-fields.ts';
import type { SightingWay } from '#contract/terms/intel.ts';
import { toIsoTime } from '#contract/time.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import type { Fact } from '#server/records/fact.ts';
import type { Selection, Side } from '#server/store/sightings/model.ts';
import type { VisibleSources } from '#server/store/sources/sources.ts';

type Vantage = Pick<Selection, 'kinds' | 'attributes'> & { side: Side };

/**
 * The sightings that count as "seen here". Contacts say which machine it was; the others are what
 * remains where contacts are off or have been deleted.
 */
export const EVIDENCE: readonly Vantage[] = [
  {
    side: 'value',
    kinds: ['contact', 'dns'],
    attributes: ['query', 'tls', 'http', 'in', 'out', 'A', 'AAAA', 'CNAME'],
  },
  { side: 'subject', kinds: ['dns', 'certificate'] },
];

export function wayOf({ kind, attribute }: Fact, side: Side): SightingWay {
  if (kind === 'contact') return attribute as SightingWay;
  if (kind === 'certificate') return 'tls';
  return side === 'subject' ? 'query' : 'answer';
}

/** Another tenant's sensor, even if shared, is not "here". Nor is one that stands outside. */
export function ownSensors({ sources, tenantId }: IntelView): VisibleSources {
  return sources.only(
    (source) =>
      source.tenantId === tenantId && source.kind === 'sensor' && source.vantage === 'inside',
  );
}

export async function describeSensors(intel: IntelView): Promise<SensorsChecked> {
  const totals = await intel.services.sightings.sourceTotals();
  return ownSensors(intel).all.flatMap(({ id, name, contacts }) => {
    const { firstSeen = null, lastSeen = null } = totals.find(({ source }) => source === id) ?? {};
    if (firstSeen === null || lastSeen === null) return [];
    return { name, contacts, firstSeen: toIsoTime(firstSeen), lastSeen: toIsoTime(lastSeen) };
  });
}
