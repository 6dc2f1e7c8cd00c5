import type { SensorsChecked } from '#contract/routes/intel/intel-fields.ts';
import { toIsoTime } from '#contract/time.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { sensorsOf } from '#server/modules/lookup/log-coverage.ts';
import type { VisibleSources } from '#server/store/sources/sources.ts';

export function ownSensors({ sources, tenantId }: IntelView): VisibleSources {
  return sensorsOf(sources, tenantId);
}

export async function describeSensors(intel: IntelView): Promise<SensorsChecked> {
  const totals = await intel.services.sightings.sourceTotals();
  return ownSensors(intel).all.flatMap(({ id, name, contacts }) => {
    const { firstSeen = null, lastSeen = null } = totals.find(({ source }) => source === id) ?? {};
    if (firstSeen === null || lastSeen === null) return [];
    return { name, contacts, firstSeen: toIsoTime(firstSeen), lastSeen: toIsoTime(lastSeen) };
  });
}
