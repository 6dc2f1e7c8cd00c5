import { addressScope } from '#contract/values/addresses.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { type Key, textKey } from '#server/records/keys.ts';
import type { Scan, ScannedHost } from '#server/records/scans.ts';
import type { Observations } from './observations.ts';
import type { Coverage } from './timeline.ts';

export interface AddressScans {
  /** What each complete scan found there. */
  coverage: Coverage[];
  /** The keys of the scans of it that may yet be completed. */
  unfinished: Key[];
  fromOutside: boolean;
}

/** Which port scans got through each of these addresses. */
export async function readAddressScans(
  observations: Observations,
  addresses: Key[],
): Promise<Map<Key, AddressScans>> {
  const visitsOf = await observations.documents<ScannedHost>('scanned-host', addresses);
  const ids = [...new Set(addresses.flatMap(visitsOf).map(({ body }) => body.scan))];
  const scans = await observations.documents<Scan>('scan', ids.map(textKey));
  const complete = new Map(
    ids.map((id) => [id, scans(textKey(id)).find(({ body }) => body.complete)?.body]),
  );

  function summarise(address: Key): AddressScans {
    const found: AddressScans = { coverage: [], unfinished: [], fromOutside: false };
    // A scan of many names on one server says the same thing once for each.
    const distinct = groupBy(
      visitsOf(address),
      ({ seen, body }) => `${seen.source} ${body.scan} ${body.open}`,
    );
    for (const [{ seen, body: host }] of distinct.values()) {
      const scan = complete.get(host.scan);
      if (scan) found.coverage.push({ seen, scan, host });
      else found.unfinished.push(textKey(host.scan));
      found.fromOutside ||= seen.outside && addressScope(host.address) === 'public';
    }
    return found;
  }
  return new Map(addresses.map((address) => [address, summarise(address)]));
}
