import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { InsightInfo } from '#contract/routes/attack-surface/surfaces.ts';
import type { FindingStatus } from '#contract/terms/findings.ts';
import { useRead } from '#src/api/hooks.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { HomeButton, State } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { Markdown } from '#src/ui/text/markdown.tsx';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import { FindingsTable } from '../findings/findings-table.tsx';
import { SurfacePage } from '../surface-page.tsx';
import type { Summary } from '../surface.ts';
import { ObservationsTable } from './observations-table.tsx';

const FRAME = { title: 'Insight', crumbs: [{ label: 'Attack surface', to: '/attack-surface' }] };
const SET_ASIDE: FindingStatus[] = ['dismissed', 'accepted'];
const MENDED: FindingStatus[] = ['fixed', 'closed'];

function InsightTabs({ insight, summary }: { insight: InsightInfo; summary: Summary }): ReactNode {
  const { observations = 0, checkedAssets = 0 } =
    summary.insights.find(({ id }) => id === insight.id) ?? {};
  const input = { vendor: summary.id, insight: insight.id };
  const setAside = useRead('GET /api/v1/attack-surface/findings', {
    ...input,
    status: SET_ASIDE,
    size: 1,
  });
  const mended = useRead('GET /api/v1/attack-surface/findings', {
    ...input,
    status: MENDED,
    size: 1,
  });

  const empty =
    checkedAssets === 0 ? (
      <State kind="not-checked" title="Not checked" action={<ImportButton />}>
        This insight needs {insight.needs}.
      </State>
    ) : (
      <State kind="nothing-found" title="Nothing is open">
        {formatNumber(checkedAssets)} of {countOf(summary.assets, 'asset')} had the data for this
        check.
      </State>
    );
  const tabs = [
    {
      id: 'assets',
      label: 'Assets',
      count: checkedAssets > 0 ? observations : undefined,
      content: <ObservationsTable {...input} empty={empty} />,
    },
    {
      id: 'set-aside',
      label: 'Dismissed or accepted',
      count: setAside.data?.total,
      content: (
        <FindingsTable
          input={{ ...input, status: SET_ASIDE }}
          empty="Nothing has been dismissed or accepted"
        />
      ),
    },
    {
      id: 'fixed',
      label: 'Fixed',
      count: mended.data?.total,
      content: (
        <FindingsTable input={{ ...input, status: MENDED }} empty="Nothing has been fixed yet" />
      ),
    },
  ];
  return <Tabs label="Findings of this insight" tabs={tabs} />;
}

function Insight({ insight }: { insight: InsightInfo | undefined }): ReactNode {
  if (!insight) {
    return (
      <Page {...FRAME}>
        <State kind="missing" title="There is no such insight" action={<HomeButton />} />
      </Page>
    );
  }
  return (
    <SurfacePage detail title={insight.name} badges={<SeverityBadge severity={insight.priority} />}>
      {(summary) => (
        <>
          <div className="grid gap-4 lg:grid-cols-2">
            <Panel title="Why it matters">
              <Markdown>{insight.description}</Markdown>
            </Panel>
            <Panel title="Remediation">
              <Markdown>{insight.remediation}</Markdown>
            </Panel>
          </div>
          <InsightTabs insight={insight} summary={summary} />
        </>
      )}
    </SurfacePage>
  );
}

export function InsightPage(): ReactNode {
  const { id } = useParams();
  const query = useRead('GET /api/v1/attack-surface/insights', {});
  return (
    <LoadedPage query={query} {...FRAME}>
      {({ results }) => <Insight insight={results.find((each) => String(each.id) === id)} />}
    </LoadedPage>
  );
}
