import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Button } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Failed, type Loadable, Stale, State } from '#src/ui/layout/states.tsx';
import { capitalize, type Noun, plural } from '#src/ui/text/format.ts';
import { useShortcut } from '#src/ui/use-shortcut.ts';
import type { Column } from './columns.tsx';
import { ExportMenu } from './export-menu.tsx';
import { type Chip, chipsOf, FilterChip, FilterMenu, TextFilter } from './filters.tsx';
import { Pager } from './pager.tsx';
import type { LoadAll, RowPage } from './rows.ts';
import { SelectionBar } from './selection-bar.tsx';
import { TableGrid } from './table-grid.tsx';
import type { Filter, TableState } from './table-state.ts';
import { useGrid } from './use-grid.ts';
import { useSelection } from './use-selection.ts';

const NO_ROWS: never[] = [];

export interface Selection<Row> {
  /** After "Select all", those of every page. */
  rows: Row[];
  clear: () => void;
}

export interface TableOptions<Row> {
  /** What a row is: "record" gives "3 records" and "Filter records". */
  noun: Noun;
  /** The table's name for screen readers and exported files. The plural by default. */
  label?: string;
  columns: readonly Column<Row>[];
  rowId: (row: Row) => string | number;
  filters?: readonly Filter[];
  /** Filters that are set outside the table. */
  chips?: readonly Chip[];
  /** Shown when there are no rows and no filter is to blame: a `State`. */
  empty?: ReactNode;
  /** Makes rows selectable, and returns the buttons for a selection. */
  bulkActions?: (selection: Selection<Row>) => ReactNode;
  /** More controls, on the right of the toolbar. */
  toolbar?: ReactNode;
  /** No text filter and no export, for a short list. */
  plain?: boolean;
  /** For a route that cannot filter by text. */
  noTextFilter?: boolean;
}

interface DataTableProps<Row> extends TableOptions<Row> {
  state: TableState;
  query: Loadable<RowPage<Row>> & { updating: boolean };
  loadAll: LoadAll<Row>;
  /** Changes when the table shows another list, as under a new time range. That ends a selection. */
  listKey: string;
}

interface NoRowsProps {
  noun: Noun;
  state: TableState;
  chips: Chip[];
  empty: ReactNode;
}

function NoRows({ noun, state, chips, empty }: NoRowsProps): ReactNode {
  const { page, filter } = state.params;
  if (page > 0) {
    const action = <Button onClick={() => state.change({})}>Go to the first page</Button>;
    return <State kind="no-match" title="The list ends before this page" action={action} />;
  }
  const text = { label: `Text: ${filter}`, onRemove: () => state.change({ filter: undefined }) };
  const active = filter ? [text, ...chips] : chips;
  if (active.length === 0) return empty ?? <State title={`No ${plural(noun)} yet`} />;
  const clear = (): void => active.forEach((chip) => chip.onRemove());
  return (
    <State
      kind="no-match"
      title={`No ${plural(noun)} match`}
      action={<Button onClick={clear}>Clear filters</Button>}
    >
      {active.map((chip) => chip.label).join(' · ')}
    </State>
  );
}

/** Draws one page of rows with its controls. Pages use it through `entity/tables.tsx`. */
export function DataTable<Row extends object>(props: DataTableProps<Row>): ReactNode {
  const { noun, columns, rowId, filters = [], bulkActions, plain, state, query } = props;
  const { label = capitalize(plural(noun)) } = props;
  const { rows = NO_ROWS, total = 0, partial, note } = query.data ?? {};
  const chips = [...chipsOf(filters, state), ...(props.chips ?? [])];
  const selection = useSelection<Row>({ ...props, rows, params: state.params });
  const { rows: selected, clear } = selection;
  const grid = useGrid<Row>({ rows, columns, rowId, state, selection });
  useShortcut('Escape', clear);

  const loading = !query.data && !query.error;
  const filtered = chips.length > 0 || state.params.filter !== undefined;
  const hasControls = loading || filtered || total > 0;
  const visibleColumns = columns.filter(({ visible = true }) =>
    typeof visible === 'function' ? visible(rows) : visible,
  );

  return (
    <div className="flex min-w-0 flex-col gap-2">
      <div className="flex flex-wrap items-center gap-1.5 not-has-[button,input,a]:hidden print:hidden">
        {hasControls && !plain && !props.noTextFilter && (
          <TextFilter label={`Filter ${plural(noun)}`} state={state} />
        )}
        {hasControls &&
          filters.map((filter) => <FilterMenu key={filter.name} filter={filter} state={state} />)}
        {chips.map((chip) => (
          <FilterChip key={chip.label} {...chip} />
        ))}
        <div className="ml-auto flex flex-wrap items-center gap-1.5">
          {props.toolbar}
          {total > 0 && !plain && (
            <ExportMenu
              name={label}
              noun={noun}
              total={total}
              columns={columns}
              loadAll={props.loadAll}
            />
          )}
        </div>
      </div>
      {query.error && query.data && <Stale error={query.error} retry={query.refetch} />}
      {note && <Notice tone="warning">{note}</Notice>}
      {partial && (
        <Notice tone="warning">
          This list is partial: there are too many matches to show. Search for something more
          specific.
        </Notice>
      )}
      <div className={clsx('rounded-lg border', query.updating && '[&_tbody]:opacity-60')}>
        {(loading || rows.length > 0) && (
          <TableGrid
            label={label}
            grid={grid}
            columns={visibleColumns}
            selectable={Boolean(bulkActions)}
            loading={loading}
          />
        )}
        {rows.length > 0 && (
          <Pager state={state} noun={noun} total={total} updating={query.updating} />
        )}
        {query.data && rows.length === 0 && (
          <NoRows noun={noun} state={state} chips={chips} empty={props.empty} />
        )}
        {query.error && !query.data && <Failed error={query.error} retry={query.refetch} />}
      </div>
      {selected.length > 0 && (
        <SelectionBar selection={selection} total={total}>
          {bulkActions?.({ rows: selected, clear })}
        </SelectionBar>
      )}
    </div>
  );
}
