import type { KnownValue } from '#contract/routes/lookup/pivots.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { loadVerdicts } from '#server/modules/intel/reputation/verdict.ts';
import { enrichAll } from '#server/modules/lookup/enrichment.ts';
import { resolutionsOf } from '#server/modules/lookup/passive-dns.ts';
import { loadSeen } from '#server/modules/lookup/seen.ts';
import { networksOf } from '#server/modules/networks/ranges.ts';
import type { Services } from '#server/platform/services.ts';
import { keyText } from '#server/records/keys.ts';

/** When each value was seen, what it resolves to, and its verdict. In the same order. */
export async function lookUpAll(
  services: Services,
  tenantId: number,
  values: readonly Value[],
): Promise<KnownValue[]> {
  const intel = await intelViewOf(services, { tenantId });
  const view = { sightings: services.sightings, sources: intel.sourceIds };
  const hosts = values.map(hostOrSelf);
  const seenOf = await loadSeen(services, tenantId, values);
  const resolutions = await resolutionsOf(view, hosts, { size: 1 });
  const verdictOf = await loadVerdicts(intel, values);
  const enriched = await enrichAll(services, tenantId, values);

  function addressOf(host: Value): string | null {
    if (host.type === 'ip') return host.text;
    const newest = host.type === 'domain' && resolutions.get(host.text)?.records[0];
    return newest ? keyText(newest.value) : null;
  }
  const addresses = hosts.flatMap((host) => addressOf(host) ?? []);
  const networks = await networksOf(services.reference, view.sources, addresses);

  return values.map((value, index) => {
    const host = hostOrSelf(value);
    const address = addressOf(host);
    const { verdict, score } = verdictOf(value.text);
    const { classification = '', tags = [], system_tags: systemTags = [] } = enriched[index] ?? {};
    return {
      value: value.text,
      type: value.type,
      ...seenOf(value),
      resolutions: resolutions.get(host.text)?.total ?? 0,
      address,
      network: networks.get(address ?? '') ?? null,
      verdict,
      score,
      classification,
      tags,
      systemTags,
    };
  });
}
