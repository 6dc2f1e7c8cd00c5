import { Radar } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Output } from '#contract/routes.ts';
import { MATCH_STATES, type MatchState } from '#contract/terms/intel.ts';
import { useRead, useRefreshAfter } from '#src/api/hooks.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { capitalize, countOf } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { whilePending } from '../queries.ts';
import { Decisions, matchColumns } from './match-columns.tsx';
import { describeSensors, NoSensors } from './sensors.tsx';

type Summary = Output<'GET /api/v1/matches'>;

const rankFilter = {
  name: 'rank',
  label: 'Rank',
  options: ['high', 'low'].map((value) => ({ value, label: capitalize(value) })),
};

function NoMatches({ summary, state }: { summary: Summary; state?: MatchState }): ReactNode {
  if (summary.sensors.length === 0) return <NoSensors />;
  if (summary.indicators === 0) {
    return (
      <State
        icon={Radar}
        title="There are no indicators to look for"
        action={<ImportButton>Import a report</ImportButton>}
      >
        Every report and feed is matched against all your sensors’ history as it arrives.
      </State>
    );
  }
  if (summary.pending) return <State kind="not-checked" title="Still checking" />;
  return <State kind="nothing-found" title={state ? `No ${state} matches` : 'No matches'} />;
}

function MatchTable({ summary, state }: { summary: Summary; state?: MatchState }): ReactNode {
  const [params, change] = useUrlState();
  const article = params.get('article') ?? undefined;
  const named = useRead(
    'GET /pt/v2/articles/:guid',
    { guid: article ?? '', values: false },
    { enabled: Boolean(article) },
  );
  const chip = {
    label: `Article: ${named.data?.title ?? '…'}`,
    onRemove: () => change({ article: undefined }),
  };
  return (
    <RouteTable
      route="GET /api/v1/matches"
      input={{ state, article }}
      exportInput={{ allNames: true }}
      noun={['match', 'matches']}
      columns={matchColumns}
      rowId={(row) => row.id}
      rowValue={(row) => row.indicator}
      sort={{ by: 'rank', order: 'desc' }}
      filters={[rankFilter]}
      chips={article ? [chip] : []}
      bulkActions={({ rows, clear }) => <Decisions matches={rows} onDone={clear} />}
      empty={<NoMatches summary={summary} state={state} />}
    />
  );
}

function MatchTabs({ summary }: { summary: Summary }): ReactNode {
  const tabs = [...MATCH_STATES, undefined].map((state) => ({
    id: state ?? 'all',
    label: capitalize(state ?? 'all'),
    count: state ? summary.states[state] : summary.total,
    content: <MatchTable summary={summary} state={state} />,
  }));
  return (
    <>
      {summary.pending && <Notice>New indicators are still being checked.</Notice>}
      <Tabs label="Matches" tabs={tabs} />
    </>
  );
}

function describeChecks(summary: Summary | undefined): string {
  const what = 'Indicators that your own sensors have seen.';
  if (!summary?.sensors.length) return what;
  return `${what} Looking for ${countOf(summary.indicators, 'indicator')} in ${describeSensors(summary.sensors)}. Each article says what these logs could not show.`;
}

export function MatchesPage(): ReactNode {
  const query = useRead('GET /api/v1/matches', { size: 1 }, whilePending);
  useRefreshAfter(query.data?.pending ?? false);
  return (
    <Page
      title="Matches"
      crumbs={[{ label: 'Your network' }]}
      description={describeChecks(query.data)}
    >
      <Loaded query={query}>{(summary) => <MatchTabs summary={summary} />}</Loaded>
    </Page>
  );
}
