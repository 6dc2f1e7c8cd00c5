import { clsx } from 'clsx';
import { ArrowDown, ArrowUp, ChevronsUpDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Checkbox } from '#src/ui/controls/inputs.tsx';
import { Skeleton } from '#src/ui/layout/states.tsx';
import { useWidth } from '#src/ui/use-width.ts';
import { cellText, type Column, drawCell } from './columns.tsx';
import type { Grid } from './use-grid.ts';
import { useRowKeys } from './use-row-keys.ts';
import './table.css';

const SKELETON_ROWS = 5;
/** Wrapping cannot make a table fit that is wider than this many frames. */
const MOST_TIGHTENED = 1.5;
const SORTS = {
  asc: { Icon: ArrowUp, name: 'ascending' },
  desc: { Icon: ArrowDown, name: 'descending' },
  none: { Icon: ChevronsUpDown, name: undefined },
} as const;

interface HeaderProps<Row extends object> {
  grid: Grid<Row>;
  column: Column<Row>;
  first: boolean;
}

function Header<Row extends object>({ grid, column, first }: HeaderProps<Row>): ReactNode {
  const model = grid.getColumn(column.id);
  const { Icon, name } = SORTS[model?.getIsSorted() || 'none'];
  return (
    <th
      scope="col"
      aria-sort={name}
      data-align={column.align}
      data-pin={first ? 'first' : undefined}
    >
      {model?.getCanSort() ? (
        <button
          type="button"
          onClick={model.getToggleSortingHandler()}
          className={clsx(
            'group inline-flex h-6 items-center gap-1 rounded-sm hover:text-text',
            column.align === 'right' && 'flex-row-reverse',
            name && 'text-text',
          )}
        >
          {column.header}
          <Icon
            className={clsx(
              'size-3',
              !name && 'opacity-0 group-hover:opacity-100 group-focus:opacity-100',
            )}
          />
        </button>
      ) : (
        <span className={clsx(column.hideHeader && 'sr-only')}>{column.header}</span>
      )}
    </th>
  );
}

function SkeletonRows({ columns }: { columns: number }): ReactNode {
  return Array.from({ length: SKELETON_ROWS }, (_, row) => (
    <tr key={row} aria-hidden>
      {Array.from({ length: columns }, (_, column) => (
        <td key={column}>
          <Skeleton className="h-3 w-2/3" />
        </td>
      ))}
    </tr>
  ));
}

interface TableGridProps<Row extends object> {
  label: string;
  grid: Grid<Row>;
  columns: readonly Column<Row>[];
  selectable: boolean;
  loading: boolean;
}

/** A table that is a little too wide wraps its text before it scrolls, until its frame changes. */
function useTightening(frameWidth: number, tableWidth: number): boolean {
  const [tightAt, setTightAt] = useState<number>();
  const isOver = tableWidth > frameWidth && tableWidth < frameWidth * MOST_TIGHTENED;
  if (isOver && tightAt !== frameWidth) setTightAt(frameWidth);
  return tightAt === frameWidth;
}

export function TableGrid<Row extends object>(props: TableGridProps<Row>): ReactNode {
  const { label, grid, columns, selectable, loading } = props;
  const body = useRowKeys();
  const [frame, frameWidth] = useWidth();
  const [table, tableWidth] = useWidth();
  const isTight = useTightening(frameWidth, tableWidth);
  const { rows } = grid.getRowModel();
  const page = rows.map((row) => row.original);
  // A header sticks to the nearest thing that scrolls: the page, unless the table is too wide.
  const fits = frameWidth > 0 && tableWidth <= frameWidth;

  return (
    <div
      ref={frame}
      tabIndex={fits ? undefined : 0}
      className={clsx(
        'relative isolate rounded-t-[7px] -outline-offset-2 print:max-h-none print:overflow-visible',
        fits
          ? 'overflow-clip [--header-top:3rem]'
          : 'fade-overflow max-h-[calc(100dvh-4rem)] scroll-pt-8 overflow-auto [--header-top:0]',
      )}
    >
      <table
        ref={table}
        aria-label={label}
        aria-busy={loading}
        data-tight={isTight || undefined}
        className="data-table"
      >
        <thead>
          <tr>
            {selectable && (
              <th scope="col" data-pin="checkbox">
                <Checkbox
                  hideLabel
                  label="Select all on this page"
                  checked={grid.getIsAllRowsSelected()}
                  onChange={grid.getToggleAllRowsSelectedHandler()}
                />
              </th>
            )}
            {columns.map((column, index) => (
              <Header key={column.id} grid={grid} column={column} first={index === 0} />
            ))}
          </tr>
        </thead>
        <tbody ref={body} data-rows>
          {loading && <SkeletonRows columns={columns.length + Number(selectable)} />}
          {rows.map((row) => (
            <tr key={row.id} tabIndex={-1} data-selected={row.getIsSelected() || undefined}>
              {selectable && (
                <td data-pin="checkbox">
                  <Checkbox
                    hideLabel
                    data-select
                    label="Select row"
                    title={cellText(columns[0]?.value?.(row.original))}
                    checked={row.getIsSelected()}
                    onChange={row.getToggleSelectedHandler()}
                  />
                </td>
              )}
              {columns.map((column, index) => (
                <td
                  key={column.id}
                  data-align={column.align}
                  data-wrap={column.wrap}
                  data-fills={column.fills}
                  data-pin={index === 0 ? 'first' : undefined}
                >
                  {drawCell(column, row.original, page)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
