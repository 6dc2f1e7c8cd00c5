import {
  type ColumnDef,
  functionalUpdate,
  type ReactTable,
  rowSelectionFeature,
  type RowSelectionState,
  rowSortingFeature,
  tableFeatures,
  useTable,
} from '@tanstack/react-table';
import { useMemo, useState } from 'react';
import type { Column } from './columns.tsx';
import type { TableState } from './table-state.ts';

const features = tableFeatures({ rowSelectionFeature, rowSortingFeature });
const NOTHING_SELECTED: RowSelectionState = {};

export type Grid<Row extends object> = ReactTable<typeof features, Row>;

interface GridOptions<Row> {
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  rowId: (row: Row) => string | number;
  state: TableState;
}

/** TanStack Table over one page of rows, sorted elsewhere. A selection lasts as long as its page. */
export function useGrid<Row extends object>(options: GridOptions<Row>): Grid<Row> {
  const { rows, columns, rowId, state } = options;
  const { sort, order } = state.params;
  const page = JSON.stringify(state.params);
  const [selection, setSelection] = useState({ page, rows: NOTHING_SELECTED });
  const rowSelection = selection.page === page ? selection.rows : NOTHING_SELECTED;
  const sorting = useMemo(
    () => (sort ? [{ id: sort, desc: order === 'desc' }] : []),
    [sort, order],
  );

  return useTable({
    features,
    data: rows,
    columns: columns.map((column): ColumnDef<typeof features, Row> => ({
      id: column.id,
      accessorFn: (row) => column.value?.(row),
      enableSorting: column.sort !== undefined,
      sortDescFirst: column.sort === 'desc',
    })),
    getRowId: (row) => String(rowId(row)),
    manualSorting: true,
    enableMultiSort: false,
    enableSortingRemoval: false,
    state: { sorting, rowSelection },
    onSortingChange(updater) {
      const [next] = functionalUpdate(updater, sorting);
      state.change({ sort: next?.id, order: next?.desc ? 'desc' : 'asc' });
    },
    onRowSelectionChange: (updater) =>
      setSelection({ page, rows: functionalUpdate(updater, rowSelection) }),
  });
}
