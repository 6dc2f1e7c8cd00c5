import type { Contract } from '#contract/routes.ts';
import type { SeenName } from '#contract/routes/lookup/dns.ts';
import { toIsoTime } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import type { Handlers, Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { keyText } from '#server/records/keys.ts';
import type { Listing, SeenRecord } from '#server/store/sightings/model.ts';
import { type VisibleSources, visibleSources } from '#server/store/sources/sources.ts';
import { enrich } from './enrichment.ts';
import { loadJudgements, verdictFields } from './judgements.ts';
import { listSubdomains, searchNames, subdomainLabels, withoutWildcard } from './names.ts';

type NamesInput = Omit<Parsed<'GET /api/v1/names'>, 'query'>;

function toListing({ start, end, page, size, sort, order, filter }: NamesInput): Listing {
  return {
    start,
    end,
    page,
    size,
    order,
    contains: filter,
    sort: sort === 'name' ? 'subject' : sort,
  };
}

async function toSeenNames(
  services: Services,
  tenantId: number,
  sources: VisibleSources,
  records: SeenRecord[],
): Promise<SeenName[]> {
  const names = records.map(({ subject }) => keyText(subject));
  const judgementOf = await loadJudgements(services, tenantId, names);
  return records.map((record) => ({
    name: keyText(record.subject),
    firstSeen: toIsoTime(record.firstSeen),
    lastSeen: toIsoTime(record.lastSeen),
    source: sources.namesOf(record.sources),
    ...verdictFields(judgementOf(keyText(record.subject))),
  }));
}

export const nameHandlers = {
  async 'GET /api/v1/subdomains'({ services, caller: { tenantId }, input }) {
    const sources = await visibleSources(services.workspace, tenantId);
    const { total, records } = await listSubdomains(
      services.sightings,
      sources,
      input.query,
      toListing(input),
    );
    return { total, results: await toSeenNames(services, tenantId, sources, records) };
  },

  async 'GET /api/v1/names'({ services, caller: { tenantId }, input }) {
    const sources = await visibleSources(services.workspace, tenantId);
    const { records, ...found } = await searchNames(
      services.sightings,
      sources,
      input.query,
      toListing(input),
    );
    return { ...found, results: await toSeenNames(services, tenantId, sources, records) };
  },

  async 'GET /pt/v2/dns/search/keyword'({ services, caller, input: { query } }) {
    const sources = await visibleSources(services.workspace, caller.tenantId);
    const { records, partial } = await searchNames(services.sightings, sources, query, {});
    const results = records.map(({ subject }) => ({
      fieldMatch: 'domain',
      matchType: 'domain',
      focusPoint: keyText(subject),
    }));
    return { results, queryValue: query, partial };
  },

  async 'GET /pt/v2/enrichment'({ services, caller: { tenantId }, input: { query, subdomains } }) {
    const record = await enrich(services, tenantId, query);
    if (!subdomains || query.type !== 'domain') return { ...record, subdomains: [] };
    const sources = await visibleSources(services.workspace, tenantId);
    return { ...record, subdomains: await subdomainLabels(services.sightings, sources, query) };
  },

  async 'GET /pt/v2/enrichment/subdomains'({ services, caller, input: { query } }) {
    const sources = await visibleSources(services.workspace, caller.tenantId);
    return {
      success: true,
      primaryDomain: splitName(withoutWildcard(query).text).primaryDomain,
      subdomains: await subdomainLabels(services.sightings, sources, query),
      queryValue: query.text,
    };
  },
} satisfies Partial<Handlers<Contract>>;
