import { FileUp, FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan, useDenied } from '#src/api/session.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { useRecentLookups } from '#src/entity/lookup/recent-lookups.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { Step } from '#src/ui/layout/step.tsx';
import { useStored, writeStored } from '#src/ui/stored.ts';
import { Key } from '#src/ui/text/badge.tsx';

function FirstDataButtons(): ReactNode {
  const loadDemo = useEdit('POST /api/v1/demo');
  const denied = useDenied('admin');
  return (
    <div className="flex flex-wrap gap-2">
      <Button
        icon={FlaskConical}
        disabledReason={denied}
        busy={Boolean(loadDemo.pending)}
        onClick={() => loadDemo.run({})}
      >
        Load demo data
      </Button>
      <ButtonLink variant="primary" icon={FileUp} to={pages.data()}>
        Import a file
      </ButtonLink>
    </div>
  );
}

function Steps({ hasData }: { hasData: boolean }): ReactNode {
  const matches = useRead('GET /api/v1/matches', { size: 1 }).data;
  const surface = useRead('GET /api/v1/attack-surface/summary', {}).data;
  const hasLookedUp = useRecentLookups().length > 0;
  if (!matches || !surface) return null;
  const [hasIndicators, hasAssets] = [matches.indicators > 0, surface.assets > 0];
  if (hasData && hasIndicators && hasAssets) return null;

  const done = [hasData, hasLookedUp, hasIndicators, hasAssets];
  const hide = hasData && (
    <Button variant="ghost" size="small" onClick={() => writeStored('checklist', 'hidden')}>
      Hide
    </Button>
  );
  return (
    <Panel
      title="Get started"
      description={`${done.filter(Boolean).length} of ${done.length} done`}
      actions={hide}
      flush
    >
      <ol className="divide-y">
        <Step number={1} title="Bring in some data" done={hasData} action={<FirstDataButtons />}>
          Drop a Zeek or Suricata log on this page, or explore an invented company first.
        </Step>
        <Step number={2} title="Look a value up" done={hasLookedUp}>
          <p>
            Press <Key>/</Key> and paste a domain or an address, defanged or not, to see where it
            pointed and when.
          </p>
        </Step>
        <Step
          number={3}
          title="Add a threat report"
          done={hasIndicators}
          action={<ImportButton>Import indicators</ImportButton>}
        >
          Indicators from STIX, MISP or a plain list are matched against all that your sensors have
          seen.
        </Step>
        <Step
          number={4}
          title="Say what is yours"
          done={hasAssets}
          action={<ButtonLink to={pages.addSeed()}>Add a domain</ButtonLink>}
        >
          One domain starts your inventory, and a scan of it gives a ranked list of fixes.
        </Step>
      </ol>
    </Panel>
  );
}

/** Leads a new workspace to its first results. Once there is data, it can be hidden. */
export function Checklist(): ReactNode {
  const sources = useRead('GET /api/v1/sources', { size: 1 }).data;
  const demo = useRead('GET /api/v1/demo', {}).data;
  const isHidden = useStored('checklist') === 'hidden';
  const canFill = useCan('analyst');
  if (!sources || demo?.state !== 'absent') return null;

  const hasData = sources.total > 0;
  if (hasData && (isHidden || !canFill)) return null;
  if (canFill) return <Steps hasData={hasData} />;
  return <State title="No data yet">What your analysts import will show here.</State>;
}
