import type { ReactNode } from 'react';
import type { Filter } from '#src/ui/table/table-state.ts';
import { AllClear } from '../all-clear.tsx';
import { STATUSES } from '../badges.tsx';
import { certaintyFilter, priorityFilter } from '../columns.tsx';
import { ObservationsTable } from '../priorities/observations-table.tsx';
import { SurfacePage } from '../surface-page.tsx';
import { useInsights } from '../surface.ts';
import { FindingsTable } from './findings-table.tsx';
import { MissedNotice } from './missed-notice.tsx';

const NOTHING_OPEN = 'The checks that had data left nothing open';

const statusFilter: Filter = {
  name: 'status',
  label: 'Status',
  multiple: true,
  options: Object.entries(STATUSES).map(([value, { label }]) => ({ value, label })),
};

const latestScanFilter: Filter = {
  name: 'notInLatestScan',
  label: 'Latest scan',
  options: [
    { value: 'true', label: 'Not in the latest scan' },
    { value: 'false', label: 'All others' },
  ],
};

export function FindingsPage(): ReactNode {
  const insights = useInsights().map(({ id, name }) => ({ value: String(id), label: name }));
  const filters = [
    statusFilter,
    priorityFilter,
    certaintyFilter,
    latestScanFilter,
    { name: 'insight', label: 'Insight', options: insights },
    { name: 'asset', label: 'Asset' },
    { name: 'fix', label: 'Fix' },
    { name: 'cve', label: 'CVE' },
  ];
  return (
    <SurfacePage title="Findings">
      {({ id }) => (
        <>
          <MissedNotice vendor={id} />
          <FindingsTable input={{ vendor: id }} filters={filters} empty={NOTHING_OPEN} />
        </>
      )}
    </SurfacePage>
  );
}

export function ObservationsPage(): ReactNode {
  return (
    <SurfacePage detail title="Observations" description="Each row is one insight on one asset.">
      {({ id }) => <ObservationsTable vendor={id} empty={<AllClear title={NOTHING_OPEN} />} />}
    </SurfacePage>
  );
}
