import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { InsightInfo, SurfaceSummary } from '#contract/routes/attack-surface/surfaces.ts';
import { describeCoverage, STANDINGS } from '#contract/terms/coverage.ts';
import { PRIORITIES, type Priority } from '#contract/terms/findings.ts';
import { type Column, numberColumn } from '#src/ui/table/columns.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { CountLink, DataAge } from '../badges.tsx';
import { surfacePage } from '../surface.ts';
import { STANDING_WORDS, StandingBadge } from './standing.tsx';

const rankOf = ({ standing }: SurfaceSummary): number => STANDINGS.indexOf(standing);

export function shareChecked({ coverage }: SurfaceSummary): number {
  return Math.floor((coverage.checked * 100) / Math.max(1, coverage.total));
}

export function worstFirst(vendors: readonly SurfaceSummary[]): SurfaceSummary[] {
  return vendors.toSorted(
    (a, b) =>
      rankOf(a) - rankOf(b) ||
      b.observations.high - a.observations.high ||
      b.observations.medium - a.observations.medium ||
      shareChecked(a) - shareChecked(b),
  );
}

/** The observations of these insights, or null if none of them could be checked. */
function countOfInsights(vendor: SurfaceSummary, wanted: readonly InsightInfo[]): number | null {
  const counts = vendor.insights.filter(
    ({ id, checkedAssets }) => checkedAssets > 0 && wanted.some((each) => each.id === id),
  );
  return counts.length === 0
    ? null
    : counts.reduce((sum, { observations }) => sum + observations, 0);
}

function countColumn(
  id: string,
  header: string,
  insights: readonly InsightInfo[],
  linkTo: (vendor: number) => string,
): Column<SurfaceSummary> {
  function cell(vendor: SurfaceSummary): ReactNode {
    const count = countOfInsights(vendor, insights);
    if (!count) return <span className="text-muted">{count ?? 'Not checked'}</span>;
    return <CountLink count={count} to={linkTo(vendor.id)} />;
  }
  return numberColumn(id, header, (vendor) => countOfInsights(vendor, insights), { cell });
}

export function vendorColumns(
  insights: InsightInfo[],
  chosen?: InsightInfo,
): Column<SurfaceSummary>[] {
  const ofPriority = (priority: Priority): Column<SurfaceSummary> =>
    countColumn(
      priority,
      capitalize(priority),
      insights.filter((each) => each.priority === priority),
      (vendor) => surfacePage(vendor, '/observations', { priority }),
    );
  const counts = chosen
    ? [
        countColumn('insight', chosen.name, [chosen], (vendor) =>
          surfacePage(vendor, `/insights/${chosen.id}`),
        ),
      ]
    : PRIORITIES.map(ofPriority);

  return [
    {
      id: 'name',
      header: 'Vendor',
      sort: 'asc',
      value: ({ name }) => name,
      cell: ({ id, name }) => (
        <Link className="row-link" to={surfacePage(id)}>
          {name}
        </Link>
      ),
    },
    {
      id: 'standing',
      header: 'Standing',
      value: ({ standing }) => STANDING_WORDS[standing].label,
      cell: ({ standing }) => <StandingBadge standing={standing} />,
    },
    {
      id: 'coverage',
      header: 'Coverage',
      value: ({ coverage }) => describeCoverage(coverage),
      cell: ({ id, coverage }) => (
        <Link className="link" to={surfacePage(id, '/assets')}>
          {describeCoverage(coverage)}
        </Link>
      ),
    },
    ...counts,
    {
      id: 'checks',
      header: 'Checks with data',
      value: ({ checks }) => `${checks.withData} of ${checks.total}`,
    },
    {
      id: 'scannedAt',
      header: 'Data age',
      sort: 'asc',
      value: ({ scannedAt, evidenceAt }) => scannedAt ?? evidenceAt,
      cell: (vendor) => <DataAge {...vendor} />,
    },
  ];
}
