import type { ReactNode } from 'react';
import type { CheckedAsset } from '#contract/routes/attack-surface/surfaces.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { type Column, numberColumn } from '#src/ui/table/columns.tsx';
import { DataAge } from './badges.tsx';
import { assetColumn } from './columns.tsx';
import { SurfacePage } from './surface-page.tsx';
import { useInsights } from './surface.ts';

const COLUMNS: Column<CheckedAsset>[] = [
  assetColumn,
  numberColumn('checks', 'Checks that had data', ({ checks }) => checks, { sort: undefined }),
  {
    id: 'scannedAt',
    header: 'Data age',
    sort: 'asc',
    value: ({ scannedAt, evidenceAt }) => scannedAt ?? evidenceAt,
    cell: (row) => <DataAge {...row} />,
  },
];

export function AssetsPage(): ReactNode {
  const options = useInsights().map(({ id, name }) => ({ value: String(id), label: name }));
  return (
    <SurfacePage
      detail
      title="Checked assets"
      description="The approved names and addresses, and how much is known of each."
    >
      {({ id }) => (
        <RouteTable
          route="GET /api/v1/attack-surface/assets"
          input={{ vendor: id }}
          noun="asset"
          columns={COLUMNS}
          rowId={({ asset }) => asset.uuid}
          sort={{ by: 'asset', order: 'asc' }}
          filters={[{ name: 'insight', label: 'Had data for', options }]}
        />
      )}
    </SurfacePage>
  );
}
