type ChartColor =
  | `chart-${1 | 2 | 3 | 4 | 5 | 6}`
  | `severity-${'critical' | 'high' | 'medium' | 'low'}`
  | 'success'
  | 'warning'
  | 'danger';

export interface Series<Row> {
  label: string;
  /** Null is a gap, not a zero. */
  value: (row: Row) => number | null;
  /** By position unless given. Keep to six series. */
  color?: ChartColor;
}

export interface PlotProps<Row> {
  /** `bar`, `line` and the stacked `area` run along the category; `ranking` has one stacked bar a row. */
  kind: 'bar' | 'line' | 'area' | 'ranking';
  rows: readonly Row[];
  category: { label: string; value: (row: Row) => string };
  series: readonly Series<Row>[];
  stacked?: boolean;
  height?: number;
  /** For a ranking: what a full bar stands for, if not the longest row. */
  outOf?: number;
  onSelect?: (row: Row) => void;
  /** Called after a drag across several rows. `onSelect` should do for those who cannot drag. */
  onSelectSpan?: (first: Row, last: Row) => void;
}

export function seriesColor(series: { color?: ChartColor }, index: number): string {
  const { color = `chart-${(index % 6) + 1}` } = series;
  return `var(--${color.startsWith('chart-') ? color : `chart-${color}`})`;
}
