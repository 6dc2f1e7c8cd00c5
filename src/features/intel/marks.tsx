import { Radar } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type {
  IndicatorRow,
  MatchMachine,
  ProfileLink,
} from '#contract/routes/intel/intel-fields.ts';
import { describeMachine } from '#contract/terms/events.ts';
import type { Discount } from '#contract/terms/intel.ts';
import { MachineLink } from '#src/entity/machine/machine-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize, formatNumber, revealHidden, shorten } from '#src/ui/text/format.ts';

const LONGEST_NAME_IN_ROW = 20;

const DISCOUNT_LABELS: Partial<Record<Discount, string>> = {
  popular: 'Popular site',
  platform: 'Shared platform',
  resolver: 'Public resolver',
};

/** Why an article's word does not count, if it does not. Warning lists have a badge of their own. */
export function StatusBadge(props: {
  status: IndicatorRow['status'];
  discount?: IndicatorRow['discount'];
}): ReactNode {
  const reason = props.discount?.reason ?? props.status;
  if (reason === 'current' || reason === 'listed') return null;
  return <Badge title={props.discount?.why}>{DISCOUNT_LABELS[reason] ?? capitalize(reason)}</Badge>;
}

/** "3 of 140". Nothing is drawn for none, since a list cannot say what was checked. */
export function SeenBadge({
  seen,
  total,
}: {
  seen: number | undefined;
  total?: number;
}): ReactNode {
  if (!seen) return <Absent />;
  return (
    <Badge tone="danger" icon={Radar}>
      {formatNumber(seen)} {total !== undefined && total >= seen && `of ${formatNumber(total)}`}
    </Badge>
  );
}

/** Free text on one line of a table. */
export function Clipped({
  width = 'max-w-72',
  children,
}: {
  width?: string;
  children: string;
}): ReactNode {
  if (!children) return <Absent />;
  return (
    <span title={children} className={`block truncate ${width}`}>
      {revealHidden(children)}
    </span>
  );
}

function More({ count, title }: { count: number; title?: string }): ReactNode {
  if (count <= 0) return null;
  return (
    <span title={title} className="shrink-0 text-xs text-muted">
      {' '}
      +{formatNumber(count)}
    </span>
  );
}

export function ProfileLinks(props: { profiles: ProfileLink[]; limit?: number }): ReactNode {
  const { profiles, limit = 2 } = props;
  if (profiles.length === 0) return <Absent />;
  const rest = profiles.slice(limit).map(({ title }) => title);
  return (
    <span>
      {profiles.slice(0, limit).map(({ id, title }, index) => (
        <Fragment key={id}>
          {index > 0 && ', '}
          <Link className="link" to={pages.profile(id)}>
            {shorten(revealHidden(title), limit > 2 ? Infinity : LONGEST_NAME_IN_ROW)}
          </Link>
        </Fragment>
      ))}
      <More count={rest.length} title={rest.join(', ')} />
    </span>
  );
}

export function ArticleLinks({ articles }: Pick<IndicatorRow, 'articles'>): ReactNode {
  const [first, ...rest] = articles;
  if (!first) return <Absent />;
  return (
    <span className="flex items-center gap-1">
      <Link
        className="row-link max-w-56 truncate py-0.5 in-data-tight:max-w-40"
        title={first.title}
        to={pages.article(first.guid)}
      >
        {revealHidden(first.title)}
      </Link>
      <More count={rest.length} title={rest.map(({ title }) => title).join('\n')} />
    </span>
  );
}

const MOST_IN_TOOLTIP = 20;

/** The first few of `count` machines, for a tooltip. */
export function describeMachines(machines: MatchMachine[], count: number): string {
  const named = machines.slice(0, MOST_IN_TOOLTIP).map(describeMachine).join(', ');
  return count > MOST_IN_TOOLTIP ? `${named}, …` : named;
}

interface MachinesProps {
  machines: MatchMachine[];
  /** How many there are, of which `machines` may be the first. */
  count: number;
  limit?: number;
  brief?: boolean;
}

/** Each leads to what else that machine dealt with. */
export function Machines({ machines, count, limit = 1, brief }: MachinesProps): ReactNode {
  if (count === 0) return <span className="text-muted">Not recorded</span>;
  const title = describeMachines(machines.slice(limit), count - limit);
  const more = <More count={count - limit} title={title} />;
  return (
    <ul className={limit > 1 ? 'flex flex-wrap' : undefined}>
      {machines.slice(0, limit).map(({ address, firstSeen }, index) => (
        <li key={address + firstSeen}>
          <MachineLink
            address={address}
            at={firstSeen}
            brief={brief}
            mark={index === limit - 1 && more}
          />
        </li>
      ))}
    </ul>
  );
}

export function articlesColumn<Row extends Pick<IndicatorRow, 'articles'>>(
  header: string,
): Column<Row> {
  return {
    id: 'articles',
    header,
    value: (row) => row.articles.map(({ title }) => title),
    cell: (row) => <ArticleLinks articles={row.articles} />,
  };
}
