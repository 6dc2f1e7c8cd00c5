import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { PRIORITIES } from '#contract/terms/findings.ts';
import { ListTable } from '#src/entity/tables.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import { CountLink, optionsOf } from '../badges.tsx';
import { type CountedInsight, type Summary, surfacePage, useCountedInsights } from '../surface.ts';

function columnsOf({ id: vendor, assets }: Summary): Column<CountedInsight>[] {
  const linkTo = ({ id }: CountedInsight): string => surfacePage(vendor, `/insights/${id}`);
  const describeData = ({ checkedAssets, needs }: CountedInsight): string =>
    checkedAssets > 0
      ? `${formatNumber(checkedAssets)} of ${countOf(assets, 'asset')} had data`
      : `Needs ${needs}`;
  return [
    {
      id: 'name',
      header: 'Insight',
      sort: 'asc',
      value: (row) => row.name,
      cell: (row) => (
        <Link className="row-link" to={linkTo(row)}>
          {row.name}
        </Link>
      ),
    },
    {
      id: 'priority',
      header: 'Priority',
      value: (row) => row.priority,
      cell: (row) => <SeverityBadge severity={row.priority} />,
    },
    {
      id: 'observations',
      header: 'Assets affected',
      align: 'right',
      sort: 'desc',
      value: (row) => (row.checkedAssets > 0 ? row.observations : null),
      cell(row) {
        if (row.checkedAssets === 0) return <Badge>Not checked</Badge>;
        if (row.observations === 0) return <span className="text-muted">0</span>;
        return <CountLink count={row.observations} to={linkTo(row)} />;
      },
    },
    {
      id: 'coverage',
      header: 'Data',
      wrap: true,
      value: describeData,
      cell: (row) =>
        row.checkedAssets === 0 ? (
          describeData(row)
        ) : (
          <Link
            className="text-muted hover:underline"
            to={surfacePage(vendor, '/assets', { insight: row.id })}
          >
            {describeData(row)}
          </Link>
        ),
    },
  ];
}

export function InsightsTable({ summary }: { summary: Summary }): ReactNode {
  const insights = useCountedInsights(summary);
  const rank = ({ priority, observations }: CountedInsight): number =>
    observations > 0 ? PRIORITIES.indexOf(priority) : PRIORITIES.length;
  return (
    <ListTable
      name="insights"
      noun="insight"
      rows={insights.length > 0 ? insights.toSorted((a, b) => rank(a) - rank(b)) : undefined}
      columns={columnsOf(summary)}
      rowId={(row) => row.id}
      filters={[{ name: 'priority', label: 'Priority', options: optionsOf(PRIORITIES) }]}
    />
  );
}
