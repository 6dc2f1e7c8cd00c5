import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { MAX_PAGE_SIZE } from '#contract/limits.ts';
import type { Input, Output, RouteName } from '#contract/routes.ts';
import { api } from '#src/api/client.ts';
import { type Poll, pollInterval } from '#src/api/hooks.ts';
import { DataTable } from '#src/ui/table/data-table.tsx';
import { loadAllRows, type RowPage, selectRows } from '#src/ui/table/rows.ts';
import {
  type TableParams,
  type TableState,
  type TableStateOptions,
  useTableState,
} from '#src/ui/table/table-state.ts';
import { describeRange, type TimeRange, useTimeRange } from './lookup/time-range.ts';
import { useValueTable, type ValueTableOptions } from './value/value-table.tsx';

type TableProps<Row> = ValueTableOptions<Row> & TableStateOptions;

function useStateOf<Row>(props: TableProps<Row>): TableState {
  const sortable = props.columns.filter((column) => column.sort).map((column) => column.id);
  return useTableState(props, sortable);
}

interface ServerOptions<Row> {
  /** The page's time range is sent as `start` and `end`, and shows as a chip. */
  timeRange?: boolean;
  poll?: Poll<RowPage<Row>>;
  /** The largest page that the route serves, if less than 10,000. */
  maxSize?: number;
}

type LoadPage<Row> = (
  params: TableParams & TimeRange,
  signal?: AbortSignal,
) => Promise<RowPage<Row>>;

interface QueryTableProps<Row> extends TableProps<Row>, ServerOptions<Row> {
  /** All that `load` depends on besides its arguments. */
  queryKey: readonly unknown[];
  load: LoadPage<Row>;
  /** For an export, if its rows hold more than those on the screen. */
  loadWhole?: LoadPage<Row>;
}

/** A table over any paged query, for a route whose input or reply has a shape of its own. */
export function QueryTable<Row extends object>(props: QueryTableProps<Row>): ReactNode {
  const {
    queryKey,
    load,
    loadWhole = load,
    timeRange,
    poll,
    maxSize = MAX_PAGE_SIZE,
    chips = [],
  } = props;
  const state = useStateOf(props);
  const [range, setRange] = useTimeRange();
  const params: TableParams & TimeRange = { ...state.params, ...(timeRange && range) };
  const { data, error, refetch, isPlaceholderData } = useQuery({
    queryKey: ['table', ...queryKey, params],
    queryFn: ({ signal }) => load(params, signal),
    placeholderData: keepPreviousData,
    refetchInterval: (query) => pollInterval(poll, query.state.data),
  });
  const rangeChip = { label: `Seen: ${describeRange(range)}`, onRemove: () => setRange({}) };

  return (
    <DataTable
      {...props}
      {...useValueTable(props)}
      state={state}
      chips={params.start || params.end ? [...chips, rangeChip] : chips}
      query={{ data, error, refetch, updating: isPlaceholderData }}
      listKey={JSON.stringify([queryKey, params.start, params.end])}
      loadAll={(options) =>
        loadAllRows(
          (page, signal) => loadWhole({ ...params, page, size: maxSize }, signal),
          options,
        )
      }
    />
  );
}

/** The list replies of the API, which name their rows and their total in several ways. */
interface ListReply<Row> {
  results?: Row[];
  assets?: Row[];
  total?: number;
  totalRecords?: number;
  totalCount?: number;
  partial?: boolean;
  note?: string | null;
}

export type RowOf<Name extends RouteName> =
  Output<Name> extends
    | { results: (infer Row extends object)[] }
    | { assets: (infer Row extends object)[] }
    ? Row
    : never;

interface RouteTableProps<Name extends RouteName>
  extends TableProps<RowOf<Name>>, ServerOptions<RowOf<Name>> {
  route: Name;
  /** Sent with the table's `page`, `size`, `sort`, `order`, `filter` and chosen filters. */
  input: Input<Name>;
  /** Sent besides for an export. */
  exportInput?: Partial<Input<Name>>;
}

/** A table over a route that takes the contract's `paging()`. */
export function RouteTable<Name extends RouteName>(props: RouteTableProps<Name>): ReactNode {
  const { route, input, exportInput } = props;

  async function load(
    { filters, ...params }: TableParams,
    signal?: AbortSignal,
    more?: Partial<Input<Name>>,
  ): Promise<RowPage<RowOf<Name>>> {
    const reply = (await api(
      route,
      { ...input, ...more, ...params, ...filters },
      signal,
    )) as ListReply<RowOf<Name>>;
    const rows = reply.results ?? reply.assets ?? [];
    const total = reply.total ?? reply.totalRecords ?? reply.totalCount ?? rows.length;
    return { rows, total, partial: reply.partial, note: reply.note };
  }
  return (
    <QueryTable
      {...props}
      queryKey={[route, input]}
      load={load}
      loadWhole={(params, signal) => load(params, signal, exportInput)}
    />
  );
}

interface ListTableProps<Row> extends TableProps<Row> {
  /** Undefined while they load. */
  rows: readonly Row[] | undefined;
  /** The query that gives the rows, so that its failure shows. */
  query?: { error: Error | null; refetch: () => unknown };
}

/** A table over a small list in memory. A filter tests the column whose id is its name. */
export function ListTable<Row extends object>(props: ListTableProps<Row>): ReactNode {
  const { rows, columns, query } = props;
  const state = useStateOf(props);
  const all = { ...state.params, page: 0, size: rows?.length ?? 0 };
  return (
    <DataTable
      {...props}
      {...useValueTable(props)}
      state={state}
      query={{
        data: rows && selectRows(rows, columns, state.params),
        error: query?.error ?? null,
        refetch: () => query?.refetch(),
        updating: false,
      }}
      listKey={rows?.map(props.rowId).sort().join() ?? ''}
      loadAll={async () => selectRows(rows ?? [], columns, all).rows}
    />
  );
}
