import { type Cell, toCsv } from '#contract/csv.ts';
import { cellText, type Column } from './columns.tsx';
import type { TableParams } from './table-state.ts';

export interface RowPage<Row> {
  rows: readonly Row[];
  total: number;
  /** The search was cut short, so there may be more than `total`. */
  partial?: boolean;
  /** Something to know about these rows. */
  note?: string | null;
}

interface LoadAllOptions {
  signal?: AbortSignal;
  onProgress?: (count: number) => void;
}

/** Fetches the rows of every page, for an export or a selection. */
export type LoadAll<Row> = (options?: LoadAllOptions) => Promise<readonly Row[]>;

/** Pages through a query to its end. */
export async function loadAllRows<Row>(
  load: (page: number, signal?: AbortSignal) => Promise<RowPage<Row>>,
  { signal, onProgress }: LoadAllOptions = {},
): Promise<Row[]> {
  let all: Row[] = [];
  for (let page = 0; ; page++) {
    const { rows, total } = await load(page, signal);
    all = all.concat(rows);
    onProgress?.(all.length);
    if (rows.length === 0 || all.length >= total) return all;
  }
}

export async function rowsToJson<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
): Promise<string> {
  const fetched = await Promise.all(
    columns.map(async (column) => column.fetchFields?.(rows) ?? []),
  );
  const fields = fetched.flat();
  const records = rows.map((row) => ({
    ...row,
    ...Object.fromEntries(fields.map(({ id, value }) => [id, value(row) ?? null])),
  }));
  return JSON.stringify(records, null, 2);
}

export async function rowsToCsv<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
): Promise<string> {
  const fields = await Promise.all(
    columns.map(async (column) => column.fetchFields?.(rows) ?? [column]),
  );
  const exported = fields.flat().filter((field) => field.value);
  return toCsv(
    exported.map((column) => column.header),
    rows.map((row) => exported.map((column) => column.value?.(row))),
  );
}

const collator = new Intl.Collator('en', { numeric: true });

function compareCells(a: Cell, b: Cell): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  return collator.compare(cellText(a), cellText(b));
}

/**
 * Does for a list in memory what a route does on the server. A filter keeps the rows whose column
 * of the same id has a chosen value.
 */
export function selectRows<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  params: TableParams,
): RowPage<Row> {
  const valueIn = (id: string | undefined, row: Row): Cell =>
    columns.find((column) => column.id === id)?.value?.(row);
  const text = params.filter?.trim().toLowerCase() ?? '';
  const hasText = (row: Row): boolean =>
    columns.some((column) => cellText(column.value?.(row)).toLowerCase().includes(text));
  const passesFilters = (row: Row): boolean =>
    Object.entries(params.filters).every(([id, chosen]) =>
      [valueIn(id, row)].flat().some((value) => [chosen].flat().includes(String(value))),
    );

  const direction = params.order === 'desc' ? -1 : 1;
  const kept = rows.filter((row) => hasText(row) && passesFilters(row));
  if (params.sort) {
    kept.sort((a, b) => direction * compareCells(valueIn(params.sort, a), valueIn(params.sort, b)));
  }
  const start = params.page * params.size;
  return { rows: kept.slice(start, start + params.size), total: kept.length };
}
