import type { ReactNode } from 'react';
import type { UnknownVersion } from '#contract/routes/attack-surface/surfaces.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { State } from '#src/ui/layout/states.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { assetColumn, lastSeenColumn } from '../columns.tsx';

const COLUMNS: Column<UnknownVersion>[] = [
  assetColumn,
  { id: 'product', header: 'Product', sort: 'asc', value: ({ product }) => product },
  lastSeenColumn,
];

export function UnknownVersions(input: { vendor: number; cve?: string }): ReactNode {
  return (
    <>
      <p className="text-muted">
        These assets run {input.cve ? 'an affected product' : 'a product that has CVEs'}, at a
        version that could not be seen. They are in no count. Check each version by hand.
      </p>
      <RouteTable
        route="GET /api/v1/attack-surface/unknown-versions"
        input={input}
        name="verify"
        noun="unknown version"
        columns={COLUMNS}
        rowId={({ asset, product }) => `${asset.uuid} ${product}`}
        sort={{ by: 'asset', order: 'asc' }}
        empty={<State kind="nothing-found" title="No version needs verifying" />}
      />
    </>
  );
}

export function UnknownProducts({ vendor }: { vendor: number }): ReactNode {
  return (
    <>
      <p className="text-muted">
        No stored CVE record names this software, so it was not checked. Import more CVE data, or
        read its maker’s advisories.
      </p>
      <RouteTable
        route="GET /api/v1/attack-surface/unknown-products"
        input={{ vendor }}
        name="unchecked"
        noun="component"
        columns={COLUMNS}
        rowId={({ asset, product }) => `${asset.uuid} ${product}`}
        sort={{ by: 'product', order: 'asc' }}
        empty={<State kind="nothing-found" title="All software that was seen is in the CVE data" />}
      />
    </>
  );
}
