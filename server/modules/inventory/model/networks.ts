import { readBlock } from '#contract/values/addresses.ts';
import { networksOf, rangesOfAs } from '#server/modules/networks/ranges.ts';
import type { Version } from '#server/modules/whois/read.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { View } from '#server/store/sources/view.ts';
import { registrationFields } from './registration.ts';
import { type Period, timed, valuesOver } from './wire.ts';

export interface AssetView extends View {
  reference: ReferenceDb;
}

type Fields = Record<string, unknown>;

function toAsn(
  number: number,
  name: string | null | undefined,
  country: string | null | undefined,
): Fields {
  const fullName = [`AS${number}`, country, name].filter(Boolean).join(' - ');
  return {
    id: number,
    asnID: number,
    name: `AS${number}`,
    fullName,
    description: name ?? '',
    countryCode: country ?? '',
    registry: '',
  };
}

export function netRanges(
  versions: readonly Version[],
): ReturnType<typeof valuesOver<Version, string>> {
  return valuesOver(versions, ({ range }) => range && `${range.first} - ${range.last}`);
}

/** A routing table has no dates, so what it says is given the asset's own period. */
export async function blockFields(
  view: AssetView,
  name: string,
  versions: Version[],
  period: Period,
): Promise<Fields> {
  const { first = '', last = '' } = readBlock(name) ?? {};
  const network = (await networksOf(view.reference, view.sources, [first])).get(first);
  const announced = network?.asn ? [network] : [];
  return {
    ...registrationFields(versions),
    startIp: first,
    endIp: last,
    netNames: valuesOver(versions, ({ label }) => label),
    netRanges: netRanges(versions),
    bgpPrefixes: announced.map((each) => ({ value: each.cidr, ...timed(period, true) })),
    asnNumbers: announced.map(({ asn }) => ({ value: asn, ...timed(period, true) })),
    asns: announced.map((each) => toAsn(each.asn, each.name, each.country)),
    reputations: [],
    location: [],
  };
}

export async function systemFields(
  view: AssetView,
  name: string,
  versions: Version[],
): Promise<Fields> {
  const number = Number(name.slice('AS'.length));
  const [routed] = await rangesOfAs(view.reference, view.sources, number);
  const [latest] = versions;
  return {
    ...registrationFields(versions),
    asn: toAsn(
      number,
      routed?.name ?? latest?.label,
      routed?.country ?? latest?.contacts.registrant?.country,
    ),
    asNames: valuesOver(versions, ({ label }) => label),
    orgNames: valuesOver(versions, ({ contacts }) => contacts.registrant?.organization),
    countries: valuesOver(versions, ({ contacts }) => contacts.registrant?.country),
    registries: valuesOver(versions, ({ whoisServer }) => whoisServer),
    orgIds: [],
  };
}
