import type { AssetDetails } from '#contract/routes/attack-surface/asset-record.ts';
import type { AssetType } from '#contract/terms/inventory.ts';
import { comparableStatus } from '#contract/terms/registration.ts';
import { readTime } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import { readCertificate } from '#server/modules/certificates/read.ts';
import { pageUrl } from '#server/modules/inventory/discovery/names.ts';
import { sightedKey } from '#server/modules/inventory/discovery/observe.ts';
import { valueOfAsset } from '#server/modules/inventory/identity.ts';
import { portsByKey } from '#server/modules/inventory/ports.ts';
import type { Asset } from '#server/modules/inventory/tables.ts';
import { rankingsOf } from '#server/modules/rankings/rankings.ts';
import { readCurrent, readVersions } from '#server/modules/whois/read.ts';
import { keyText } from '#server/records/keys.ts';
import { certificateFields } from './certificates.ts';
import { type AssetView, blockFields, netRanges, systemFields } from './networks.ts';
import { type AssetVersion, registrationFields, toWhois, versionsUpToNow } from './registration.ts';
import { dnsValues, recordsOf, serverFields } from './servers.ts';
import { type Period, valuesOver, withTimes } from './wire.ts';

type Fields = Record<string, unknown>;
type Describe = (view: AssetView, asset: Asset) => Promise<Fields>;

const MOST_REGISTRATIONS = 50;

export function periodOf({ firstSeen, lastSeen, createdAt }: Asset): Period {
  return { firstSeen: firstSeen ?? createdAt, lastSeen: lastSeen ?? createdAt };
}

/** The fields that follow from an asset's name alone. */
export function basicDetails(asset: Asset): AssetDetails {
  const { type, name } = asset;
  const number = Number(name.slice('AS'.length));
  const byType: Record<AssetType, () => Fields> = {
    DOMAIN: () => ({ domain: name }),
    HOST: () => ({ host: name, domain: splitName(name).primaryDomain }),
    IP_ADDRESS: () => ({ ipAddress: name }),
    IP_BLOCK: () => ({ ipBlock: name }),
    AS: () => ({ asnNumber: number, asn: { id: number, asnID: number, name } }),
    PAGE: () => ({ url: name }),
    SSL_CERT: () => ({ id: name, notAfter: asset.expiresAt }),
    CONTACT: () => ({ email: name }),
  };
  return { ...byType[type](), ...periodOf(asset) };
}

async function versionsOf(view: AssetView, asset: Asset): Promise<AssetVersion[]> {
  const value = valueOfAsset(asset);
  const current = value && (await readCurrent(view, [value])).get(value.text);
  return current ? versionsUpToNow(current) : [];
}

const domain: Describe = async (view, asset) => {
  const versions = await versionsOf(view, asset);
  const nameServers = await dnsValues(view, asset.key, 'NS');
  const registered = valuesOver(versions, (version) => version.nameServers);
  const rankings = await rankingsOf(view.reference, view.sources, [asset.name]);
  const authorities = await recordsOf(view, asset.key, 'dns', ['SOA']);
  return {
    ...registrationFields(versions),
    nameServers: [
      ...nameServers,
      ...registered.filter(({ value }) => !nameServers.some((seen) => seen.value === value)),
    ],
    mailServers: await dnsValues(view, asset.key, 'MX'),
    soaRecords: withTimes(authorities, ({ value }) => ({
      nameServer: keyText(value),
      email: '',
      serialNumber: 0,
    })),
    whoisServers: valuesOver(versions, ({ whoisServer }) => whoisServer),
    domainStatuses: valuesOver(versions, ({ statuses }) => statuses, comparableStatus),
    registrarExpiresAt: valuesOver(versions, ({ expires }) => readTime(expires)),
    whois: versions[0] ? toWhois(versions[0]) : null,
    whoisId: 0,
    alexaRank: '',
    registrarIanaIds: [],
    rankingInfos: [...rankings.values()].map((info) => ({ ...info, recent: info.current })),
    parkedDomain: [],
  };
};

