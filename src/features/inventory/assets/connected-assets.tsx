import type { ReactNode } from 'react';
import type { AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import { ASSET_TYPE_LABELS, ASSET_TYPES } from '#contract/terms/inventory.ts';
import { useRead } from '#src/api/hooks.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import { assetColumns } from './asset-parts.tsx';

const MOST_OF_A_TYPE = 250;

interface Connected {
  query: { error: Error | null; refetch: () => unknown };
  rows?: AssetRecord[];
  total?: number;
}

export function useConnected({ type, name, vendor }: AssetRecord): Connected {
  const query = useRead('GET /v1/globalinventory/assets/:type/connected', {
    type,
    name,
    vendor,
    size: MOST_OF_A_TYPE,
  });
  const { data } = query;
  if (!data) return { query };
  const byType = ASSET_TYPES.map((each) => data[each]);
  return {
    query,
    rows: byType.flatMap(({ content }) => content),
    total: byType.reduce((sum, page) => sum + page.totalElements, 0),
  };
}

export function ConnectedAssets({ query, rows, total = 0 }: Connected): ReactNode {
  const types = ASSET_TYPES.filter((type) => rows?.some((row) => row.type === type)).map(
    (type) => ASSET_TYPE_LABELS[type],
  );
  return (
    <>
      {rows && total > rows.length && (
        <Notice>
          Of {formatNumber(total)} connected assets, the first {MOST_OF_A_TYPE} of each type are
          shown.
        </Notice>
      )}
      <ListTable
        noun="connected asset"
        rows={rows}
        query={query}
        columns={assetColumns}
        rowId={({ uuid }) => uuid}
        filters={[
          { name: 'type', label: 'Type', options: types.map((label) => ({ value: label, label })) },
        ]}
        empty={<State kind="nothing-found" title="No other asset is connected to this one" />}
      />
    </>
  );
}
