import type { ReactNode } from 'react';
import { useEdit, useRead, useRefresh } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Switch } from '#src/ui/controls/inputs.tsx';
import { List, ListItem, Panel, Section } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import { Due, ExploitedBadge } from '../badges.tsx';
import { InsightChart, TrendChart } from '../charts.tsx';
import { Coverage } from '../coverage.tsx';
import { FixDialog } from '../findings/findings-dialog.tsx';
import { MissingData } from '../getting-started.tsx';
import { SurfacePage } from '../surface-page.tsx';
import { REFRESH_MS, type Summary, surfacePage } from '../surface.ts';
import { InsightsTable } from './insights-table.tsx';
import { PriorityCards } from './priority-cards.tsx';

const FIRST_FIXES = 5;
const EVALUATION_MS = 1500;

function InternalSwitch({ summary }: { summary: Summary }): ReactNode {
  const edit = useEdit(
    'PUT /api/v1/attack-surface/settings',
    'Saved. The counts will follow in a moment.',
  );
  const refresh = useRefresh();
  function change(includeInternal: boolean): void {
    edit.run({ includeInternal });
    setTimeout(refresh, EVALUATION_MS);
  }
  return (
    <Switch
      label="Count internal assets"
      disabled={!useCan('analyst')}
      checked={edit.pending?.includeInternal ?? summary.includeInternal}
      onChange={({ target }) => change(target.checked)}
    />
  );
}

function FixFirst({ summary }: { summary: Summary }): ReactNode {
  const { id: vendor, fixes, overdue } = summary;
  const show = useDialog();
  const query = useRead(
    'GET /api/v1/attack-surface/fixes',
    { vendor, size: FIRST_FIXES },
    { poll: REFRESH_MS },
  );
  if (fixes === 0) return null;
  const actions = (
    <>
      {overdue > 0 && (
        <ButtonLink
          size="small"
          variant="ghost"
          to={surfacePage(vendor, '/fixes', { overdue: 'true' })}
        >
          {overdue} overdue
        </ButtonLink>
      )}
      <ButtonLink size="small" to={surfacePage(vendor, '/fixes')}>
        {fixes > 1 && 'All'} {countOf(fixes, ['fix', 'fixes'])}
      </ButtonLink>
    </>
  );
  return (
    <Panel title="Fix first" flush actions={actions}>
      <Loaded query={query}>
        {({ results }) => (
          <List>
            {results.map((row) => (
              <ListItem
                key={`${row.asset.uuid} ${row.fix}`}
                aside={
                  <span className="flex flex-wrap items-center gap-x-3">
                    {row.knownExploited && <ExploitedBadge />}
                    <span>{countOf(row.findings, 'finding')}</span>
                    <span>
                      <Due time={row.dueAt} prefix="Due " />
                    </span>
                  </span>
                }
              >
                <SeverityBadge severity={row.priority} />
                <button
                  type="button"
                  className="row-link min-h-6 text-left wrap-anywhere"
                  onClick={() =>
                    show((close) => <FixDialog vendor={vendor} fix={row} onClose={close} />)
                  }
                >
                  {row.fix} <span className="font-normal text-muted">on</span>{' '}
                  <span className="font-mono font-normal">{row.asset.name}</span>
                </button>
              </ListItem>
            ))}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}

export function PrioritiesPage(): ReactNode {
  return (
    <SurfacePage title="Priorities" actions={<TimeRangePicker />}>
      {(summary) => (
        <>
          <div className="flex flex-col gap-4">
            <div className="-my-1 flex flex-wrap items-center justify-between gap-2">
              <Coverage summary={summary} />
              {summary.id === 0 && <InternalSwitch summary={summary} />}
            </div>
            <MissingData summary={summary} />
            <PriorityCards summary={summary} />
            <div className="grid gap-4 lg:grid-cols-2">
              <InsightChart summary={summary} />
              <TrendChart summary={summary} />
            </div>
            <FixFirst summary={summary} />
          </div>
          <Section title="All insights" description="An observation is one insight on one asset.">
            <InsightsTable summary={summary} />
          </Section>
        </>
      )}
    </SurfacePage>
  );
}
