import {
  type ColumnDef,
  functionalUpdate,
  type ReactTable,
  rowSelectionFeature,
  rowSortingFeature,
  tableFeatures,
  useTable,
} from '@tanstack/react-table';
import { useMemo } from 'react';
import type { Column } from './columns.tsx';
import type { TableState } from './table-state.ts';
import type { RowSelection } from './use-selection.ts';

const features = tableFeatures({ rowSelectionFeature, rowSortingFeature });

export type Grid<Row extends object> = ReactTable<typeof features, Row>;

interface GridOptions<Row> {
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  rowId: (row: Row) => string | number;
  state: TableState;
  selection: RowSelection<Row>;
}

/** TanStack Table over one page of rows, sorted elsewhere. */
export function useGrid<Row extends object>(options: GridOptions<Row>): Grid<Row> {
  const { rows, columns, rowId, state, selection } = options;
  const { sort, order } = state.params;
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
    state: { sorting, rowSelection: selection.ids },
    onSortingChange(updater) {
      const [next] = functionalUpdate(updater, sorting);
      state.change({ sort: next?.id, order: next?.desc ? 'desc' : 'asc' });
    },
    onRowSelectionChange: (updater) => selection.setIds(functionalUpdate(updater, selection.ids)),
  });
}
