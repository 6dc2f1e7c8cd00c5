import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import type { NewDomain } from '#contract/routes/intel/machines.ts';
import { DAY_MS } from '#contract/time.ts';
import { useRead, useRefreshAfter } from '#src/api/hooks.ts';
import { MachineLink } from '#src/entity/machine/machine-link.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { OverallVerdictBadge, verdictLabel } from '#src/ui/text/verdict.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { NoLogs, StillReading, whilePending } from './no-logs.tsx';

type Summary = Output<'GET /api/v1/new-domains'>;
type Period = 'today' | 'week';

const YOUNG_DAYS = 30;

function DomainAge({ row: { registered, firstSeen } }: { row: NewDomain }): ReactNode {
  if (!registered) return <span className="text-muted">Not known</span>;
  const age = <Time value={registered} age="only" />;
  const isYoung = Date.parse(firstSeen) - Date.parse(registered) < YOUNG_DAYS * DAY_MS;
  return isYoung ? <Badge tone="warning">{age}</Badge> : age;
}

function UsedBy({
  row: { domain, machines, machineCount, firstSeen },
}: {
  row: NewDomain;
}): ReactNode {
  const [first] = machines;
  const more = machineCount > 1 && <span className="text-xs text-muted">+{machineCount - 1}</span>;
  return first && <MachineLink address={first} at={firstSeen} query={domain} mark={more} />;
}

const columns: Column<NewDomain>[] = [
  {
    id: 'domain',
    header: 'Domain',
    value: (row) => row.domain,
    cell: ({ domain }) => <ValueLink value={domain} to={pages.lookup(domain, 'contacts')} />,
    sort: 'asc',
  },
  {
    id: 'verdict',
    header: 'Verdict',
    value: (row) => verdictLabel(row.verdict),
    cell: (row) => <OverallVerdictBadge verdict={row.verdict} />,
  },
  {
    id: 'registered',
    header: 'Registered',
    value: (row) => row.registered,
    cell: (row) => <DomainAge row={row} />,
  },
  numberColumn('machineCount', 'Machines', (row) => row.machineCount, { sort: 'asc' }),
  {
    id: 'machines',
    header: 'Used by',
    value: (row) => row.machines,
    cell: (row) => <UsedBy row={row} />,
  },
  timeColumn('firstSeen', 'First seen', (row) => row.firstSeen),
];

function NothingNew({ summary, period }: { summary: Summary; period: Period }): ReactNode {
  const { lastSeen, start, pending } = summary;
  if (pending) return <State kind="not-checked" title="Still checking" />;
  if (!lastSeen) {
    return (
      <NoLogs>
        With DNS, TLS or proxy logs, this lists the domains that no machine used before.
      </NoLogs>
    );
  }
  if (lastSeen >= start) return <State kind="nothing-found" title="No new domains" />;

  const end = lastSeen.slice(0, 10);
  const action = (
    <ButtonLink to={pages.newHere({ tab: period, end })}>
      Show their last {period === 'week' ? 'week' : 'day'}
    </ButtonLink>
  );
  return (
    <State kind="not-checked" title="The logs end before this period" action={action}>
      Their last record is of <Time value={lastSeen} />.
    </State>
  );
}

function NewDomains({
  summary,
  period,
  end,
}: {
  summary: Summary;
  period: Period;
  end?: string;
}): ReactNode {
  const { lastSeen, enoughHistory, historyDays, popular, pending } = summary;
  return (
    <>
      {pending && <StillReading />}
      {lastSeen && !enoughHistory && (
        <Notice tone="warning">
          History is too short to tell what is new:{' '}
          {historyDays > 0
            ? `the logs cover only ${countOf(historyDays, 'day')} before this period`
            : 'no logs are older than this period'}
          . Domains in everyday use are listed too, until there is a week to compare with.
        </Notice>
      )}
      <RouteTable
        route="GET /api/v1/new-domains"
        input={{ period, end }}
        noun="new domain"
        columns={columns}
        rowId={(row) => row.domain}
        sort={{ by: 'firstSeen', order: 'desc' }}
        empty={<NothingNew summary={summary} period={period} />}
      />
      {enoughHistory && (
        <p className="text-xs text-muted">
          From {summary.start.slice(0, 10)} to {summary.end.slice(0, 10)} UTC, compared with{' '}
          {countOf(historyDays, 'day')} of earlier logs.
          {popular > 0 && ` ${countOf(popular, 'popular site')} left out.`}
        </p>
      )}
    </>
  );
}

function usePeriodTab(period: Period, label: string, end: string | undefined) {
  const query = useRead('GET /api/v1/new-domains', { period, end, size: 1 }, whilePending);
  useRefreshAfter(query.data?.pending ?? false);
  const content = (
    <Loaded query={query}>
      {(summary) => <NewDomains summary={summary} period={period} end={end} />}
    </Loaded>
  );
  return { id: period, label, count: query.data?.total, content };
}

export function NewHerePage(): ReactNode {
  const [params, change] = useUrlState();
  const end = params.get('end') ?? undefined;
  const tabs = [
    usePeriodTab('today', end ?? 'Today', end),
    usePeriodTab('week', end ? `The week to ${end}` : 'This week', end),
  ];
  return (
    <Page
      title="New here"
      crumbs={[{ label: 'Your network' }]}
      description="Registered domains that your machines had never contacted before, without popular sites. A young domain that few machines use is worth a look."
      actions={end && <Button onClick={() => change({ end: undefined })}>Back to today</Button>}
    >
      <Tabs label="Period" tabs={tabs} initial="week" />
    </Page>
  );
}
