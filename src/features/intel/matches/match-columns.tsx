import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { Match } from '#contract/routes/intel/matches.ts';
import { describeMachine } from '#contract/terms/events.ts';
import { MATCH_STATES, type MatchWay, SIGHTING_LABELS, tlpLabel } from '#contract/terms/intel.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { DECISIONS } from '#src/entity/value/decisions.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import { articlesColumn, Machines } from '../marks.tsx';

const WAY_LABELS: Record<MatchWay, string> = {
  exact: 'exact',
  subdomain: 'subdomain',
  block: 'address in the block',
  'url-host': 'host of the URL',
};

/** A button for each state that any of the matches is not in. `compact` is for a single row. */
export function Decisions(props: {
  matches: Match[];
  compact?: boolean;
  onDone?: () => void;
}): ReactNode {
  const { matches, compact, onDone } = props;
  const decide = useEdit('POST /api/v1/matches/state', 'Saved');
  if (!useCan('analyst')) return null;

  const offered = MATCH_STATES.filter((state) => matches.some((match) => match.state !== state));
  return offered.map((state) => {
    const { verb, icon } = DECISIONS[state];
    function onClick(): void {
      decide.run({ ids: matches.map(({ id }) => id), state });
      onDone?.();
    }
    const label = `${verb} ${matches[0]?.indicator}`;
    return compact ? (
      <IconButton
        key={state}
        icon={icon}
        size="small"
        label={label}
        title={verb}
        onClick={onClick}
      />
    ) : (
      <Button key={state} icon={icon} onClick={onClick}>
        {verb}
      </Button>
    );
  });
}

/** `Exact and subdomain: sso.example.com` */
function describeWay({ how, seenAs, indicator }: Match): string {
  const [other, ...more] = seenAs.filter((value) => value !== indicator);
  const ways = capitalize(how.map((way) => WAY_LABELS[way]).join(' and '));
  return other ? `${ways}: ${other}${more.length > 0 ? ', …' : ''}` : ways;
}

export function describeSightings({ seenIn }: Pick<Match, 'seenIn'>): string {
  return seenIn.map((way) => SIGHTING_LABELS[way]).join(', ');
}

/** The first machine and what the machines did, on one line. */
export function SeenLine({ match }: { match: Match }): ReactNode {
  return (
    <div className="flex min-w-0 items-center text-xs text-muted">
      {match.machineCount > 0 && (
        <Machines brief machines={match.namedMachines} count={match.machineCount} />
      )}
      <span className="truncate">{describeSightings(match)}</span>
    </div>
  );
}

function Indicator({ match }: { match: Match }): ReactNode {
  const { id, indicator, context, reasons } = match;
  const marks = context.map((note) => <Badge key={note}>{note}</Badge>);
  return (
    <div className="flex flex-col items-start py-1">
      <ValueLink value={indicator} to={pages.match(id)} mark={marks} />
      {[describeWay(match), ...reasons].map((line) => (
        <span key={line} className="max-w-96 text-xs wrap-anywhere whitespace-normal text-muted">
          {line}
        </span>
      ))}
      {/* On a phone the machines' own column is off the screen. */}
      <div className="max-w-72 md:hidden">
        <SeenLine match={match} />
      </div>
    </div>
  );
}

function Seen({ match }: { match: Match }): ReactNode {
  const ways = describeSightings(match);
  return (
    <div className="py-1">
      <Machines brief machines={match.namedMachines} count={match.machineCount} />
      <p className="max-w-36 truncate text-xs text-muted" title={ways}>
        {ways}
      </p>
    </div>
  );
}

export const matchColumns: Column<Match>[] = [
  {
    id: 'indicator',
    header: 'Indicator',
    value: (row) => row.indicator,
    cell: (row) => <Indicator match={row} />,
    sort: 'asc',
  },
  {
    id: 'rank',
    header: 'Rank',
    value: (row) => row.rank,
    cell: (row) => <SeverityBadge severity={row.rank} />,
    sort: 'desc',
  },
  {
    id: 'machineCount',
    header: 'Machines',
    value: (row) => row.machines,
    cell: (row) => <Seen match={row} />,
    sort: 'desc',
  },
  {
    id: 'machineNames',
    header: 'Machine names',
    value: (row) => row.namedMachines.filter(({ name }) => name).map(describeMachine),
    visible: false,
  },
  timeColumn('firstSeen', 'First seen', (row) => row.firstSeen, { precision: 'day' }),
  timeColumn('lastSeen', 'Last seen', (row) => row.lastSeen, { precision: 'day' }),
  { ...articlesColumn('Named in'), fills: true },
  {
    id: 'state',
    header: 'State',
    value: (row) => row.state,
    cell: ({ state, decidedBy }) => (
      <span title={decidedBy ? `By ${decidedBy}` : undefined}>{capitalize(state)}</span>
    ),
    visible: (page) => page.some(({ state }) => state !== 'new'),
  },
  { id: 'how', header: 'How', value: describeWay, visible: false },
  {
    id: 'reasons',
    header: 'Reasons',
    value: (row) => [...row.reasons, ...row.context],
    visible: false,
  },
  { id: 'tlp', header: 'TLP', value: (row) => row.tlp && tlpLabel(row.tlp), visible: false },
  actionsColumn((row) => (
    <span className="flex justify-end gap-1">
      <Decisions compact matches={[row]} />
    </span>
  )),
];
