import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { describeFix } from '#contract/terms/findings.ts';
import { useRead } from '#src/api/hooks.ts';
import { PanelNote, SeeAll, Waiting } from '#src/ui/layout/panel-parts.tsx';
import { List, Panel } from '#src/ui/layout/panel.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { countOf, revealHidden } from '#src/ui/text/format.ts';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import type { Filling } from './use-discovery.ts';

const FIRST_FIXES = 5;

/** An empty list is no all-clear, so it says how much was checked. */
function NoFixes(): ReactNode {
  return (
    <Loaded
      query={useRead('GET /api/v1/attack-surface/summary', {})}
      skeleton={<Skeleton className="m-4 h-4" />}
    >
      {({ checks: { withData, total } }) => (
        <PanelNote>
          {withData === 0
            ? 'Nothing could be checked yet.'
            : `Nothing so far. ${withData} of ${total} checks had the data that they need.`}
        </PanelNote>
      )}
    </Loaded>
  );
}

export function FixesPanel({ poll, awaits }: Filling): ReactNode {
  const query = useRead('GET /api/v1/attack-surface/fixes', { size: FIRST_FIXES }, { poll });
  const total = query.data?.total ?? 0;
  const all = total > 0 && (
    <SeeAll to={pages.fixes()}>
      {total > 1 && 'All'} {countOf(total, ['fix', 'fixes'])}
    </SeeAll>
  );
  const none = awaits() ? (
    <PanelNote>
      <Waiting>Checking what is known so far…</Waiting>
    </PanelNote>
  ) : (
    <NoFixes />
  );

  return (
    <Panel title="Fix first" actions={all} flush>
      <Loaded query={query}>
        {({ results }) =>
          results.length === 0 ? (
            none
          ) : (
            <List>
              {results.map((fix) => (
                <li key={`${fix.asset.uuid} ${fix.fix}`}>
                  <Link
                    to={pages.assetFindings(fix.asset.name)}
                    className="grid grid-cols-1 items-baseline gap-x-3 gap-y-0.5 px-4 py-2 -outline-offset-2 hover:bg-surface-sunken sm:grid-cols-[5rem_minmax(0,1fr)]"
                  >
                    <span>
                      <SeverityBadge severity={fix.priority} />
                    </span>
                    <span className="wrap-anywhere">
                      <span className="font-medium">{revealHidden(describeFix(fix))}</span>{' '}
                      <span className="text-muted">·</span>{' '}
                      <span className="font-mono">{fix.asset.name}</span>
                      <span className="block truncate text-xs text-muted">
                        {revealHidden(fix.examples.join(' · '))}
                      </span>
                    </span>
                  </Link>
                </li>
              ))}
            </List>
          )
        }
      </Loaded>
    </Panel>
  );
}
