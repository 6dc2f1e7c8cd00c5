import { type ReactNode, useState } from 'react';
import {
  Area,
  Bar,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { formatNumber } from '#src/ui/text/format.ts';
import { type PlotProps, seriesColor } from './series.ts';

const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--muted)', fontSize: 12 } };
const TOOLTIP_BOX = {
  background: 'var(--surface-raised)',
  border: '1px solid var(--border-strong)',
  borderRadius: 6,
  padding: '6px 10px',
  fontSize: 12,
  whiteSpace: 'normal',
} as const;
const MOST_POINTS_WITH_DOTS = 14;

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

export function Plot<Row>(props: PlotProps<Row> & { width: number; height: number }): ReactNode {
  const { kind, rows, category, series, stacked, onSelect, onSelectSpan, width, height } = props;
  const [drag, setDrag] = useState<{ from: number; to: number } | null>(null);
  const dragged = drag
    ? rows.slice(Math.min(drag.from, drag.to), Math.max(drag.from, drag.to) + 1)
    : [];
  const [first, last] = [dragged[0], dragged.at(-1)];

  const data = rows.map((row) => ({
    category: category.value(row),
    ...Object.fromEntries(series.map((each, index) => [`series${index}`, each.value(row)])),
  }));

  return (
    <ComposedChart
      data={data}
      width={width}
      height={height}

      margin={{ top: 8, right: 12, bottom: 0, left: 0 }}
      accessibilityLayer={false}
      style={{ cursor: onSelect && 'pointer', userSelect: onSelectSpan && 'none' }}
      onClick={({ activeIndex }) => {
        const row = rows[Number(activeIndex ?? -1)];
        if (first && last && first !== last) onSelectSpan?.(first, last);
        else if (row) onSelect?.(row);
        setDrag(null);
      }}
      onMouseDown={({ activeIndex }) => {
        const from = Number(activeIndex ?? -1);
        if (onSelectSpan && from >= 0) setDrag({ from, to: from });
      }}
      onMouseMove={({ activeIndex }) => {
        const to = Number(activeIndex ?? -1);
        if (to >= 0) setDrag((under) => under && { ...under, to });
      }}
      onMouseLeave={() => setDrag(null)}
    >
      <CartesianGrid stroke="var(--border)" vertical={false} />
      <XAxis {...AXIS} dataKey="category" minTickGap={32} height={24} />
      <YAxis
        {...AXIS}
        width={40}
        allowDecimals={false}
        niceTicks="snap125"
        tickFormatter={(value: number) => compact.format(value)}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--border-strong)' }}
        contentStyle={TOOLTIP_BOX}
        itemStyle={{ color: 'var(--text)', padding: 0 }}
        labelStyle={{ color: 'var(--muted)' }}
        formatter={(value) => formatNumber(Number(value))}
      />
      {first && last && first !== last && (
        <ReferenceArea
          x1={category.value(first)}
          x2={category.value(last)}
          fill="var(--accent)"
          fillOpacity={0.15}
        />
      )}
      {series.map((each, index) => {
        const color = seriesColor(each, index);
        const mark = { dataKey: `series${index}`, name: each.label, isAnimationActive: false };
        if (kind === 'area') {
          return (
            <Area
              key={each.label}
              {...mark}
              type="stepAfter"
              stackId="all"
              stroke={color}
              strokeWidth={1.5}
              fill={color}
              fillOpacity={0.3}
            />
          );
        }
        if (kind === 'bar') {
          const stackId = stacked ? 'all' : undefined;
          return (
            <Bar
              key={each.label}
              {...mark}
              fill={color}
              stackId={stackId}
              maxBarSize={28}
              radius={stacked ? 0 : 2}
            />
          );
        }
        const dot = rows.length <= MOST_POINTS_WITH_DOTS && { r: 2, fill: color };
        return <Line key={each.label} {...mark} stroke={color} strokeWidth={2} dot={dot} />;
      })}
    </ComposedChart>
  );
}
