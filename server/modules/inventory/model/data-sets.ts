import { readBlock } from '#contract/values/addresses.ts';
import { splitName } from '#contract/values/domains.ts';
import { sightedKey } from '#server/modules/inventory/discovery/observe.ts';
import type { Identity } from '#server/modules/inventory/identity.ts';
import { readComponent } from '#server/records/components.ts';
import type { Kind } from '#server/records/fact.ts';
import { type Key, type KeyRange, keyText, keyType, within } from '#server/records/keys.ts';
import type { SeenRecord } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import { presentedCertificates } from './certificates.ts';
import { componentFields } from './servers.ts';
import { type InventoryPage, type Paging, RECENT_MS, toPage } from './wire.ts';

type Fields = Record<string, unknown>;

export const DATA_SETS = [
  'hostPairs',
  'attributes',
  'webComponents',
  'sslCerts',
  'cookies',
] as const;
type DataSet = (typeof DATA_SETS)[number] | 'miniCrawls';

const SIGHTED: Partial<Record<DataSet, [Kind, (record: SeenRecord) => Fields]>> = {
  attributes: [
    'tracker',
    ({ attribute, value }) => ({ attributeType: attribute, attributeValue: keyText(value) }),
  ],
  cookies: [
    'cookie',
    ({ attribute, value }) => ({ cookieDomain: attribute, cookieName: keyText(value) }),
  ],
  hostPairs: [
    'pair',
    ({ subject, attribute, value }) => ({
      parentHostname: keyText(subject),
      childHostname: keyText(value),
      cause: attribute,
    }),
  ],
  webComponents: [
    'component',
    ({ attribute, value, firstSeen, lastSeen, count }) => ({
      ...componentFields(readComponent(value)),
      ports: Number(attribute)
        ? [{ portNumber: Number(attribute), firstSeen, lastSeen, count }]
        : [],
    }),
  ],
};

/** The keys of the names under a domain, or of the addresses in a block. Null for other assets. */
export function rangeWithin({ type, key }: Identity): KeyRange | null {
  if (type === 'DOMAIN') return { from: key, to: `${key}~` as Key };
  const block = type === 'IP_BLOCK' ? readBlock(keyText(key)) : null;
  return block && within(block);
}

function commonFields({
  subject,
  attribute,
  value,
  firstSeen,
  lastSeen,
  count,
}: SeenRecord): Fields {
  const name = keyText(subject);
  const place =
    keyType(subject) === 'ip'
      ? { address: name, asn: 0, bgpPrefix: '' }
      : { hostname: name, domain: splitName(name).primaryDomain };
  return { id: [name, attribute, keyText(value)].join('$'), ...place, firstSeen, lastSeen, count };
}

/** One page of what was seen on an asset, or on all within it. */
export async function readDataSet(
  view: View,
  asset: Identity,
  set: DataSet,
  asked: Paging & { recent: boolean },
): Promise<InventoryPage<Fields>> {
  const { page, size, recent } = asked;
  const keys = rangeWithin(asset) ?? [sightedKey(asset)];
  if (set === 'sslCerts') {
    const all = (await presentedCertificates(view, keys)).filter((each) => each.recent || !recent);
    return toPage(all.slice(page * size, (page + 1) * size), all.length, asked);
  }
  const [kind, describe] = SIGHTED[set] ?? [];
  if (!kind || !describe) return toPage([], 0, asked);
  const { total, records } = await view.sightings.list(
    { sources: view.sources, kinds: [kind], side: 'subject', keys },
    { page, size, start: recent ? Date.now() - RECENT_MS : undefined },
  );
  return toPage(
    records.map((record) => ({ ...commonFields(record), ...describe(record) })),
    total,
    asked,
  );
}
