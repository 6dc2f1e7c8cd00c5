import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { describeCoverage } from '#contract/terms/coverage.ts';
import { useRead } from '#src/api/hooks.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { Loaded, Skeleton, State } from '#src/ui/layout/states.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { TrendChart } from './charts.tsx';
import { PriorityCards } from './priorities/priority-cards.tsx';
import { dayBefore, isBlank, REFRESH_MS } from './surface.ts';
import { WithInsights } from './with-insights.tsx';

const TREND_DAYS = 90;
const LISTED_CVES = 5;

function useOwnSummary() {
  const start = dayBefore(TREND_DAYS);
  return useRead('GET /api/v1/attack-surface/summary', { start }, { poll: REFRESH_MS });
}

export function PrioritiesPanel(): ReactNode {
  const query = useOwnSummary();
  if (query.data && isBlank(query.data)) return null;
  return (
    <Loaded query={query} skeleton={<Skeleton className="h-52" />}>
      {(summary) => (
        <WithInsights>
          <PriorityCards summary={summary} />
        </WithInsights>
      )}
    </Loaded>
  );
}

export function TrendPanel(): ReactNode {
  const { data } = useOwnSummary();
  if (!data?.checks.withData) return null;
  return <TrendChart summary={data} />;
}

export function ExploitedPanel(): ReactNode {
  const query = useRead('GET /api/v1/cves/exploited', {}, { poll: REFRESH_MS });
  const summary = useOwnSummary();
  if (!query.data?.results.length && (!summary.data || isBlank(summary.data))) return null;
  return (
    <Panel title="Newly exploited CVEs" description="Open on your or your vendors' assets" flush>
      <Loaded query={query}>
        {({ results, kevImported }) => (
          <>
            {results.length === 0 && kevImported && (
              <State kind="nothing-found" title="No known-exploited CVE is open">
                {summary.data && `Ours: ${describeCoverage(summary.data.coverage)}`}
              </State>
            )}
            {results.length === 0 && !kevImported && (
              <State kind="not-checked" title="Not checked" action={<ImportButton />}>
                Import CISA's KEV catalogue to learn which CVEs attackers use.
              </State>
            )}
            <ul className="divide-y">
              {results.slice(0, LISTED_CVES).map(({ id, name, added, ownAssets, vendors }) => (
                <li key={id}>
                  <Link
                    to={pages.cve(id)}
                    className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 px-4 py-1.5 -outline-offset-2 hover:bg-surface-sunken"
                  >
                    <span className="font-mono text-accent">{id}</span>
                    <span className="text-right">
                      {[
                        ownAssets > 0 && `${ownAssets} of ours`,
                        vendors > 0 && countOf(vendors, 'vendor'),
                      ]
                        .filter(Boolean)
                        .join(' · ')}
                    </span>
                    <span className="truncate text-xs text-muted">{name}</span>
                    <span className="text-right text-xs text-muted">
                      Listed <Time value={added} age="only" />
                    </span>
                  </Link>
                </li>
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Panel>
  );
}
