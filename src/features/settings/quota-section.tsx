import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { DayOfUse, QuotaRecord } from '#contract/routes/workspace/account.ts';
import { QUOTA_LABELS, QUOTA_NAMES, type QuotaName } from '#contract/terms/quotas.ts';
import { useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { ChartFrame } from '#src/ui/charts/chart-frame.tsx';
import { Chart } from '#src/ui/charts/chart.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Select } from '#src/ui/controls/inputs.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import { Progress } from '#src/ui/text/progress.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';

const NEARLY_FULL = 0.8;
const REFRESH_MS = 5000;
const PERIODS = ['30', '90', '365'];
const PAIR = 'grid gap-4 xl:grid-cols-2';

function Meter({ name, quota }: { name: QuotaName; quota: QuotaRecord }): ReactNode {
  const [used, limit] = [quota.counts[name], quota.limits[name]];
  const share = used >= limit ? 1 : used / limit;
  const warning = share >= NEARLY_FULL ? 'warning' : 'accent';
  return (
    <li className="flex flex-col gap-1.5">
      <div className="flex min-h-5 flex-wrap items-center gap-x-2">
        <span>{QUOTA_LABELS[name]}</span>
        {share === 1 && <Badge tone="danger">Limit reached</Badge>}
        {share < 1 && share >= NEARLY_FULL && <Badge tone="warning">Nearly full</Badge>}
        <span className="ml-auto text-muted tabular-nums">
          <span className="font-medium text-text">{formatNumber(used)}</span> of{' '}
          {formatNumber(limit)}
        </span>
      </div>
      <Progress
        label={QUOTA_LABELS[name]}
        // Any use at all shows as a sliver.
        value={used > 0 ? Math.max(share, 0.01) : share}
        tone={share === 1 ? 'danger' : warning}
      />
    </li>
  );
}

function UseAgainstLimits({ title, quota }: { title: string; quota: QuotaRecord }): ReactNode {
  const rows = QUOTA_NAMES.map((name) => [
    QUOTA_LABELS[name],
    quota.counts[name],
    quota.limits[name],
  ]);
  return (
    <ChartFrame
      title={title}
      description={quota.owner}
      table={{ headers: ['Quota', 'Used', 'Limit'], rows }}
    >
      <ul className="flex flex-col gap-3">
        {QUOTA_NAMES.map((name) => (
          <Meter key={name} name={name} quota={quota} />
        ))}
      </ul>
    </ChartFrame>
  );
}

function UseOverTime({ title, days }: { title: string; days: DayOfUse[] }): ReactNode {
  const isIdle = days.every((day) => day.search_web + day.search_api === 0);
  return (
    <Chart
      stacked
      kind="bar"
      title={title}
      description="a day, UTC"
      empty="No lookups in this period"
      rows={isIdle ? [] : days}
      category={{ label: 'Day', value: (row) => row.day }}
      series={[
        { label: 'Dashboard', value: (row) => row.search_web },
        { label: 'API', value: (row) => row.search_api },
      ]}
    />
  );
}

export function QuotaSection(): ReactNode {
  const [params, change] = useUrlState();
  const days = PERIODS.find((period) => period === params.get('days')) ?? '30';
  const quotas = useRead('GET /pt/v2/account/quota', {}, { poll: REFRESH_MS });
  const usage = useRead(
    'GET /api/v1/account/usage',
    { days: Number(days) },
    { keepPrevious: true, poll: REFRESH_MS },
  );
  const reset = quotas.data?.user.next_reset.slice(0, 10);
  const period = (
    <Select
      aria-label="Period"
      value={days}
      options={PERIODS.map((value) => ({ value, label: `Last ${value} days` }))}
      onChange={({ target }) => change({ days: target.value })}
    />
  );
  return (
    <>
      <Intro
        text={`Lookups are counted by the month${reset ? `, and reset on ${reset}` : ''}. One in the dashboard counts once, however many tabs it opens.`}
        action={
          useCan('operator') && <ButtonLink to={pages.settings('tenants')}>Set limits</ButtonLink>
        }
      >
        <Loaded query={quotas} skeleton={<Skeleton className="h-80" />}>
          {({ user, organization }) => (
            <div className={PAIR}>
              <UseAgainstLimits title="Your use" quota={user} />
              <UseAgainstLimits title="Organization’s use" quota={organization} />
            </div>
          )}
        </Loaded>
      </Intro>
      <Section title="Use over time" actions={period}>
        <Loaded query={usage} skeleton={<Skeleton className="h-72" />}>
          {({ user, organization }) => (
            <div className={PAIR}>
              <UseOverTime title="Your lookups" days={user} />
              <UseOverTime title="Organization’s lookups" days={organization} />
            </div>
          )}
        </Loaded>
      </Section>
    </>
  );
}
