import type { ReactNode } from 'react';
import { PRIORITIES, type Priority } from '#contract/terms/findings.ts';
import { useRead } from '#src/api/hooks.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { describeRange, useTimeRange } from '#src/entity/lookup/time-range.ts';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { Stat, Stats } from '#src/ui/text/stat.tsx';
import { TrendChart } from './charts.tsx';
import { priorityFilter } from './columns.tsx';
import { Coverage } from './coverage.tsx';
import { FindingsTable } from './findings/findings-table.tsx';
import { SurfacePage } from './surface-page.tsx';
import { dayBefore, type Summary, surfacePage } from './surface.ts';

const USUAL_DAYS = 30;

type Period = { start: string; end?: string };

/** The page's time range, or else the 30 days up to its end. */
function usePeriod(): Period {
  const [{ start, end }] = useTimeRange();
  return { start: start ?? dayBefore(USUAL_DAYS - 1, end), end };
}

function withinPeriod(summary: Summary, { start }: Period): Summary {
  return { ...summary, trend: summary.trend.filter(({ day }) => day >= start.slice(0, 10)) };
}

const totalOf = (counts: Record<Priority, number>): number =>
  counts.high + counts.medium + counts.low;
const breakdown = (counts: Record<Priority, number>): string =>
  PRIORITIES.map((priority) => `${counts[priority]} ${priority}`).join(' · ');

function ChangeStats({ summary, period }: { summary: Summary; period: Period }): ReactNode {
  const { id: vendor, fixes, overdue } = summary;
  const query = useRead('GET /api/v1/attack-surface/changes', { vendor, ...period });
  const linkTo = (tab: string): string => surfacePage(vendor, '/changes', { ...period, tab });
  return (
    <Loaded query={query}>
      {(changes) => (
        <Stats>
          <Stat
            label="New findings"
            value={totalOf(changes.new)}
            hint={breakdown(changes.new)}
            to={linkTo('new')}
          />
          <Stat
            label="Fixed findings"
            value={totalOf(changes.fixed)}
            hint={breakdown(changes.fixed)}
            to={linkTo('fixed')}
          />
          <Stat label="Fixes open" value={fixes} hint="Today" to={surfacePage(vendor, '/fixes')} />
          <Stat
            label="Fixes overdue"
            value={overdue}
            hint="Today"
            to={surfacePage(vendor, '/fixes', { overdue: 'true' })}
          />
        </Stats>
      )}
    </Loaded>
  );
}

function Changes({ summary }: { summary: Summary }): ReactNode {
  const period = usePeriod();
  const tab = (change: 'new' | 'fixed', label: string, empty: string) => ({
    id: change,
    label,
    content: (
      <FindingsTable
        input={{ vendor: summary.id, change, ...period }}
        filters={[priorityFilter]}
        empty={empty}
      />
    ),
  });
  const tabs = [
    tab('new', 'New', 'No finding was raised in this period'),
    tab('fixed', 'Fixed', 'No finding was fixed in this period'),
  ];
  return (
    <Section title={describeRange(period)}>
      <Coverage summary={summary} />
      <ChangeStats summary={summary} period={period} />
      <TrendChart summary={withinPeriod(summary, period)} />
      <Tabs label="Changes" tabs={tabs} />
    </Section>
  );
}

export function ChangesPage(): ReactNode {
  return (
    <SurfacePage title="Changes" actions={<TimeRangePicker unset={`Last ${USUAL_DAYS} days`} />}>
      {(summary) => <Changes summary={summary} />}
    </SurfacePage>
  );
}
