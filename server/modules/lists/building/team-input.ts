// What the team itself has entered that bears on a list: verdicts, blocks, projects and tags.
import { sql } from 'kysely';
import type { ListRule } from '#contract/routes/intel/list-rule.ts';
import type { IndicatorType } from '#contract/terms/intel.ts';
import { readValue, type Value } from '#contract/values/values.ts';
import { spanOf } from '#server/exports/cut-blocks.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { placeIndicator, textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { articlesTagged } from '#server/modules/intel/indicators/origins.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { drawsOnEverything } from '#server/modules/lists/lists.ts';
import { valuesClassifiedAs } from '#server/modules/lookup/classified.ts';
import { clearedValues, valuesTagged } from '#server/modules/lookup/judgements.ts';
import { sharedArtifacts, taggedArtifacts } from '#server/modules/projects/shared-values.ts';
import type { TypedValue } from '#server/records/intel.ts';

export interface Placed extends TypedValue {
  key: string;
}

function indicatorTypeOf(value: Value): IndicatorType | null {
  if (value.type === 'cve') return null;
  if (value.type === 'cidr') return 'ip';
  if (value.type !== 'hash') return value.type;
  return value.algorithm === 'ja4' ? 'ja4' : `hash_${value.algorithm}`;
}

/** One spelling for `*.bad.example` and `bad.example`, and for an address and its /32. */
export function listedText({ key, type, value }: Placed): string {
  const isOtherSpelling = type === 'domain' ? value.startsWith('*') : value.includes('/');
  return (type === 'domain' || type === 'ip') && isOtherSpelling ? textOfKey(key) : value;
}

/** Null for a text that no list can hold. */
export function placeText(text: string): Placed | null {
  const value = readValue(text);
  const type = value && indicatorTypeOf(value);
  if (!value || !type) return null;
  const typed = { type, value: value.text };
  const placed = { ...typed, key: placeIndicator(typed).key };
  return { ...placed, value: listedText(placed) };
}

async function accusedValues({ services, tenantId }: IntelView): Promise<string[]> {
  const accused = await valuesClassifiedAs(services, tenantId, ['malicious', 'suspicious']);
  const query = sql<{ value: string }>`select value from ${accused}`;
  return (await query.execute(services.workspace)).rows.map(({ value }) => value);
}

async function taggedValues({ services, tenantId }: IntelView, tags: string[]): Promise<string[]> {
  const artifacts = taggedArtifacts(services.workspace, tenantId, tags);
  let values = (await artifacts.select('query').execute()).map(({ query }) => query);
  for (const tag of tags) values = values.concat(await valuesTagged(services, tenantId, tag));
  return values;
}

/** Expired blocks are read too, to say why their values leave. Of a value's blocks, the last to end. */
async function blocksFor(intel: IntelView, rule: ListRule, listId: number | null) {
  const all = await intel.services.workspace
    .selectFrom('listBlocks')
    .selectAll()
    .where('tenantId', '=', intel.tenantId)
    .orderBy('expiresAt', (order) => order.asc().nullsLast())
    .execute();
  const applying = all.filter((block) =>
    block.listId === null ? drawsOnEverything(rule) : block.listId === listId,
  );
  return new Map(applying.map((block) => [block.value, block]));
}

export async function loadTeamInput(intel: IntelView, rule: ListRule, listId: number | null) {
  const { services, tenantId } = intel;
  const artifacts = await sharedArtifacts(services.workspace, tenantId, rule.projects)
    .select(['query', 'name'])
    .execute();
  const projectOf = new Map(artifacts.map(({ query, name }) => [query, name]));
  const tagged = new Set(await taggedValues(intel, rule.tags));
  const blocks = await blocksFor(intel, rule, listId);
  const general = drawsOnEverything(rule) ? [...(await accusedValues(intel)), ...tagged] : [];
  const texts = new Set([...general, ...projectOf.keys(), ...blocks.keys()]);
  const cleared = await clearedValues(services, tenantId);

  return {
    /** The values that may be listed though no report names them, by key. */
    values: groupBy(
      [...texts].flatMap((text) => placeText(text) ?? []),
      ({ key }) => key,
    ),
    projectOf,
    tagged,
    taggedArticles: new Set(await articlesTagged(intel, rule.tags)),
    blocks,
    cleared: new Set(cleared),
    clearedSpans: cleared.flatMap((text) => spanOf(text) ?? []),
  };
}

export type TeamInput = Awaited<ReturnType<typeof loadTeamInput>>;
