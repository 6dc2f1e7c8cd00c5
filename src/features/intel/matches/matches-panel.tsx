import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useRead } from '#src/api/hooks.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { List, Panel } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import { whilePending } from '../queries.ts';
import { SeenLine } from './match-columns.tsx';
import { describeSensors } from './sensors.tsx';

const SHOWN = 6;

export function MatchesPanel(): ReactNode {
  const query = useRead('GET /api/v1/matches', { state: 'new', size: SHOWN }, whilePending);
  const { data } = query;
  // With either half missing there is nothing to match, and the overview says what to import.
  if (data && (data.indicators === 0 || data.sensors.length === 0)) return null;
  const action = (
    <ButtonLink variant="ghost" size="small" to={pages.matches()}>
      {data && data.total > SHOWN ? `Review all ${formatNumber(data.total)}` : 'Review matches'}
    </ButtonLink>
  );
  return (
    <Panel
      flush
      title="New matches"
      description="Indicators that your sensors have seen"
      actions={action}
    >
      <Loaded query={query}>
        {({ results, sensors, indicators, pending }) =>
          results.length === 0 ? (
            <p className="px-4 py-3 text-muted">
              <span className="font-medium text-text">
                {pending ? 'Still checking' : 'No new matches'}.
              </span>{' '}
              {pending ? 'Looking' : 'Looked'} for {countOf(indicators, 'indicator')} in{' '}
              {describeSensors(sensors)}.
            </p>
          ) : (
            <List>
              {results.map((match) => (
                <li key={match.id} className="flex items-center gap-2 px-4 py-1">
                  <SeverityBadge severity={match.rank} />
                  <div className="min-w-0 flex-1">
                    <ValueLink value={match.indicator} to={pages.match(match.id)} />
                    <SeenLine match={match} />
                  </div>
                  <span className="shrink-0 text-muted">
                    <Time value={match.lastSeen} age="only" />
                  </span>
                </li>
              ))}
            </List>
          )
        }
      </Loaded>
    </Panel>
  );
}
