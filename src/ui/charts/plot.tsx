import type { ReactNode } from 'react';
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';
import { formatNumber, shorten } from '#src/ui/format.ts';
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
const CHARACTER_WIDTH = 7;
const compact = new Intl.NumberFormat('en', { notation: 'compact' });

export function Plot<Row>(props: PlotProps<Row> & { width: number; height: number }): ReactNode {
  const { kind, rows, category, series, stacked, onSelect, width, height } = props;
  const ranking = kind === 'ranking';
  const data = rows.map((row) => ({
    category: category.value(row),
    ...Object.fromEntries(series.map((each, index) => [`series${index}`, each.value(row)])),
  }));

  const longest = Math.max(...data.map((point) => point.category.length));
  const labelLength = Math.min(longest, Math.floor((width * 0.45) / CHARACTER_WIDTH));
  const categoryAxis = { ...AXIS, type: 'category', dataKey: 'category' } as const;
  const numberAxis = {
    ...AXIS,
    type: 'number',
    allowDecimals: false,
    tickFormatter: (value: number) => compact.format(value),
  } as const;

  return (
    <ComposedChart
      data={data}
      width={width}
      height={height}
      layout={ranking ? 'vertical' : 'horizontal'}
      margin={{ top: 6, right: 12, bottom: 0, left: 0 }}
      accessibilityLayer={false}
      style={{ cursor: onSelect && 'pointer' }}
      onClick={({ activeIndex }) => {
        const row = rows[Number(activeIndex ?? -1)];
        if (row) onSelect?.(row);
      }}
    >
      <CartesianGrid stroke="var(--border)" horizontal={!ranking} vertical={ranking} />
      <XAxis {...(ranking ? numberAxis : categoryAxis)} minTickGap={32} height={24} />
      {ranking ? (
        <YAxis
          {...categoryAxis}
          interval={0}
          width={labelLength * CHARACTER_WIDTH + 12}
          tickFormatter={(label: string) => shorten(label, labelLength).replaceAll(' ', '\u00a0')}
        />
      ) : (
        <YAxis {...numberAxis} width={40} />
      )}
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--border-strong)' }}
        contentStyle={TOOLTIP_BOX}
        itemStyle={{ color: 'var(--text)', padding: 0 }}
        labelStyle={{ color: 'var(--muted)' }}
        formatter={(value) => formatNumber(Number(value))}
      />
      {series.map((each, index) => {
        const color = seriesColor(each, index);
        const mark = { dataKey: `series${index}`, name: each.label, isAnimationActive: false };
        if (kind !== 'line') {
          const stackId = stacked ? 'all' : undefined;
          return (
            <Bar
              key={each.label}
              {...mark}
              fill={color}
              stackId={stackId}
              maxBarSize={ranking ? 14 : 28}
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
