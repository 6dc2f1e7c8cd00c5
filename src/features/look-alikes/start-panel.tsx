import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type {
  LookAlikeRecord,
  LookAlikeSearchRecord,
} from '#contract/routes/attack-surface/look-alikes.ts';
import { useRead } from '#src/api/hooks.ts';
import { PanelNote, SeeAll, Waiting } from '#src/ui/layout/panel-parts.tsx';
import { List, Panel } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { MarkedName, reasonsOf, SignBadges } from './parts.tsx';
import { SEARCHES } from './watched.tsx';

const MOST_SHOWN = 5;
const POLL_MS = { working: 2000, resting: 10_000 };

const isUnderWay = ({ health }: LookAlikeSearchRecord): boolean =>
  health === 'running' || health === 'unused';

function Row({ row }: { row: LookAlikeRecord }): ReactNode {
  return (
    <li>
      <Link
        to={pages.lookAlikes({ tab: row.state, filter: row.name })}
        className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1 px-4 py-2 -outline-offset-2 hover:bg-surface-sunken"
      >
        <div className="min-w-0">
          <MarkedName row={row} />
          <p className="text-xs text-muted">
            {row.state === 'hostile' && 'Marked hostile · '}
            {reasonsOf(row).join(' · ')}
          </p>
        </div>
        {row.signs.length > 0 && <SignBadges row={row} />}
      </Link>
    </li>
  );
}

/** A short list is no all-clear while a search is unfinished, failing or off. */
function SearchNote({ search, health, message, waiting }: LookAlikeSearchRecord): ReactNode {
  const { label } = SEARCHES[search];
  if (health === 'running' || health === 'unused') {
    const left = waiting > 1 ? `${formatNumber(waiting)} left to try` : 'under way';
    return (
      <Waiting>
        {label}: {left}
      </Waiting>
    );
  }
  if (health === 'failing' || health === 'stale') {
    return (
      <span className="wrap-anywhere text-danger">
        {label} failed, so some may be missing. {revealHidden(message ?? '')}
      </span>
    );
  }
  return <span className="text-muted">{label}: off</span>;
}

/** The most dangerous look-alikes that nobody has cleared. */
export function StartPanel(): ReactNode {
  const watches = useRead(
    'GET /api/v1/look-alikes/watched',
    {},
    { poll: ({ searches }) => (searches.some(isUnderWay) ? POLL_MS.working : POLL_MS.resting) },
  );
  const unfinished = watches.data?.searches.filter(({ health }) => health !== 'ok') ?? [];
  const options = {
    poll: ({ pending }: { pending: boolean }) =>
      pending || unfinished.some(isUnderWay) ? POLL_MS.working : POLL_MS.resting,
  };
  const fresh = useRead('GET /api/v1/look-alikes', { state: 'new', size: MOST_SHOWN }, options);
  const hostile = useRead('GET /api/v1/look-alikes', { state: 'hostile', size: MOST_SHOWN });

  const total = fresh.data ? fresh.data.counts.new + fresh.data.counts.hostile : 0;
  const rows = [...(hostile.data?.results ?? []), ...(fresh.data?.results ?? [])]
    .toSorted((a, b) => b.danger - a.danger)
    .slice(0, MOST_SHOWN);

  function none(pending: boolean, watching: number): ReactNode {
    if (watching === 0) return 'No domain is watched.';
    if (pending) return <Waiting>Comparing names…</Waiting>;
    return unfinished.length > 0 ? 'None among the names known so far.' : 'None to review.';
  }
  return (
    <Panel
      title="Look-alikes"
      description={total > 0 && `${formatNumber(total)} found`}
      actions={<SeeAll to={pages.lookAlikes()}>Review</SeeAll>}
      flush
    >
      <Loaded query={fresh}>
        {({ pending, watching }) => (
          <Loaded query={hostile}>
            {() =>
              rows.length === 0 ? (
                <PanelNote>{none(pending, watching)}</PanelNote>
              ) : (
                <List>
                  {rows.map((row) => (
                    <Row key={`${row.state} ${row.name}`} row={row} />
                  ))}
                </List>
              )
            }
          </Loaded>
        )}
      </Loaded>
      <Loaded query={watches} skeleton={<span />}>
        {() => (
          <p className="flex flex-wrap gap-x-5 gap-y-1 border-t px-4 py-2 text-xs empty:hidden">
            {unfinished.map((search) => (
              <SearchNote key={search.search} {...search} />
            ))}
          </p>
        )}
      </Loaded>
    </Panel>
  );
}
