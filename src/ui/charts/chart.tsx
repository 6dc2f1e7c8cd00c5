import { lazy, type ReactNode, Suspense } from 'react';
import { Skeleton } from '#src/ui/states.tsx';
import { useWidth } from '#src/ui/use-width.ts';
import { ChartFrame } from './chart-frame.tsx';
import type { Plot as LoadedPlot } from './plot.tsx';
import { type PlotProps, seriesColor } from './series.ts';

// Recharts is as large as the rest of the dashboard. `lazy` forgets that a component is generic.
const Plot = lazy(async () => ({
  default: (await import('./plot.tsx')).Plot,
})) as typeof LoadedPlot;

const HEIGHT = 200;
const RANKING_ROW_HEIGHT = 28;

interface ChartProps<Row> extends PlotProps<Row> {
  title: string;
  /** Name the unit here. */
  description?: ReactNode;
  actions?: ReactNode;
  /** Said in place of a chart with no rows. */
  empty?: string;
  className?: string;
}

/** A bar or line chart in its frame, with a legend and the same data as a table. */
export function Chart<Row>(props: ChartProps<Row>): ReactNode {
  const { title, description, actions, empty = 'Nothing to chart yet', className, ...plot } = props;
  const { kind, rows, category, series, onSelect } = plot;
  const [frame, width] = useWidth();
  const height = kind === 'ranking' ? (Math.max(rows.length, 2) + 1) * RANKING_ROW_HEIGHT : HEIGHT;
  const table = {
    headers: [category.label, ...series.map((each) => each.label)],
    rows: rows.map((row) => [category.value(row), ...series.map((each) => each.value(row))]),
    onSelectRow: onSelect && ((index: number) => rows[index] && onSelect(rows[index])),
  };

  return (
    <ChartFrame
      title={title}
      description={description}
      actions={actions}
      table={table}
      className={className}
    >
      <div ref={frame} style={{ height }} className="overflow-x-clip **:outline-none">
        {rows.length === 0 ? (
          <p className="grid h-full place-items-center text-center text-muted">{empty}</p>
        ) : (
          <Suspense fallback={<Skeleton className="h-full" />}>
            {width > 0 && <Plot {...plot} width={width} height={height} />}
          </Suspense>
        )}
      </div>
      {series.length > 1 && rows.length > 0 && (
        <ul className="mt-2 flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
          {series.map((each, index) => (
            <li key={each.label} className="flex items-center gap-1.5">
              <span
                className="size-2 rounded-xs"
                style={{ background: seriesColor(each, index) }}
              />
              {each.label}
            </li>
          ))}
        </ul>
      )}
    </ChartFrame>
  );
}
