// What a value resolves to. Every count or list of resolutions starts from `dnsSelection`.
import { setImmediate as letOthersIn } from 'node:timers/promises';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { invalid } from '#server/platform/errors.ts';
import { hostKey, valueKey, within } from '#server/records/keys.ts';
import { ADDRESS_TYPES } from '#server/store/sightings/cnames/follow.ts';
import type { Listing, RecordPage, Selection, Side } from '#server/store/sightings/model.ts';
import { listRows } from '#server/store/sightings/records.ts';
import type { View } from '#server/store/sources/view.ts';

const KEYS_A_QUERY = 50;

/** The sightings that tie names to addresses, those behind CNAMEs included. */
export const RESOLUTIONS = {
  kinds: ['dns'],
  attributes: ADDRESS_TYPES,
  followCnames: true,
} as const;

interface DnsQuestion {
  query: Value;
  recordType?: string[];
  group?: 'resolutions' | 'other';
}

export function hasDnsRecords(value: Value): boolean {
  return ['domain', 'ip', 'cidr'].includes(hostOrSelf(value).type);
}

function keysOf(value: Value): Selection['keys'] {
  if (value.type === 'cidr') return within(value);
  const key = hostKey(value.text);
  if (!key) throw invalid(`${value.text} is not a name or an address.`, 'query');
  return [key];
}

/** The DNS records of one name, address or block in these sources. */
export function dnsSelection(
  sources: readonly number[],
  { query, recordType, group }: DnsQuestion,
): Selection & { side: Side } {
  const host = hostOrSelf(query);
  const inGroup = (type: string): boolean =>
    !group || ADDRESS_TYPES.includes(type) === (group === 'resolutions');
  const named = recordType?.length ? recordType.filter(inGroup) : undefined;
  return {
    ...RESOLUTIONS,
    sources,
    side: host.type === 'domain' ? 'subject' : 'value',
    keys: keysOf(host),
    attributes: named ?? (group === 'resolutions' ? ADDRESS_TYPES : undefined),
    exceptAttributes: group === 'other' ? ADDRESS_TYPES : undefined,
  };
}

/** The resolutions of each name, address or block, by its text. Other values are left out. */
export async function resolutionsOf(
  { sightings, sources }: View,
  hosts: readonly Value[],
  listing: Listing,
): Promise<Map<string, RecordPage>> {
  const pages = new Map<string, RecordPage>();
  for (const [type, ofType] of groupBy(hosts.filter(hasDnsRecords), (host) => host.type)) {
    const side = type === 'domain' ? 'subject' : 'value';
    for (const some of chunksOf(ofType, KEYS_A_QUERY)) {
      // Most names and addresses have few rows, so they share one query.
      const keys = [...new Set(some.map(valueKey))];
      const rows =
        type === 'cidr' ? null : await sightings.fewRows({ ...RESOLUTIONS, sources, side, keys });
      const byKey = rows && groupBy(rows, (row) => row[side]);
      for (const query of some) {
        const selection = dnsSelection(sources, { query, group: 'resolutions' });
        const page = byKey
          ? listRows(byKey.get(valueKey(query)) ?? [], selection, listing)
          : await sightings.list(selection, listing);
        pages.set(query.text, page);
      }
      await letOthersIn();
    }
  }
  return pages;
}
