import type { ReactNode } from 'react';
import type { Fix } from '#contract/routes/attack-surface/findings.ts';
import { describeCoverage } from '#contract/terms/coverage.ts';
import { describeFix } from '#contract/terms/findings.ts';
import { useRead } from '#src/api/hooks.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { List, Panel } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { countOf, formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import { CriticalityBadge, Due, ExploitedBadge } from '../badges.tsx';
import { FixDialog } from '../findings/findings-dialog.tsx';
import { ReachNote } from '../findings/reach-note.tsx';
import { REFRESH_MS, type Summary, surfacePage } from '../surface.ts';

const FIRST_FIXES = 5;

function FirstFix({ vendor, fix }: { vendor: number; fix: Fix }): ReactNode {
  const show = useDialog();
  return (
    <li className="flex flex-col gap-1.5 px-4 py-2">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
        <div className="flex min-w-0 flex-wrap items-center gap-x-2">
          <SeverityBadge severity={fix.priority} />
          <button
            type="button"
            className="row-link min-h-6 text-left wrap-anywhere"
            onClick={() => show((close) => <FixDialog vendor={vendor} fix={fix} onClose={close} />)}
          >
            {revealHidden(describeFix(fix))} <span className="font-normal text-muted">on</span>{' '}
            <span className="font-mono font-normal">{fix.asset.name}</span>
          </button>
          {fix.knownExploited && <ExploitedBadge />}
          <CriticalityBadge criticality={fix.criticality} />
        </div>
        <div className="flex min-w-0 flex-wrap items-center gap-x-4 text-muted">
          <span className="wrap-anywhere">{fix.owner ?? 'No owner'}</span>
          <span className="md:w-28 md:text-right">
            <Due time={fix.dueAt} prefix="Due " />
          </span>
        </div>
      </div>
      {fix.reach && <ReachNote reach={fix.reach} />}
    </li>
  );
}

export function FixFirst({ summary }: { summary: Summary }): ReactNode {
  const { id: vendor, fixes, overdue, coverage } = summary;
  const query = useRead(
    'GET /api/v1/attack-surface/fixes',
    { vendor, size: FIRST_FIXES },
    { poll: REFRESH_MS },
  );
  if (fixes === 0) {
    return (
      <Panel title="Fix first">
        <p className="text-muted">
          The checks that had data left nothing to fix. {describeCoverage(coverage)}.
        </p>
      </Panel>
    );
  }

  const overduePage = surfacePage(vendor, '/fixes', { overdue: 'true' });
  const actions = (
    <>
      {overdue > 0 && (
        <ButtonLink size="small" variant="ghost" to={overduePage}>
          {formatNumber(overdue)} overdue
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
            {results.map((fix) => (
              <FirstFix key={`${fix.asset.uuid} ${fix.fix}`} vendor={vendor} fix={fix} />
            ))}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}