const host: Describe = async (view, asset) => {
  const { key } = asset;
  return {
    ...(await serverFields(view, key, (await portsByKey(view, [key])).get(key) ?? [])),
    ipAddresses: await dnsValues(view, key, 'A', 'AAAA'),
    cnames: await dnsValues(view, key, 'CNAME'),
    resourceUrls: [],
    hostCore: basicDetails(asset),
  };
};

const address: Describe = async (view, asset) => {
  const { key } = asset;
  return {
    ...(await serverFields(view, key, (await portsByKey(view, [key])).get(key) ?? [])),
    netRanges: netRanges(await versionsOf(view, asset)),
    reputations: [],
  };
};

/** What a crawler would record of each visit, which no importer keeps. */
const UNRECORDED_OF_PAGES = [
  'successful',
  'httpResponseCodes',
  'httpResponseMessages',
  'responseTimes',
  'frames',
  'windows',
  'windowNames',
  'contentTypes',
  'contentLengths',
  'charsets',
  'languages',
  'responseHeaders',
  'assetSecurityPolicies',
];

const page: Describe = async (view, asset) => {
  const key = sightedKey(asset);
  const { protocol, hostname, port, origin } = new URL(asset.name);
  const all = (await portsByKey(view, [key])).get(key) ?? [];
  const ports = all.filter(({ reports }) =>
    reports.some(({ body }) => pageUrl(body) === `${origin}/`),
  );
  const reports = ports.flatMap((each) => each.reports).sort((a, b) => b.lastSeen - a.lastSeen);
  return {
    ...(await serverFields(view, key, ports, true)),
    ...Object.fromEntries(UNRECORDED_OF_PAGES.map((field) => [field, []])),
    httpMethod: 'GET',
    service: `${protocol}//${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`,
    ipAddresses: valuesOver(reports, ({ body }) => body.address),
    titles: valuesOver(asset.name === `${origin}/` ? reports : [], ({ body }) => body.title),
  };
};

const contact: Describe = async (view, { key, name: email }) => {
  const { sightings, sources } = view;
  const selection = { sources, kinds: ['registration'], side: 'value', keys: [key] } as const;
  const { records } = await sightings.list(selection, { size: MOST_REGISTRATIONS });
  const histories = await readVersions(
    view,
    records.map(({ subject }) => subject),
  );
  const versions = [...histories.values()].flat().sort((a, b) => b.lastSeen - a.lastSeen);
  const fieldOf = (field: 'name' | 'organization'): unknown =>
    valuesOver(versions, ({ contacts }) => [
      ...new Set(
        Object.values(contacts).flatMap(
          (each) => (each.email?.toLowerCase() === email && each[field]) || [],
        ),
      ),
    ]);
  return { names: fieldOf('name'), organizations: fieldOf('organization') };
};

const DESCRIBE: Record<AssetType, Describe> = {
  DOMAIN: domain,
  HOST: host,
  IP_ADDRESS: address,
  PAGE: page,
  CONTACT: contact,
  IP_BLOCK: async (view, asset) =>
    blockFields(view, asset.name, await versionsOf(view, asset), periodOf(asset)),
  AS: async (view, asset) => systemFields(view, asset.name, await versionsOf(view, asset)),
  async SSL_CERT(view, { name }) {
    const certificate = await readCertificate(view, name);
    return certificate ? certificateFields(certificate) : {};
  },
};

/** All that the sightings say of an asset. With `recentOnly`, each list keeps its recent entries. */
export async function readDetails(
  view: AssetView,
  asset: Asset,
  recentOnly: boolean,
): Promise<AssetDetails> {
  const fields = await DESCRIBE[asset.type](view, asset);
  for (const [name, list] of recentOnly ? Object.entries(fields) : []) {
    if (Array.isArray(list)) fields[name] = list.filter((entry) => entry.recent !== false);
  }
  return { ...basicDetails(asset), count: 0, ...fields };
}
