import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { cidrsAround } from '#contract/values/addresses.ts';
import { presentersOf } from '#server/modules/certificates/presentations.ts';
import { readCertificates } from '#server/modules/certificates/read.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { type Key, keyText, keyType, parentKeys, textKey } from '#server/records/keys.ts';
import type { View } from '#server/store/sources/view.ts';
import { rangeWithin } from './model/data-sets.ts';
import type { Asset } from './tables.ts';

/** The keys that some sighting puts beside this asset's, and those that hold it. */
async function neighbours(view: View, { type, key, name }: Asset): Promise<Key[]> {
  if (type === 'SSL_CERT') {
    const certificates = [...(await readCertificates(view, [name])).values()];
    return (await presentersOf(view, certificates)).map(({ server }) => server);
  }
  const { records } = await view.sightings.list({
    sources: view.sources,
    kinds: ['dns', 'certificate', 'certificate-field', 'registration'],
    side: 'either',
    keys: [key],
  });
  const ids = records
    .filter(({ kind }) => kind.startsWith('certificate'))
    .map(({ value }) => keyText(value));
  const certificates = [...(await readCertificates(view, ids)).values()];
  return [
    ...records.map(({ value }) => value),
    ...certificates.map(({ sha1, id }) => textKey(sha1 ?? id)),
    ...(keyType(key) === 'domain' ? parentKeys(key) : []),
    ...(keyType(key) === 'ip' ? cidrsAround(name).map((cidr) => textKey(cidr)) : []),
  ];
}

/** Holds for the listed assets that an asset leads to, came from, holds, or was seen with. */
export async function connectedTo(view: View, asset: Asset): Promise<RawBuilder<SqlBool>> {
  const { id, key, parentKey, tenantId, vendorId } = asset;
  const keys = [key, parentKey ?? key, ...(await neighbours(view, asset))];
  const { from, to } = rangeWithin(asset) ?? { from: key, to: key };
  return sql`id in (
    select id from assets where tenantId = ${tenantId} and ${oneOf('key', keys)}
    union all select id from assets where tenantId = ${tenantId} and key between ${from} and ${to}
    union all select id from assets where parentKey = ${key} or parentKey between ${from} and ${to}
  ) and id != ${id} and +tenantId = ${tenantId} and +vendorId = ${vendorId} and removedState is null`;
}
