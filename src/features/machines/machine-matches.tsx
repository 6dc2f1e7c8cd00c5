import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useRead } from '#src/api/hooks.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { List, ListItem, Panel } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize, countOf, formatNumber, revealHidden, shorten } from '#src/ui/text/format.ts';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { whilePending } from './no-logs.tsx';

const SHOWN = 3;

export function MachineMatches({ address }: { address: string }): ReactNode {
  const [params, change] = useUrlState();
  const size = params.has('matches') ? 1000 : SHOWN;
  const query = useRead(
    'GET /api/v1/matches',
    { machine: address, size },
    { ...whilePending, keepPrevious: true },
  );

  return (
    <Loaded query={query} name="Its matches" skeleton={null}>
      {({ results, total, indicators, pending }) => {
        if (total === 0) {
          return (
            <p className="text-muted">
              <span className="font-medium text-text">
                {pending ? 'Still checking' : 'No matches'}.
              </span>{' '}
              {indicators === 0
                ? 'There are no indicators to look for yet.'
                : `Its contacts are compared with ${countOf(indicators, 'indicator')}.`}
            </p>
          );
        }
        const more = total > SHOWN && (
          <Button
            variant="ghost"
            size="small"
            onClick={() => change({ matches: size === SHOWN ? 'all' : undefined })}
          >
            {size === SHOWN ? `Show all ${formatNumber(total)}` : 'Show fewer'}
          </Button>
        );
        return (
          <Panel
            flush
            title="Matches"
            description="Indicators that this address touched, at any time"
            actions={more}
          >
            <List>
              {results.map(({ id, indicator, rank, state, machineCount, articles: [article] }) => (
                <ListItem
                  key={id}
                  aside={
                    <span className="flex min-w-0 flex-wrap items-center gap-x-3">
                      {article && (
                        <Link
                          className="truncate py-0.5 hover:underline"
                          to={pages.article(article.guid)}
                        >
                          {shorten(revealHidden(article.title), 64)}
                        </Link>
                      )}
                      <span className="w-28 sm:text-right">
                        {machineCount > 1
                          ? countOf(machineCount - 1, 'other machine')
                          : 'Only this one'}
                      </span>
                      <Link
                        className="link py-0.5"
                        to={pages.machine(address, { query: indicator })}
                      >
                        Its events
                      </Link>
                    </span>
                  }
                >
                  <SeverityBadge severity={rank} />
                  <ValueLink
                    value={indicator}
                    to={pages.match(id)}
                    mark={state !== 'new' && <Badge>{capitalize(state)}</Badge>}
                  />
                </ListItem>
              ))}
            </List>
          </Panel>
        );
      }}
    </Loaded>
  );
}
