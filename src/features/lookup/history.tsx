import type { ReactNode } from 'react';
import { readTime, toDay } from '#contract/time.ts';
import { useRead } from '#src/api/hooks.ts';
import type { Subject } from '#src/entity/target.ts';
import { useTimeRange } from '#src/entity/time-range.ts';
import { Heatmap } from '#src/ui/charts/heatmap.tsx';
import { Timeline } from '#src/ui/charts/timeline.tsx';
import { formatNumber } from '#src/ui/format.ts';
import { Loaded, Skeleton } from '#src/ui/states.tsx';
import { answerHeader } from './dns-columns.tsx';
import { useActivity } from './queries.ts';

const TIMELINE_ROWS = 6;

/** When a value resolved, and to what. Both charts cover all time, and set the page's range. */
export function History({ subject }: { subject: Subject }): ReactNode {
  const query = subject.text;
  const [range, setRange] = useTimeRange();
  const activity = useActivity(query, 'resolutions');
  const latest = useRead('GET /pt/v2/dns/passive', {
    query,
    group: 'resolutions',
    size: TIMELINE_ROWS,
  });
  // With nothing to chart, or the same failure twice over, the table below says it all.
  if (activity.data?.total === 0 || (activity.error && latest.error)) return null;

  const skeleton = <Skeleton className="h-57.5 rounded-lg" />;
  const header = answerHeader(subject, 'resolutions');
  return (
    <div className="grid items-stretch gap-4 xl:grid-cols-2 *:min-w-0">
      <Loaded query={activity} skeleton={skeleton}>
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
      </Loaded>
      <Loaded query={latest} skeleton={skeleton}>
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
            onSelect={({ first, last }) => setRange({ start: toDay(first), end: toDay(last) })}
          />
        )}
      </Loaded>
    </div>
  );
}
