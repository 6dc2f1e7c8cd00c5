import { useQueries } from '@tanstack/react-query';
import { useState } from 'react';
import type { Input } from '#contract/routes.ts';
import type { AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import type { Facet } from '#contract/routes/attack-surface/inventory.ts';
import {
  ASSET_PRIORITY_LABELS,
  ASSET_TYPE_LABELS,
  type AssetFilter,
  STATE_LABELS,
} from '#contract/terms/inventory.ts';
import { api } from '#src/api/client.ts';
import type { RowPage } from '#src/ui/table/rows.ts';
import type { Filter, TableParams } from '#src/ui/table/table-state.ts';
import { optionsOf } from './asset-parts.tsx';

const SEARCH = 'POST /v1/globalinventory/search';

interface FacetDefinition {
  name: string;
  label: string;
  /** Words for its values, if they are codes. */
  labels?: Record<string, string>;
}

const FACETS: FacetDefinition[] = [
  { name: 'type', label: 'Type', labels: ASSET_TYPE_LABELS },
  { name: 'state', label: 'State', labels: STATE_LABELS },
  { name: 'priority', label: 'Priority', labels: ASSET_PRIORITY_LABELS },
  { name: 'tag', label: 'Tag' },
  { name: 'brand', label: 'Brand' },
  { name: 'organization', label: 'Business unit' },
  { name: 'port', label: 'Port' },
  { name: 'component', label: 'Component' },
];

/** Questions that people often ask, and that no facet answers. */
const CONDITIONS: Record<string, [label: string, filter: AssetFilter]> = {
  seeds: ['Seeds', { name: 'keystone', operator: 'EQ', value: true }],
  internal: ['Internal', { name: 'internal', operator: 'EQ', value: true }],
  public: ['Not internal', { name: 'internal', operator: 'EQ', value: false }],
  new: [
    'First seen in the last 30 days',
    { name: 'firstSeen', operator: 'GTE', value: '30 days ago' },
  ],
  active: ['Seen in the last 30 days', { name: 'lastSeen', operator: 'GTE', value: '30 days ago' }],
  unseen: ['Not seen for 90 days', { name: 'lastSeen', operator: 'LTE', value: '90 days ago' }],
  expiring: [
    'Certificate expires within 30 days',
    { name: 'sslCertExpiration', operator: 'EQ', value: 'Expires30' },
  ],
  expired: [
    'Certificate has expired',
    { name: 'sslCertExpiration', operator: 'EQ', value: 'Expired' },
  ],
};

const conditionFilter: Filter = {
  name: 'only',
  label: 'More',
  multiple: true,
  options: Object.entries(CONDITIONS).map(([value, [label]]) => ({ value, label })),
};

/** What the table's URL asks for, less one facet if that is named, on top of a saved search. */
export function filtersOf(url: URLSearchParams, saved: unknown, except?: string): unknown {
  const text = url.get('filter');
  const value = [
    ...[saved ?? []].flat(),
    ...(text ? [{ name: 'name', operator: 'CONTAINS', value: text.trim() }] : []),
    ...FACETS.filter(({ name }) => name !== except && url.has(name)).map(({ name }) => ({
      name,
      operator: 'IN',
      value: url.getAll(name),
    })),
    ...url.getAll(conditionFilter.name).flatMap((id) => CONDITIONS[id]?.[1] ?? []),
  ];
  return { condition: 'AND', value };
}

export async function searchAssets(
  input: Input<typeof SEARCH>,
  { page, size, sort, order }: Omit<TableParams, 'filters'>,
  signal?: AbortSignal,
): Promise<RowPage<AssetRecord>> {
  const paging = { page, size, order, sort: sort as Input<typeof SEARCH>['sort'] };
  const { content, totalElements } = await api(
    SEARCH,
    { ...input, ...paging, brief: true },
    signal,
  );
  return { rows: content.filter((row) => 'asset' in row), total: totalElements };
}

function toFilter(
  { name, label, labels }: FacetDefinition,
  facet: Facet | undefined,
  chosen: string[],
): Filter {
  const counts = new Map(facet?.values.map(({ value, count }) => [value, count]));
  const values = new Set([...counts.keys(), ...chosen]);
  const options = labels
    ? optionsOf(labels).filter(({ value }) => values.has(value))
    : [...values].map((value) => ({ value, label: value }));
  return {
    name,
    label,
    multiple: true,
    options: options.map((option) => ({ ...option, count: counts.get(option.value) ?? 0 })),
  };
}

/** The table's filters, with counts. A facet in use is counted without itself, so that more can be chosen. */
export function useFacets(
  vendor: number | undefined,
  url: URLSearchParams,
  saved: unknown,
): Filter[] {
  const left = [undefined, ...FACETS.map(({ name }) => name).filter((name) => url.has(name))];
  const replies = useQueries({
    queries: left.map((except) => {
      const input = { vendor, filters: filtersOf(url, saved, except), size: 1, idsOnly: true };
      return {
        queryKey: [SEARCH, input],
        queryFn: ({ signal }: { signal: AbortSignal }) => api(SEARCH, input, signal),
      };
    }),
  });
  // An open menu must keep its choices while the counts for a new choice load.
  const [last, setLast] = useState<Record<string, Facet | undefined>>({});
  const facets = FACETS.map(({ name }) => {
    const reply = replies[Math.max(left.indexOf(name), 0)]?.data;
    return [name, reply?.facets.find((facet) => facet.name === name) ?? last[name]] as const;
  });
  if (facets.some(([name, facet]) => facet !== last[name])) setLast(Object.fromEntries(facets));
  return [
    ...FACETS.map((each) => toFilter(each, last[each.name], url.getAll(each.name))),
    conditionFilter,
  ];
}
