import { ChevronLeft, ChevronRight, ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Output } from '#contract/routes.ts';
import type { EventWay } from '#contract/terms/events.ts';
import { DAY_MS, toPlainTime } from '#contract/time.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { Chart } from '#src/ui/charts/chart.tsx';
import type { Series } from '#src/ui/charts/series.ts';
import { IconButton } from '#src/ui/controls/button.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { describeLength, rangeBetween } from './window.ts';

export type Activity = Output<'GET /api/v1/machines/:address/activity'>;
type Bucket = Activity['buckets'][number];

const ZOOM_STEP = 5;

function seriesOf(
  label: string,
  color: Series<Bucket>['color'],
  ...ways: EventWay[]
): Series<Bucket> {
  return {
    label,
    color,
    value: ({ counts }) => ways.reduce((sum, way) => sum + (counts[way] ?? 0), 0),
  };
}

const SERIES = [
  seriesOf('DNS', 'chart-1', 'query', 'answer'),
  seriesOf('TLS and HTTP', 'chart-2', 'tls', 'http'),
  seriesOf('Connections', 'chart-3', 'out', 'in'),
  seriesOf('Files', 'chart-4', 'file'),
  seriesOf('Sensor alerts', 'danger', 'alert'),
];

/** As much of a time as tells the bars apart. */
function labelOf(time: string, length: number, span: number): string {
  const plain = toPlainTime(Date.parse(time));
  if (length >= DAY_MS) return plain.slice(0, 10);
  return plain.slice(span > DAY_MS ? 5 : 11, length < 60_000 ? 19 : 16);
}

export function ActivityChart({ activity }: { activity: Activity }): ReactNode {
  const [range, setRange] = useTimeRange();
  const { buckets, bucketSeconds, total } = activity;
  const length = bucketSeconds * 1000;
  const start = Date.parse(buckets[0]?.time ?? '');
  const span = buckets.length * length;

  /** Moves both ends by so many widths of the chart. */
  function move(from: number, to: number): void {
    setRange(rangeBetween(Math.max(0, start + from * span), start + span + to * span));
  }
  function zoomTo(first: Bucket, last = first): void {
    setRange(rangeBetween(Date.parse(first.time), Date.parse(last.time) + length));
  }

  const margin = (ZOOM_STEP - 1) / 2;
  const actions = (range.start ?? range.end) && buckets.length > 0 && (
    <>
      <IconButton size="small" icon={ChevronLeft} label="Earlier" onClick={() => move(-1, -1)} />
      <IconButton size="small" icon={ChevronRight} label="Later" onClick={() => move(1, 1)} />
      <IconButton
        size="small"
        icon={ZoomOut}
        label="Zoom out"
        onClick={() => move(-margin, margin)}
      />
    </>
  );
  return (
    <Chart
      title="Activity"
      description={`${countOf(total, 'event')}, a bar for every ${describeLength(bucketSeconds)}, in UTC. Click or drag to zoom in.`}
      actions={actions}
      kind="bar"
      stacked
      height={120}
      rows={total > 0 ? buckets : []}
      empty="No events in this period"
      category={{ label: 'Time (UTC)', value: ({ time }) => labelOf(time, length, span) }}
      series={SERIES.filter(({ value }) => buckets.some(value))}
      onSelect={(bucket) => zoomTo(bucket)}
      onSelectSpan={zoomTo}
    />
  );
}
