import type { ReactNode } from 'react';
import type { Cell } from '#contract/csv.ts';
import { Absent } from '#src/ui/layout/facts.tsx';
import { formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { Time, type TimeProps } from '#src/ui/text/time.tsx';

export interface ExportedField<Row> {
  id: string;
  header: string;
  value: (row: Row) => Cell;
}

export interface Column<Row> {
  /** For a sortable column, the route's name for that sort. */
  id: string;
  header: string;
  /** What is exported, and what is drawn unless there is a `cell`. */
  value?: (row: Row) => Cell;
  /** What is exported for a column whose cells fetch their own data. */
  fetchFields?: (rows: readonly Row[]) => Promise<ExportedField<Row>[]>;
  /** Called, not mounted: put hooks in a component of their own. */
  cell?: (row: Row, page: readonly Row[]) => ReactNode;
  /** Makes it sortable; the first click sorts this way. */
  sort?: 'asc' | 'desc';
  align?: 'right';
  /** Long text wraps instead of widening the table. */
  wrap?: boolean;
  /** Takes the room that the other columns leave. Its cell must `truncate`. */
  fills?: boolean;
  /** Keeps the header for screen readers only. */
  hideHeader?: boolean;
  /** Whether to draw it for this page of rows. It is exported either way. */
  visible?: boolean | ((page: readonly Row[]) => boolean);
}

export function cellText(cell: Cell): string {
  if (cell === null || cell === undefined) return '';
  if (typeof cell === 'number') return formatNumber(cell);
  if (typeof cell === 'boolean') return cell ? 'Yes' : 'No';
  return typeof cell === 'string' ? cell : cell.join(', ');
}

export function drawCell<Row>(column: Column<Row>, row: Row, page: readonly Row[]): ReactNode {
  if (column.cell) return column.cell(row, page);
  return revealHidden(cellText(column.value?.(row))) || <Absent />;
}

type Extras<Row> = Partial<Column<Row>>;

export function timeColumn<Row>(
  id: string,
  header: string,
  value: (row: Row) => string | number | null | undefined,
  { precision, age, ...extras }: Omit<TimeProps, 'value'> & Extras<Row> = {},
): Column<Row> {
  const cell = (row: Row): ReactNode => <Time value={value(row)} precision={precision} age={age} />;
  return { id, header, value, cell, sort: 'desc', ...extras };
}

export function numberColumn<Row>(
  id: string,
  header: string,
  value: (row: Row) => number | null | undefined,
  extras: Extras<Row> = {},
): Column<Row> {
  return { id, header, value, align: 'right', sort: 'desc', ...extras };
}

/** The last column, for a `RowMenu` or a small button. */
export function actionsColumn<Row>(cell: (row: Row) => ReactNode): Column<Row> {
  return { id: 'actions', header: 'Actions', hideHeader: true, align: 'right', cell };
}

/** Free text on one line, as much of it as there is room for. A table has one at most. */
export function proseColumn<Row>(
  id: string,
  header: string,
  value: (row: Row) => string,
  options: Partial<Column<Row>> = {},
): Column<Row> {
  const cell = (row: Row): ReactNode => (
    <span title={value(row)} className="block truncate text-muted">
      {revealHidden(value(row)) || <Absent />}
    </span>
  );
  return { id, header, value, cell, fills: true, ...options };
}
