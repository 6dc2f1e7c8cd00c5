import type { ReactNode } from 'react';
import { useEdit, useRefresh } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { Switch } from '#src/ui/controls/inputs.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { InsightChart, TrendChart } from '../charts.tsx';
import { Coverage } from '../coverage.tsx';
import { MissingData } from '../getting-started.tsx';
import { SurfacePage } from '../surface-page.tsx';
import type { Summary } from '../surface.ts';
import { WithInsights } from '../with-insights.tsx';
import { FixFirst } from './fix-first.tsx';
import { InsightsTable } from './insights-table.tsx';
import { PriorityCards } from './priority-cards.tsx';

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

export function PrioritiesPage(): ReactNode {
  return (
    <SurfacePage title="Priorities" actions={<TimeRangePicker />}>
      {(summary) => (
        <>
          <div className="flex flex-col gap-4">
            <FixFirst summary={summary} />
            <div className="-my-1 flex flex-wrap items-center justify-between gap-2">
              <Coverage summary={summary} />
              {summary.id === 0 && <InternalSwitch summary={summary} />}
            </div>
            <MissingData summary={summary} />
            <WithInsights>
              <PriorityCards summary={summary} />
              <div className="grid gap-4 lg:grid-cols-2">
                <InsightChart summary={summary} />
                <TrendChart summary={summary} />
              </div>
            </WithInsights>
          </div>
          <Section title="All insights" description="An observation is one insight on one asset.">
            <WithInsights>
              <InsightsTable summary={summary} />
            </WithInsights>
          </Section>
        </>
      )}
    </SurfacePage>
  );
}
