import type { EnrichmentRecord } from '#contract/routes/lookup/enrichment.ts';
import { splitName } from '#contract/values/domains.ts';
import type { Value } from '#contract/values/values.ts';
import { errorCode } from '#server/platform/errors.ts';
import { toMicroTime } from '#server/platform/http/wire.ts';
import type { ValueFacts } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { loadJudgements, type ValueTag, type Judgement, verdictFields } from './judgements.ts';

export function toTagMeta(tags: readonly ValueTag[]): EnrichmentRecord['tag_meta'] {
  return Object.fromEntries(
    tags.map(({ tag, creator, createdAt }) => [
      tag,
      { creator, created_at: toMicroTime(createdAt) },
    ]),
  );
}

function toRecord(value: Value, judgement: Judgement, known: ValueFacts[]): EnrichmentRecord {
  const { systemTags: _perModule, ...facts }: ValueFacts = Object.assign({}, ...known);
  const name = value.type === 'domain' ? splitName(value.text) : null;
  // An analyst's own setting wins over any list.
  const sinkhole = judgement.sinkhole ?? facts.sinkhole ?? false;
  const dynamicDns = judgement.dynamicDns ?? facts.dynamicDns ?? false;
  const systemTags = [
    ...known.flatMap((each) => each.systemTags ?? []),
    ...(sinkhole ? ['sinkhole'] : []),
    ...(dynamicDns ? ['dynamic_dns'] : []),
  ];
  const { classification, tags } = verdictFields(judgement);
  return {
    ...facts,
    queryValue: value.text,
    queryType: value.type,
    primaryDomain: name?.primaryDomain ?? null,
    tld: name && `.${name.suffix}`,
    sinkhole,
    dynamicDns,
    everCompromised: judgement.everCompromised ?? false,
    classification,
    tags,
    tag_meta: toTagMeta(judgement.tags),
    system_tags: systemTags,
    global_tags: [...systemTags, ...tags],
  };
}

/** What the tenant has said of each value, with what every module knows of it. In the same order. */
export async function enrichAll(
  services: Services,
  tenantId: number,
  values: readonly Value[],
  { evenIfStoreIsAway = false } = {},
): Promise<EnrichmentRecord[]> {
  const judgementOf = await loadJudgements(
    services,
    tenantId,
    values.map(({ text }) => text),
    { evenIfStoreIsAway },
  );
  const descriptions: Map<string, ValueFacts>[] = [];
  for (const module of services.modules) {
    try {
      const described = await module.describeValues?.(services, tenantId, values);
      if (described) descriptions.push(described);
    } catch (error) {
      if (!evenIfStoreIsAway || errorCode(error) !== 'unavailable') throw error;
    }
  }
  return values.map((value) => {
    const known = descriptions.flatMap((described) => described.get(value.text) ?? []);
    return toRecord(value, judgementOf(value.text), known);
  });
}

export async function enrich(
  services: Services,
  tenantId: number,
  value: Value,
): Promise<EnrichmentRecord> {
  const [record] = await enrichAll(services, tenantId, [value]);
  if (!record) throw new Error('Enrichment returned no record');
  return record;
}
