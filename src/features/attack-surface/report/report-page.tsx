import { Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BoardReport } from '#contract/routes/attack-surface/report.ts';
import { dayInWords } from '#contract/terms/reach.ts';
import { toDay, toMonthName } from '#contract/time.ts';
import { useRead } from '#src/api/hooks.ts';
import { Chart } from '#src/ui/charts/chart.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Select } from '#src/ui/controls/inputs.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { Stat, Stats } from '#src/ui/text/stat.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { prioritySeries } from '../charts.tsx';
import { SurfacePage } from '../surface-page.tsx';
import { type Summary, today, useVendor } from '../surface.ts';
import { StandingNotice } from '../vendors/standing.tsx';
import {
  ByOwner,
  FIX,
  medianTime,
  NextSteps,
  NotChecked,
  shareOnTime,
  WhatWasFixed,
} from './report-sections.tsx';
import './report.css';

/** The month in the address. A link that gives a period instead shows the month in which it ends. */
function useMonth(): [month: string, setMonth: (month: string) => void] {
  const [params, setParams] = useUrlState();
  const month = params.get('month') ?? (params.get('end') ?? today()).slice(0, 7);
  return [month, (chosen) => setParams({ month: chosen, start: undefined, end: undefined })];
}

function useReport() {
  const [month] = useMonth();
  return useRead('GET /api/v1/attack-surface/report', { vendor: useVendor(), month });
}

function MonthPicker(): ReactNode {
  const [month, setMonth] = useMonth();
  const first = useReport().data?.firstMonth ?? month;

  const months = new Set<string>();
  const date = new Date(today().slice(0, 7));
  do {
    months.add(toDay(date.getTime()).slice(0, 7));
    date.setUTCMonth(date.getUTCMonth() - 1);
  } while (date.getTime() >= Math.max(0, Date.parse(first)));
  if (Date.parse(month)) months.add(month);

  return (
    <Select
      aria-label="Month"
      className="w-40"
      value={month}
      options={[...months].map((value) => ({ value, label: toMonthName(Date.parse(value)) }))}
      onChange={({ target }) => setMonth(target.value)}
    />
  );
}

function Figures({ report }: { report: BoardReport }): ReactNode {
  const { trend, monthBefore, made, opened, open, overdue, isCurrent } = report;
  const [previousMonth] = toMonthName(Date.parse(report.month) - 1).split(' ');
  const before = (text: string | null): string | null =>
    text && `${previousMonth}: ${text.toLowerCase()}`;
  return (
    <div className="grid gap-4 md:grid-cols-[3fr_2fr] print:grid-cols-[3fr_2fr]">
      <Chart
        kind="bar"
        stacked
        title="Is it getting better?"
        description="Open fixes each day, by priority"
        rows={trend}
        category={{
          label: 'Day',
          value: ({ day }) => dayInWords(Date.parse(day), Date.parse(day)),
        }}
        series={prioritySeries<BoardReport['trend'][number]>((row, priority) => row[priority])}
      />
      <Stats>
        <Stat
          label="Median time to fix"
          value={medianTime(report) ?? 'None made'}
          hint={before(medianTime(monthBefore))}
        />
        <Stat
          label="Made on time"
          value={shareOnTime(report) ?? 'None made'}
          hint={before(shareOnTime(monthBefore))}
        />
        <Stat label="Fixes made" value={made} hint={`${countOf(opened, FIX)} arose`} />
        <Stat
          label={isCurrent ? 'Fixes open' : 'Open at month’s end'}
          value={open}
          hint={`${formatNumber(overdue)} overdue`}
        />
      </Stats>
    </div>
  );
}

function Report({ report, summary }: { report: BoardReport; summary: Summary }): ReactNode {
  const end = Date.parse(report.end);
  const [verdict, ...rest] = report.conclusion.split(/(?<=\.) /);
  return (
    <article aria-label="Report" className="report flex max-w-5xl flex-col gap-6">
      {summary.id !== 0 && report.isCurrent && <StandingNotice summary={summary} />}
      <section aria-label="Conclusion" className="flex flex-col gap-1">
        <p className="text-muted">
          {summary.name} · {toMonthName(end)}
          {report.isCurrent && `, up to ${dayInWords(end, end)}`}
        </p>
        <p className="text-lg font-semibold">{verdict}</p>{' '}
        <p className="text-base">{rest.join(' ')}</p>
      </section>
      {report.trend.length > 0 && (
        <>
          <Figures report={report} />
          <div className="grid gap-x-8 gap-y-6 md:grid-cols-2 print:grid-cols-2">
            <ByOwner report={report} />
            <WhatWasFixed report={report} />
          </div>
          <NextSteps report={report} />
          <NotChecked
            report={report}
            software={summary.unknownVersions + summary.unknownProducts}
          />
          <p className="text-xs text-muted">
            A fix is one task on one asset, such as an upgrade. Its time runs from the scan that
            showed the flaw until a scan showed it gone, or someone marked it fixed. Days are UTC.
          </p>
        </>
      )}
    </article>
  );
}

export function ReportPage(): ReactNode {
  const query = useReport();
  const actions = (
    <>
      <MonthPicker />
      <Button variant="primary" icon={Printer} disabled={!query.data} onClick={() => print()}>
        Print
      </Button>
    </>
  );
  return (
    <SurfacePage detail title="Attack surface report" actions={actions}>
      {(summary) => (
        <Loaded query={query} skeleton={<Skeleton className="h-96" />}>
          {(report) => <Report report={report} summary={summary} />}
        </Loaded>
      )}
    </SurfacePage>
  );
}
