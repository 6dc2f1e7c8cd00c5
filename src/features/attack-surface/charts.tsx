import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { PRIORITIES, type Priority } from '#contract/terms/findings.ts';
import { DAY_MS, toDay } from '#contract/time.ts';
import { Chart } from '#src/ui/charts/chart.tsx';
import type { Series } from '#src/ui/charts/series.ts';
import { capitalize } from '#src/ui/text/format.ts';
import { type CountedInsight, type Summary, surfacePage, useCountedInsights } from './surface.ts';

const RANKED_INSIGHTS = 6;
const SHORTEST_TREND_DAYS = 7;
/** Up to here each day is a bar, so that even a single day shows. */
const MOST_BARS = 45;

export function prioritySeries<Row>(
  value: (row: Row, priority: Priority) => number | null,
): Series<Row>[] {
  return PRIORITIES.map((priority) => ({
    label: capitalize(priority),
    color: `severity-${priority}`,
    value: (row) => value(row, priority),
  }));
}

interface TrendDay {
  day: string;
  totals?: Summary['trend'][number];
}

/** Every day up to the last recorded one, so that a day with no record is a gap. */
function everyDay(trend: Summary['trend']): TrendDay[] {
  const [first, last] = [trend.at(0), trend.at(-1)];
  if (!first || !last) return [];
  const end = Date.parse(last.day);
  const length = Math.max((end - Date.parse(first.day)) / DAY_MS + 1, SHORTEST_TREND_DAYS);
  const recorded = new Map(trend.map((totals) => [totals.day, totals]));
  return Array.from({ length }, (_, index) => {
    const day = toDay(end - (length - 1 - index) * DAY_MS);
    return { day, totals: recorded.get(day) };
  });
}

export function TrendChart({ summary }: { summary: Summary }): ReactNode {
  const navigate = useNavigate();
  const days = everyDay(summary.trend);
  const isNew = summary.trend.length === 1;
  return (
    <Chart
      kind={days.length > MOST_BARS ? 'area' : 'bar'}
      stacked
      title="Is it getting better?"
      description={
        isNew
          ? 'Open observations; a total is recorded each day'
          : 'Open observations each day, UTC'
      }
      empty="No totals were recorded in this period"
      rows={days}
      category={{ label: 'Day', value: ({ day }) => day }}
      series={prioritySeries<TrendDay>(({ totals }, priority) => totals?.[priority] ?? null)}
      onSelect={({ day }) =>
        navigate(surfacePage(summary.id, '/changes', { start: day, end: day }))
      }
    />
  );
}

export function InsightChart({ summary }: { summary: Summary }): ReactNode {
  const navigate = useNavigate();
  const active = useCountedInsights(summary).filter(({ observations }) => observations > 0);
  const isCut = active.length > RANKED_INSIGHTS;
  return (
    <Chart
      kind="ranking"
      stacked
      title="Which insights affect the most assets?"
      description={isCut ? `Assets; top ${RANKED_INSIGHTS} of ${active.length}` : 'Assets'}
      empty="Nothing was found by the checks that had data"
      rows={active.slice(0, RANKED_INSIGHTS)}
      category={{ label: 'Insight', value: ({ name }) => name }}
      series={prioritySeries<CountedInsight>((row, priority) =>
        row.priority === priority ? row.observations : null,
      )}
      onSelect={({ id }) => navigate(surfacePage(summary.id, `/insights/${id}`))}
    />
  );
}
