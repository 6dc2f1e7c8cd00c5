import { DAY_MS } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import type { Value } from '#contract/values/values.ts';
import { loadSameHashes } from '#server/modules/certificates/hashes.ts';
import {
  byCloseness,
  findMentions,
  type Mention,
  MOST_URLS_OF_HOST,
} from '#server/modules/intel/indicators/mentions.ts';
import { findWarnings, type Warning } from '#server/modules/intel/indicators/warnings.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { resolutionsOf } from '#server/modules/lookup/passive-dns.ts';
import { keyText } from '#server/records/keys.ts';

/** What intelligence and warning lists say of a value and of where it points. */
export interface Dossier {
  value: Value;
  mentions: Mention[];
  /** Intelligence names more URLs on it than `mentions` holds. */
  partial: boolean;
  warnings: Warning[];
  /** The addresses of its last three months in DNS. */
  addresses: { address: string; warnings: Warning[] }[];
}

const RECENT_MS = 90 * DAY_MS;

async function recentAddresses(intel: IntelView, names: Value[]): Promise<Map<string, string[]>> {
  const view = { sightings: intel.services.sightings, sources: intel.sourceIds };
  const resolutions = await resolutionsOf(view, names, {});
  return new Map(
    [...resolutions].map(([name, { records, lastSeen }]) => {
      const recent = records.filter((record) => record.lastSeen >= (lastSeen ?? 0) - RECENT_MS);
      return [name, recent.map(({ value }) => keyText(value))];
    }),
  );
}

/** In the order of the values. */
export async function gatherDossiers(
  intel: IntelView,
  values: readonly Value[],
): Promise<Dossier[]> {
  const names = values.filter(({ type }) => type === 'domain');
  const addressesOf = await recentAddresses(intel, names);
  const asked = values.map(({ text }) => text);
  const sameAs = await loadSameHashes(intel.services, intel.tenantId, asked);
  const texts = [...new Set([...asked.flatMap(sameAs), ...[...addressesOf.values()].flat()])];
  const [mentions, warnings] = [await findMentions(intel, texts), await findWarnings(intel, texts)];

  return values.map((value) => {
    const addresses = (addressesOf.get(value.text) ?? []).map((address) => ({
      address,
      warnings: warnings.get(address) ?? [],
    }));
    // Thousands of strangers share the address of a CDN or a sinkhole, so it says nothing of one.
    const telling = addresses.filter(
      (each) => addressScope(each.address) === 'public' && each.warnings.length === 0,
    );
    const throughAddress = telling
      .flatMap(({ address }) => mentions.get(address) ?? [])
      .filter(({ how }) => how !== 'url');
    const distinct = new Map(throughAddress.map((mention) => [mention.id, mention]));
    const own = sameAs(value.text).flatMap((text) => mentions.get(text) ?? []);
    const urls = own.filter(({ how }) => how === 'url');
    return {
      value,
      mentions: [
        ...own.filter(({ how }) => how !== 'url'),
        ...urls.slice(0, MOST_URLS_OF_HOST),
        ...[...distinct.values()].map((mention): Mention => ({ ...mention, how: 'address' })),
      ].sort(byCloseness),
      partial: urls.length > MOST_URLS_OF_HOST,
      warnings: sameAs(value.text).flatMap((text) => warnings.get(text) ?? []),
      addresses,
    };
  });
}
