import { pages } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import { SUMMARY_COUNTS, type SummaryCounts } from '#contract/routes/lookup/pivots.ts';
import type { Value } from '#contract/values/values.ts';
import { certificatesOfHost } from '#server/modules/certificates/of-host.ts';
import { dnsSelection } from '#server/modules/lookup/passive-dns.ts';
import { networksOf } from '#server/modules/networks/ranges.ts';
import { readCurrent } from '#server/modules/whois/read.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { Services } from '#server/platform/services.ts';
import { readComponent } from '#server/records/components.ts';
import { keyText, valueKey } from '#server/records/keys.ts';
import { reverseName } from '#server/records/services.ts';
import { type VisibleSources, visibleSources } from '#server/store/sources/sources.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** Its counts for the summary card of a name or an address. */
    summarise?(
      services: Services,
      caller: Caller,
      value: Value,
    ): Promise<SummaryCounts & { partial?: boolean }>;
  }
}

type Summary = Output<'GET /pt/v2/cards/summary'>;

const UNKNOWN = 'n/a';

/** The tab of the lookup page that lists what each count counts. */
const TABS: Record<keyof SummaryCounts, string | undefined> = {
  resolutions: 'resolutions',
  certificates: 'certificates',
  hashes: 'intel',
  projects: undefined,
  articles: 'intel',
  trackers: 'trackers',
  components: 'components',
  host_pairs: 'pairs',
  cookies: 'cookies',
  services: 'services',
  reverse_dns: 'dns',
};

async function operatingSystemOf(
  { sightings }: Services,
  sources: VisibleSources,
  value: Value,
): Promise<string | undefined> {
  const keys = [valueKey(value)];
  const selection = { sources: sources.ids, kinds: ['component'], side: 'subject', keys } as const;
  const products = await sightings.distinct(selection, 'value', Number.MAX_SAFE_INTEGER);
  const systems = products.filter((key) => readComponent(key).category === 'Operating System');
  if (systems.length === 0) return undefined;
  const [newest] = (await sightings.list(selection, { others: systems, size: 1 })).records;
  return newest && readComponent(newest.value).label;
}

async function countReverseNames(
  { sightings }: Services,
  sources: VisibleSources,
  address: Value,
): Promise<number> {
  const keys = [reverseName(valueKey(address))];
  const selection = { sources: sources.ids, kinds: ['dns'], side: 'subject', keys } as const;
  return (await sightings.activity({ ...selection, attributes: ['PTR'] })).total;
}

export async function summarise(
  services: Services,
  caller: Caller,
  value: Value,
): Promise<Summary> {
  const { sightings, reference, config } = services;
  const sources = await visibleSources(services.workspace, caller.tenantId);
  const view = { sightings, sources: sources.ids };
  const isAddress = value.type === 'ip';

  const resolving = dnsSelection(sources.ids, { query: value, group: 'resolutions' });
  const resolutions = await sightings.list(resolving, { size: 1 });
  const ofHost = await certificatesOfHost(view, value);
  let { partial } = ofHost;
  const counts: SummaryCounts = {
    resolutions: resolutions.total,
    certificates: ofHost.certificates.length,
    hashes: 0,
    projects: 0,
    articles: 0,
    reverse_dns: isAddress ? await countReverseNames(services, sources, value) : undefined,
  };
  for (const module of services.modules) {
    const summary = await module.summarise?.(services, caller, value);
    Object.assign(counts, summary);
    partial ||= summary?.partial ?? false;
  }

  const address = keyText(resolutions.records[0]?.value ?? valueKey(value));
  const network = (await networksOf(reference, sources.ids, [address])).get(address);
  const registration = (await readCurrent(view, [value])).get(value.text)?.versions[0];
  const linkTo = (tab?: string): string => `${config.baseUrl}${pages.lookup(value.text, tab)}`;
  const known = SUMMARY_COUNTS.filter((name) => counts[name] !== undefined);

  return {
    type: isAddress ? 'IP Address' : 'Domain',
    name: value.text,
    link: linkTo(),
    netblock: network?.cidr ?? UNKNOWN,
    os: (await operatingSystemOf(services, sources, value)) ?? UNKNOWN,
    organization: registration?.contacts.registrant?.organization ?? UNKNOWN,
    asn: network ? [`AS${network.asn}`, network.name ?? []].flat().join(' - ') : UNKNOWN,
    hosting_provider: network?.name ?? UNKNOWN,
    partial,
    data_summary: Object.fromEntries(
      known.map((name) => [name, { count: counts[name], link: linkTo(TABS[name]) }]),
    ),
  };
}
