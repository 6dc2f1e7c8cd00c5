import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useRead } from '#src/api/hooks.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Chart } from '#src/ui/charts/chart.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { List, ListItem, Panel } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { whilePending } from './no-logs.tsx';

const SHOWN = 6;

export function NetworkPanel(): ReactNode {
  const navigate = useNavigate();
  const query = useRead('GET /api/v1/network', {});
  if (!query.data && query.error) {
    return (
      <Panel flush title="Network activity">
        <Loaded query={query}>{() => null}</Loaded>
      </Panel>
    );
  }
  if (!query.data?.days.length) return null;

  const { days, machines } = query.data;
  return (
    <Chart
      title="Network activity"
      description={`Events a day, to ${days.at(-1)?.day}`}
      actions={
        <ButtonLink variant="ghost" size="small" to={pages.machines()}>
          {countOf(machines, 'machine')}
        </ButtonLink>
      }
      kind="bar"
      rows={days}
      category={{ label: 'Day', value: ({ day }) => day.slice(5) }}
      series={[{ label: 'Events', value: ({ events }) => events }]}
      onSelect={({ day }) => void navigate(pages.newHere({ tab: 'today', end: day }))}
    />
  );
}

export function NewHerePanel(): ReactNode {
  const query = useRead('GET /api/v1/new-domains', { size: SHOWN }, whilePending);
  const { data, error } = query;
  if (!error && !data?.lastSeen) return null;
  const action = (
    <ButtonLink variant="ghost" size="small" to={pages.newHere()}>
      {data && data.total > SHOWN ? `All ${formatNumber(data.total)}` : 'Open'}
    </ButtonLink>
  );
  return (
    <Panel flush title="New here" description="Domains first seen this week" actions={action}>
      <Loaded query={query}>
        {({ results, enoughHistory, lastSeen, start }) => {
          let note = results.length === 0 && 'No new domains.';
          if (!enoughHistory) note = 'History is too short to tell what is new.';
          if (lastSeen && lastSeen < start) note = `The logs end on ${lastSeen.slice(0, 10)}.`;
          if (note) return <p className="px-4 py-3 text-muted">{note}</p>;
          return (
            <List>
              {results.map(({ domain, verdict, machineCount, firstSeen }) => (
                <ListItem
                  key={domain}
                  aside={
                    <>
                      {countOf(machineCount, 'machine')} · <Time value={firstSeen} age="only" />
                    </>
                  }
                >
                  <ValueLink
                    value={domain}
                    verdict={verdict}
                    to={pages.lookup(domain, 'contacts')}
                  />
                </ListItem>
              ))}
            </List>
          );
        }}
      </Loaded>
    </Panel>
  );
}
