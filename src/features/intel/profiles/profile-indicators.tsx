import type { ReactNode } from 'react';
import type { IndicatorRow } from '#contract/routes/intel/intel-fields.ts';
import { INDICATOR_LABELS, type IndicatorType } from '#contract/terms/intel.ts';
import { toDay } from '#contract/time.ts';
import { useRead } from '#src/api/hooks.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { Chart } from '#src/ui/charts/chart.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { indicatorFilters, indicatorTable } from '../articles/indicator-table.tsx';
import { articlesColumn } from '../marks.tsx';

interface Tally {
  name: string;
  count: number;
}

const MOST_MONTHS = 48;
const series = [{ label: 'Indicators', value: (row: Tally) => row.count }];

const moreColumns: Column<IndicatorRow>[] = [
  articlesColumn('Article'),
  { id: 'sources', header: 'Source', value: (row) => row.sources },
];

/** Every month from the first to the last, so that gaps show; or every year, where that is long. */
function periodsOf(months: Tally[]): (Tally & { start: string; end: string })[] {
  const indexOf = (month = ''): number =>
    Number(month.slice(0, 4)) * 12 + Number(month.slice(5)) - 1;
  const [first, last] = [indexOf(months[0]?.name), indexOf(months.at(-1)?.name)];
  const step = last - first < MOST_MONTHS ? 1 : 12;
  const dayOf = (month: number, day: number): string =>
    toDay(Date.UTC(Math.floor(month / 12), month % 12, day));

  const periods = [];
  for (let month = first - (first % step); month <= last; month += step) {
    const [start, end] = [dayOf(month, 1), dayOf(month + step, 0)];
    const name = start.slice(0, step === 1 ? 7 : 4);
    const within = months.filter((each) => each.name.startsWith(name));
    periods.push({ name, start, end, count: within.reduce((sum, { count }) => sum + count, 0) });
  }
  return periods;
}

function Charts({ types, months }: { types: Tally[]; months: Tally[] }): ReactNode {
  const [, setRange] = useTimeRange();
  const [, change] = useUrlState();
  return (
    <div className="grid gap-4 lg:grid-cols-3">
      <Chart
        className="lg:col-span-2"
        kind="bar"
        title="When its indicators were first reported"
        rows={periodsOf(months)}
        category={{ label: 'Period', value: (row) => row.name }}
        series={series}
        onSelect={setRange}
      />
      <Chart
        kind="ranking"
        title="Indicators by type"
        rows={types.toSorted((a, b) => b.count - a.count)}
        category={{ label: 'Type', value: (row) => INDICATOR_LABELS[row.name as IndicatorType] }}
        series={series}
        onSelect={(row) => change({ types: row.name, page: undefined })}
      />
    </div>
  );
}

export function ProfileIndicators({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useRead('GET /api/v1/profiles/:id/breakdown', { id })}>
      {({ types, sources, months }) => (
        <>
          {types.length > 0 && <Charts types={types} months={months} />}
          <RouteTable
            {...indicatorTable(null, moreColumns)}
            route="GET /api/v1/profiles/:id/indicators"
            input={{ id }}
            timeRange
            filters={[
              ...indicatorFilters(
                types.map(({ name, count }) => ({ type: name as IndicatorType, count })),
              ),
              {
                name: 'source',
                label: 'Source',
                options: sources.map(({ name, count }) => ({ value: name, label: name, count })),
              },
            ]}
            empty={
              <State
                title="No indicators yet"
                action={<ImportButton>Import a report</ImportButton>}
              >
                They come from the articles that are about this profile.
              </State>
            }
          />
        </>
      )}
    </Loaded>
  );
}
