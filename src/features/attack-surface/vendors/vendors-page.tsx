import { Building2, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { SurfaceSummary } from '#contract/routes/attack-surface/surfaces.ts';
import { useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { Chart } from '#src/ui/charts/chart.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Select } from '#src/ui/controls/inputs.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { State } from '#src/ui/layout/states.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { prioritySeries } from '../charts.tsx';
import { REFRESH_MS, surfacePage, useInsights } from '../surface.ts';
import { shareChecked, vendorColumns, worstFirst } from './vendor-columns.tsx';

const CHARTED_VENDORS = 10;

const CONTRACT_COLUMNS: Column<SurfaceSummary>[] = [
  { id: 'tier', header: 'Tier', sort: 'asc', value: ({ tier }) => tier && capitalize(tier) },
  { id: 'owner', header: 'Owner', sort: 'asc', value: ({ owner }) => owner },
];

function VendorCharts({ vendors }: { vendors: SurfaceSummary[] }): ReactNode {
  const navigate = useNavigate();
  const isCut = vendors.length > CHARTED_VENDORS;
  const shared = {
    kind: 'ranking',
    stacked: true,
    rows: vendors.slice(0, CHARTED_VENDORS),
    category: { label: 'Vendor', value: ({ name }: SurfaceSummary) => name },
    onSelect: ({ id }: SurfaceSummary) => navigate(surfacePage(id)),
  } as const;
  return (
    <div className="grid gap-4 lg:grid-cols-2">
      <Chart
        {...shared}
        title="Who is most exposed?"
        description={
          isCut ? `Open observations; the first ${CHARTED_VENDORS}` : 'Open observations'
        }
        series={prioritySeries<SurfaceSummary>((row, priority) =>
          row.checks.withData > 0 ? row.observations[priority] : null,
        )}
      />
      <Chart
        {...shared}
        title="How much could be checked?"
        description="Share of assets that a scan checked, in percent"
        outOf={100}
        series={[{ label: 'Assets checked (%)', value: shareChecked }]}
      />
    </div>
  );
}

export function VendorsPage(): ReactNode {
  const query = useRead('GET /api/v1/attack-surface/vendors', {}, { poll: REFRESH_MS });
  const vendors = query.data && worstFirst(query.data.results);
  const insights = useInsights();
  const [params, change] = useUrlState();
  const chosen = insights.find(({ id }) => String(id) === params.get('insight'));

  const canAdd = useCan('analyst');
  const add = (variant: 'primary' | 'secondary'): ReactNode =>
    canAdd && (
      <ButtonLink variant={variant} icon={Plus} to={pages.addVendor()}>
        Add a vendor
      </ButtonLink>
    );
  const actions = (
    <>
      <ButtonLink to={pages.manageVendors()}>Manage vendors</ButtonLink>
      {add('primary')}
    </>
  );
  const insightPicker = Boolean(vendors?.length) && (
    <Select
      aria-label="Compare by"
      className="w-64"
      value={chosen?.id ?? ''}
      options={[
        { value: '', label: 'All insights' },
        ...insights.map(({ id, name }) => ({ value: String(id), label: name })),
      ]}
      onChange={({ target }) => change({ insight: target.value })}
    />
  );

  return (
    <Page
      title="Vendors"
      crumbs={[{ label: 'Attack surface' }]}
      actions={actions}
      description="Your vendors’ assets get the same checks as your own."
    >
      {vendors && vendors.length > 0 && <VendorCharts vendors={vendors} />}
      <ListTable
        rows={vendors}
        query={query}
        noun="vendor"
        columns={[...vendorColumns(insights, chosen), ...CONTRACT_COLUMNS]}
        rowId={({ id }) => id}
        toolbar={insightPicker}
        empty={
          <State icon={Building2} title="No vendors yet" action={add('secondary')}>
            Add a vendor by its domains. What your data shows about them is then checked as yours
            is.
          </State>
        }
      />
    </Page>
  );
}
