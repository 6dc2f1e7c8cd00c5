import type { Services } from '#server/platform/services.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';
import { visibleSources } from './sources.ts';

/** The store, and the sources in it that the reader may see. */
export interface View {
  sightings: SightingsStore;
  sources: readonly number[];
}

export interface TenantView extends View {
  namesOf(sources: readonly number[]): string[];
}

export async function openView(services: Services, tenantId: number): Promise<TenantView> {
  const visible = await visibleSources(services.workspace, tenantId);
  return {
    sightings: services.sightings,
    sources: visible.ids,
    namesOf: (sources) => visible.namesOf(sources),
  };
}
