import { sql } from 'kysely';
import type { Facet } from '#contract/routes/attack-surface/inventory.ts';
import type { LabelKind } from '#contract/terms/labels.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type AssetQuery, listedBy } from './filters.ts';

const FACETS = [
  'type',
  'state',
  'priority',
  'tag',
  'brand',
  'organization',
  'port',
  'component',
  'internal',
] as const;
const GROUPED = [
  'removedState',
  'state',
  'type',
  'priority',
  'internal',
  'ports',
  'components',
] as const;
const MOST_VALUES = 50;
/** Up to so many, fetching each labelled asset is quicker than finding all matches in an index. */
const FEW_LABELLED = 30_000;

interface LabelCount {
  kind: LabelKind;
  label: string;
  count: number;
}

async function countLabels(
  db: WorkspaceDb,
  tenantId: number,
  query: AssetQuery,
): Promise<LabelCount[]> {
  const labelled = sql`labels cross join assetLabels on labelId = labels.id
    where labels.tenantId = ${tenantId}`;
  const many = await sql`select 1 from ${labelled} limit 1 offset ${FEW_LABELLED}`.execute(db);
  const isListed =
    many.rows.length > 0
      ? sql`+assetId in (select id from assets where ${listedBy(query)})`
      : sql`exists (select 1 from assets not indexed where assets.id = assetId and ${listedBy(query)})`;
  const { rows } = await sql<LabelCount>`
    select kind, labels.name as label, count(*) as count
    from ${labelled} and ${isListed} group by labels.id
  `.execute(db);
  return rows;
}

/** How many assets a search lists, and how many of them have each value of each facet. */
export async function countFacets(
  db: WorkspaceDb,
  tenantId: number,
  query: AssetQuery,
): Promise<{ total: number; facets: Facet[] }> {
  const counts = new Map(FACETS.map((name) => [name, new Map<string, number>()]));
  function add(facet: (typeof FACETS)[number], value: unknown, count: number): void {
    const values = counts.get(facet);
    values?.set(String(value), (values.get(String(value)) ?? 0) + count);
  }

  const groups = await db
    .selectFrom('assets')
    .select(({ fn }) => [...GROUPED, fn.countAll<number>().as('count')])
    .where(query.matches)
    .groupBy(GROUPED)
    .execute();
  let total = 0;
  for (const { count, ...group } of groups) {
    // Removed assets count under their state even when not listed, so that people can find them.
    add('state', group.removedState ?? group.state, count);
    if (group.removedState && !query.withRemoved) continue;
    total += count;
    add('type', group.type, count);
    add('priority', group.priority, count);
    add('internal', group.internal === 1, count);
    for (const port of JSON.parse(group.ports)) add('port', port, count);
    for (const component of JSON.parse(group.components)) add('component', component, count);
  }
  for (const { kind, label, count } of await countLabels(db, tenantId, query)) {
    add(kind, label, count);
  }

  const facets = [...counts].map(([name, values]) => ({
    name,
    values: [...values]
      .map(([value, count]) => ({ value, count }))
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_VALUES),
  }));
  return { total, facets };
}
