import { ArrowDownRight, ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { PRIORITIES, type Priority } from '#contract/terms/findings.ts';
import { DAY_MS } from '#contract/time.ts';
import { capitalize, countOf, formatNumber } from '#src/ui/text/format.ts';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import {
  type CountedInsight,
  dayBefore,
  type Summary,
  surfacePage,
  today,
  useCountedInsights,
} from '../surface.ts';

const COMPARED_DAYS = 30;
const TOP_INSIGHTS = 3;

/** The change since the oldest total of the last 30 days, if there is one before today. */
function Movement({ summary, priority }: { summary: Summary; priority: Priority }): ReactNode {
  const since = dayBefore(COMPARED_DAYS);
  const earlier = summary.trend.find(({ day }) => day >= since && day < today());
  if (!earlier) return null;
  const change = summary.observations[priority] - earlier[priority];
  const period = `in ${countOf((Date.parse(today()) - Date.parse(earlier.day)) / DAY_MS, 'day')}`;
  if (change === 0) return <span className="text-xs text-muted">No change {period}</span>;
  const Icon = change > 0 ? ArrowUpRight : ArrowDownRight;
  return (
    <span
      className={`inline-flex items-center gap-0.5 text-xs ${change > 0 ? 'text-danger' : 'text-success'}`}
    >
      <Icon className="size-3.5" />
      {formatNumber(Math.abs(change))} {change > 0 ? 'more' : 'fewer'} {period}
    </span>
  );
}

interface CardProps {
  summary: Summary;
  priority: Priority;
  insights: CountedInsight[];
}

function PriorityCard({ summary, priority, insights }: CardProps): ReactNode {
  const count = summary.observations[priority];
  const active = insights.filter(({ observations }) => observations > 0);
  const unchecked = insights.filter(({ checkedAssets }) => checkedAssets === 0).length;
  const isUnchecked = insights.length > 0 && unchecked === insights.length;

  return (
    <section
      aria-label={`${capitalize(priority)} priority`}
      className="flex min-w-0 break-inside-avoid flex-col rounded-lg border"
    >
      <div className="flex flex-col gap-1.5 px-4 py-3">
        <div className="flex flex-wrap items-center justify-between gap-2">
          <h2>
            <SeverityBadge severity={priority}>{capitalize(priority)} priority</SeverityBadge>
          </h2>
          <Movement summary={summary} priority={priority} />
        </div>
        {isUnchecked ? (
          <p className="text-xl font-semibold tracking-tight text-muted">Not checked</p>
        ) : (
          <Link
            to={surfacePage(summary.id, '/observations', { priority })}
            className="self-start text-muted hover:underline"
          >
            <span className="text-xl font-semibold tracking-tight text-text tabular-nums">
              {formatNumber(count)}
            </span>{' '}
            {count === 1 ? 'observation' : 'observations'}
          </Link>
        )}
        <p className="text-xs text-muted">
          {active.length} of {insights.length} insights active
          {unchecked > 0 && ` · ${unchecked} not checked`}
        </p>
      </div>
      <ul className="flex-1 border-t py-1 empty:hidden">
        {active.slice(0, TOP_INSIGHTS).map(({ id, name, observations }) => (
          <li key={id}>
            <Link
              to={surfacePage(summary.id, `/insights/${id}`)}
              className="flex h-7 items-center justify-between gap-3 px-4 -outline-offset-2 hover:bg-surface-sunken"
            >
              <span className="truncate">{name}</span>
              <span className="font-medium tabular-nums">{formatNumber(observations)}</span>
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function PriorityCards({ summary }: { summary: Summary }): ReactNode {
  const insights = useCountedInsights(summary);
  return (
    <div className="grid gap-4 md:grid-cols-3 print:grid-cols-3">
      {PRIORITIES.map((priority) => (
        <PriorityCard
          key={priority}
          summary={summary}
          priority={priority}
          insights={insights.filter((each) => each.priority === priority)}
        />
      ))}
    </div>
  );
}
