import type { ReactNode } from 'react';
import { readTime } from '#contract/time.ts';
import { useRead } from '#src/api/hooks.ts';
import { AfterRows } from '#src/entity/after-rows.tsx';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import type { Subject } from '#src/entity/value/target.ts';
import { Heatmap } from '#src/ui/charts/heatmap.tsx';
import { Timeline } from '#src/ui/charts/timeline.tsx';
import { Failed, type Loadable, Skeleton } from '#src/ui/layout/states.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import { answerHeader } from './dns-columns.tsx';
import { useActivity } from './queries.ts';

const TIMELINE_ROWS = 6;
const CHART_SKELETON = <Skeleton className="h-57.5 rounded-lg" />;

interface LoadedChartProps<Data> {
  query: Loadable<Data>;
  children: (data: Data) => ReactNode;
}

/** Holds a chart's place in the grid, whatever its state. The table below tells of stale data. */
function LoadedChart<Data>({ query, children }: LoadedChartProps<Data>): ReactNode {
  if (query.data) return children(query.data);
  if (!query.error) return CHART_SKELETON;
  return (
    <div className="rounded-lg border">
      <Failed error={query.error} retry={query.refetch} />
    </div>
  );
}

function Charts({ subject }: { subject: Subject }): ReactNode {
  const query = subject.text;
  const [range, setRange] = useTimeRange();
  const activity = useActivity(query, 'resolutions');
  const latest = useRead('GET /pt/v2/dns/passive', {
    query,
    group: 'resolutions',
    size: TIMELINE_ROWS,
  });

  const header = answerHeader(subject, 'resolutions');
  return (
    <>
      <LoadedChart query={activity}>
        {({ days, spans }) => (
          <Heatmap
            title="Days seen"
            noun="resolution"
            days={days}
            spans={spans}
            selected={{ from: range.start?.slice(0, 10), to: range.end?.slice(0, 10) }}
            onSelect={({ from, to }) => setRange({ start: from, end: to })}
          />
        )}
      </LoadedChart>
      <LoadedChart query={latest}>
        {({ results, totalRecords }) => (
          <Timeline
            title="First to last seen"
            description={
              totalRecords > results.length &&
              `Latest ${results.length} of ${formatNumber(totalRecords)}`
            }
            subject={header}
            spans={results.map((record) => ({
              label: record.resolve,
              first: readTime(record.firstSeen) ?? 0,
              last: readTime(record.lastSeen) ?? 0,
              muted: record.scope !== null && record.scope !== 'public',
            }))}
            onSelect={setRange}
          />
        )}
      </LoadedChart>
    </>
  );
}

/** When a value resolved, and to what. Both charts cover all time, and set the page's range. */
export function History({ subject }: { subject: Subject }): ReactNode {
  // With nothing to chart, the table below says it all.
  if (useActivity(subject.text, 'resolutions').data?.total === 0) return null;
  return (
    <div className="grid gap-4 xl:grid-cols-2">
      <AfterRows
        fallback={
          <>
            {CHART_SKELETON}
            {CHART_SKELETON}
          </>
        }
      >
        <Charts subject={subject} />
      </AfterRows>
    </div>
  );
}
