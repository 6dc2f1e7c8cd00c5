import { lazy, type ReactNode, Suspense } from 'react';
import { Skeleton } from '#src/ui/layout/states.tsx';
import { useWidth } from '#src/ui/use-width.ts';
import { ChartFrame } from './chart-frame.tsx';
import type { Plot as LoadedPlot } from './plot.tsx';
import { Ranking } from './ranking.tsx';
import { type PlotProps, seriesColor } from './series.ts';

// Recharts is large, so a page is drawn without waiting for it.
const Plot = lazy(async () => {
  const module = await import('./plot.tsx');
  return { default: module.Plot };
}) as typeof LoadedPlot;

function SizedPlot<Row>({ height = 200, ...props }: PlotProps<Row>): ReactNode {
  const [frame, width] = useWidth();
  return (
    <div ref={frame} style={{ height }} className="overflow-x-clip **:outline-none">
      <Suspense fallback={<Skeleton className="h-full" />}>
        {width > 0 && <Plot {...props} width={width} height={height} />}
      </Suspense>
    </div>
  );
}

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
      {rows.length === 0 && (
        <p className="grid h-full min-h-24 place-items-center text-center text-muted">{empty}</p>
      )}
      {rows.length > 0 && (kind === 'ranking' ? <Ranking {...plot} /> : <SizedPlot {...plot} />)}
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
