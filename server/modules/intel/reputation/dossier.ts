import { DAY_MS } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import type { Value } from '#contract/values/values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import {
  byCloseness,
  findMentions,
  type Mention,
} from '#server/modules/intel/indicators/mentions.ts';
import { findWarnings, type Warning } from '#server/modules/intel/indicators/warnings.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { type Key, keyText, nameKey } from '#server/records/keys.ts';

/** What intelligence and warning lists say of a value and of where it points. */
export interface Dossier {
  value: Value;
  mentions: Mention[];
  warnings: Warning[];
  /** The addresses of its last three months in DNS. */
  addresses: { address: string; warnings: Warning[] }[];
}

const RECENT_MS = 90 * DAY_MS;
const MOST_ADDRESSES = 20;

async function recentAddresses(intel: IntelView, names: string[]): Promise<Map<string, string[]>> {
  const keys = names.flatMap((name): Key | [] => nameKey(name) ?? []);
  if (keys.length === 0) return new Map();
  const { records } = await intel.services.sightings.list({
    sources: intel.sourceIds,
    kinds: ['dns'],
    side: 'subject',
    keys,
    attributes: ['A', 'AAAA'],
  });
  // The records come newest first.
  const byName = [...groupBy(records, ({ subject }) => keyText(subject))];
  return new Map(
    byName.map(([name, all]) => {
      const recent = all.filter(({ lastSeen }) => lastSeen >= all[0].lastSeen - RECENT_MS);
      return [name, recent.slice(0, MOST_ADDRESSES).map(({ value }) => keyText(value))];
    }),
  );
}

/** In the order of the values. */
export async function gatherDossiers(
  intel: IntelView,
  values: readonly Value[],
): Promise<Dossier[]> {
  const names = values.filter(({ type }) => type === 'domain').map(({ text }) => text);
  const addressesOf = await recentAddresses(intel, names);
  const texts = [
    ...new Set([...values.map(({ text }) => text), ...[...addressesOf.values()].flat()]),
  ];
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
    return {
      value,
      mentions: [
        ...(mentions.get(value.text) ?? []),
        ...[...distinct.values()].map((mention): Mention => ({ ...mention, how: 'address' })),
      ].sort(byCloseness),
      warnings: warnings.get(value.text) ?? [],
      addresses,
    };
  });
}
