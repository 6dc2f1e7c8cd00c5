import type { View } from '#server/modules/certificates/view.ts';
import { visibleSources } from '#server/modules/data/sources.ts';
import type { Services } from '#server/services.ts';

/** The sightings that one tenant's monitors may read. */
export interface MonitorView extends View {
  namesOf(sources: readonly number[]): string[];
}

export async function openMonitorView(services: Services, tenantId: number): Promise<MonitorView> {
  const visible = await visibleSources(services.workspace, tenantId);
  return {
    sightings: services.sightings,
    sources: visible.ids,
    namesOf: (sources) => visible.namesOf(sources),
  };
}
