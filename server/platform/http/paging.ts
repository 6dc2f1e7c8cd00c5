import { type SelectQueryBuilder, sql } from 'kysely';
import { toIsoTime } from '#contract/time.ts';
import { countRows } from '#server/platform/db/sql.ts';

export interface PageRequest<Sort> {
  page: number;
  size: number;
  sort: Sort;
  order: 'asc' | 'desc';
  filter?: string;
}

const collator = new Intl.Collator('en', { numeric: true });

function compareFields(a: unknown, b: unknown): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  return collator.compare(String(a ?? ''), String(b ?? ''));
}

/** Filters, sorts and pages a list that is small enough to hold whole. */
export function pageInMemory<Row>(
  rows: readonly Row[],
  { page, size, sort, order, filter }: PageRequest<keyof Row>,
  searched: (row: Row) => readonly (string | null)[],
): { total: number; results: Row[] } {
  const wanted = filter?.toLowerCase();
  const direction = order === 'asc' ? 1 : -1;
  const matching = rows
    .filter((row) => !wanted || searched(row).some((text) => text?.toLowerCase().includes(wanted)))
    .sort((a, b) => direction * compareFields(a[sort], b[sort]));
  return { total: matching.length, results: matching.slice(page * size, (page + 1) * size) };
}

/** A page of a table that is a log, in the order of its rows' times. */
export async function pageOfLog<Tables, Name extends keyof Tables, Row extends { at: number }>(
  query: SelectQueryBuilder<Tables, Name, Row>,
  { page, size, order }: Pick<PageRequest<never>, 'page' | 'size' | 'order'>,
): Promise<{ total: number; results: (Omit<Row, 'at'> & { at: string })[] }> {
  const total = await countRows(query.clearSelect());
  const rows: Row[] = await query
    .orderBy(sql.ref('at'), order)
    .orderBy(sql.ref('id'), order)
    .limit(size)
    .offset(page * size)
    .execute();
  return { total, results: rows.map((row) => ({ ...row, at: toIsoTime(row.at) })) };
}
