import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { InsightInfo, SurfaceSummary } from '#contract/routes/attack-surface/findings.ts';
import { PRIORITIES, type Priority } from '#contract/terms/findings.ts';
import { type Column, numberColumn } from '#src/ui/table/columns.tsx';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { CountLink, DataAge, isOld } from '../badges.tsx';
import { surfacePage } from '../surface.ts';

const ENOUGH_CHECKS = 2 / 3;

/** Worst first. Not knowing ranks above anything but a known high priority. */
const STANDINGS: { label: string; tone: Tone; applies: (vendor: SurfaceSummary) => boolean }[] = [
  { label: 'Exposed', tone: 'danger', applies: ({ observations }) => observations.high > 0 },
  {
    label: 'Too little data',
    tone: 'warning',
    applies: ({ checks }) => checks.withData < checks.total * ENOUGH_CHECKS,
  },
  {
    label: 'Data too old',
    tone: 'warning',
    applies: ({ scannedAt }) => !scannedAt || isOld(scannedAt),
  },
  {
    label: 'Needs attention',
    tone: 'medium',
    applies: ({ observations }) => observations.medium > 0,
  },
  { label: 'Nothing urgent found', tone: 'neutral', applies: () => true },
];

const rankOf = (vendor: SurfaceSummary): number =>
  STANDINGS.findIndex(({ applies }) => applies(vendor));

export function worstFirst(vendors: readonly SurfaceSummary[]): SurfaceSummary[] {
  return vendors.toSorted(
    (a, b) =>
      rankOf(a) - rankOf(b) ||
      b.observations.high - a.observations.high ||
      b.observations.medium - a.observations.medium,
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
      value: (vendor) => STANDINGS[rankOf(vendor)]?.label,
      cell(vendor) {
        const standing = STANDINGS[rankOf(vendor)];
        return <Badge tone={standing?.tone}>{standing?.label}</Badge>;
      },
    },
    ...counts,
    numberColumn('assets', 'Assets', ({ assets }) => assets, {
      cell: ({ id, assets }) => <CountLink count={assets} to={surfacePage(id, '/assets')} />,
    }),
    {
      id: 'checks',
      header: 'Coverage',
      value: ({ checks }) => `${checks.withData} of ${checks.total} checks had data`,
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
