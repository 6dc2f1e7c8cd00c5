import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import type { Delta } from '#contract/routes/attack-surface/deltas.ts';
import { ASSET_TYPE_LABELS } from '#contract/terms/inventory.ts';
import { api } from '#src/api/client.ts';
import { useRead } from '#src/api/hooks.ts';
import { QueryTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Chart } from '#src/ui/charts/chart.tsx';
import { Select } from '#src/ui/controls/inputs.tsx';
import { Loaded, Skeleton, State } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { optionsOf, StateBadge, titleOf } from './assets/asset-parts.tsx';
import { InventoryPage, useVendor } from './inventory-page.tsx';

type Day = Output<'GET /api/v1/inventory/changes'>[number];

const RANGES = [7, 30, 90, 365];
const USUAL_RANGE = 30;
const MEASURES = [
  ['added', 'Added'],
  ['removed', 'Removed'],
  ['changed', 'Changed'],
] as const;

const columns: Column<Delta>[] = [
  {
    id: 'name',
    header: 'Asset',
    value: ({ name }) => name,
    cell: (delta) => (
      <ValueLink value={delta.name} to={delta.uuid ? pages.asset(delta.uuid) : undefined}>
        {titleOf(delta) === delta.name ? undefined : titleOf(delta)}
      </ValueLink>
    ),
  },
  { id: 'type', header: 'Type', value: ({ type }) => ASSET_TYPE_LABELS[type] },
  {
    id: 'state',
    header: 'State now',
    value: ({ state, removedState }) => removedState ?? state,
    cell: (delta) => (delta.uuid ? <StateBadge asset={delta} /> : 'Not listed'),
  },
  { id: 'reason', header: 'Reason', wrap: true, value: ({ reason }) => reason },
  { id: 'changedBy', header: 'By', value: ({ changedBy }) => changedBy },
  timeColumn('runDate', 'Day', ({ runDate }) => runDate, { sort: undefined }),
];

function DeltaTable(input: {
  vendor: number | undefined;
  range: number;
  measure: string;
}): ReactNode {
  return (
    <QueryTable
      noun="asset"
      label={`Assets ${input.measure}`}
      queryKey={['deltas', input]}
      load={async ({ page, size, filter, filters }, signal) => {
        const reply = await api(
          'GET /v1/globalinventory/deltas',
          { ...input, ...filters, page, size, filter },
          signal,
        );
        return { rows: reply.content, total: reply.totalElements };
      }}
      maxSize={1000}
      columns={columns}
      rowId={({ id }) => id}
      filters={[{ name: 'type', label: 'Type', options: optionsOf(ASSET_TYPE_LABELS) }]}
      empty={
        <State
          kind="nothing-found"
          title={`No assets were ${input.measure} in the last ${input.range} days`}
        />
      }
    />
  );
}

function Charts({ days }: { days: Day[] }): ReactNode {
  const category = { label: 'Day', value: ({ day }: Day) => day };
  return (
    <div className="grid gap-4 lg:grid-cols-2">
      <Chart
        kind="bar"
        title="Additions and removals"
        description="Assets a day"
        empty="Nothing was added or removed in this period"
        rows={days.some(({ added, removed }) => added + removed > 0) ? days : []}
        category={category}
        stacked
        series={[
          { label: 'Added', value: ({ added }) => added },
          { label: 'Removed', value: ({ removed }) => removed },
        ]}
      />
      <Chart
        kind="line"
        title="Size of the inventory"
        description="Assets in any state but dismissed or archived"
        rows={days.some(({ count }) => count > 0) ? days : []}
        category={category}
        series={[{ label: 'Assets', value: ({ count }) => count }]}
      />
    </div>
  );
}

export function ChangesPage(): ReactNode {
  const vendor = useVendor();
  const [url, changeUrl] = useUrlState();
  const range = RANGES.find((days) => days === Number(url.get('range'))) ?? USUAL_RANGE;
  const changes = useRead(
    'GET /api/v1/inventory/changes',
    { vendor, range },
    { keepPrevious: true },
  );
  const [summary] = useRead('GET /v1/globalinventory/deltas/summary', { vendor, range }).data ?? [];
  const totalOf = (measure: (typeof MEASURES)[number][0]): number | undefined =>
    summary?.deltas.reduce((sum, { aggregations }) => sum + (aggregations[0]?.[measure] ?? 0), 0);

  return (
    <InventoryPage
      actions={
        <Select
          aria-label="Period"
          value={range}
          options={RANGES.map((days) => ({ value: String(days), label: `Last ${days} days` }))}
          onChange={({ target }) => changeUrl({ range: target.value, page: undefined })}
        />
      }
    >
      <Loaded query={changes} skeleton={<Skeleton className="h-72" />}>
        {(days) => <Charts days={days} />}
      </Loaded>
      <Tabs
        label="Kinds of change"
        tabs={MEASURES.map(([measure, label]) => ({
          id: measure,
          label,
          count: totalOf(measure),
          content: <DeltaTable vendor={vendor} range={range} measure={measure} />,
        }))}
      />
    </InventoryPage>
  );
}
