import type { RowSelectionState } from '@tanstack/react-table';
import { useRef, useState } from 'react';
import { toast } from 'sonner';
import { errorMessage } from '#src/ui/text/format.ts';
import type { LoadAll } from './rows.ts';
import type { TableParams } from './table-state.ts';

interface SelectionOptions<Row> {
  /** The rows of the page on screen. */
  rows: readonly Row[];
  rowId: (row: Row) => string | number;
  params: TableParams;
  listKey: string;
  loadAll: LoadAll<Row>;
}

export interface RowSelection<Row> {
  ids: RowSelectionState;
  setIds: (ids: RowSelectionState) => void;
  rows: Row[];
  clear: () => void;
  selectAll: () => Promise<void>;
  /** How many rows `selectAll` has fetched so far; null unless it is under way. */
  loadedCount: number | null;
}

interface Held<Row> {
  /** The page or the list that the selection was made in. */
  scope: string;
  ids: RowSelectionState;
  /** Every row of the list, once all were selected. */
  all: readonly Row[];
}

const NOTHING: Held<never> = { scope: '', ids: {}, all: [] };

/**
 * Ticked rows stay selected as long as their page is shown. Once all are selected, they stay so
 * across pages and orders, until a filter changes. Rows that arrive later are not selected.
 */
export function useSelection<Row>(options: SelectionOptions<Row>): RowSelection<Row> {
  const { rows, rowId, params, listKey, loadAll } = options;
  const list = JSON.stringify([params.filter, params.filters]) + listKey;
  const page = JSON.stringify(params) + listKey;
  const [held, setHeld] = useState<Held<Row>>(NOTHING);
  const [loadedCount, setLoadedCount] = useState<number | null>(null);
  const loading = useRef<AbortController>(null);

  // Forgotten for good, so that it does not come back with its filter.
  const isCurrent = held.scope === list || held.scope === page;
  if (!isCurrent && held !== NOTHING) setHeld(NOTHING);
  const { ids, all } = held;

  function setIds(next: RowSelectionState): void {
    loading.current?.abort();
    const isEmpty = !Object.values(next).includes(true);
    setHeld(isEmpty ? NOTHING : { scope: all.length > 0 ? list : page, ids: next, all });
  }

  async function selectAll(): Promise<void> {
    loading.current = new AbortController();
    const { signal } = loading.current;
    setLoadedCount(0);
    try {
      const loaded = await loadAll({ signal, onProgress: setLoadedCount });
      signal.throwIfAborted();
      const every = Object.fromEntries(loaded.map((row) => [rowId(row), true as const]));
      setHeld({ scope: list, ids: every, all: loaded });
    } catch (error) {
      if (!signal.aborted) toast.error(`Not all could be selected. ${errorMessage(error)}`);
    }
    setLoadedCount(null);
  }

  // The page comes last, since its rows are the fresher.
  const latest = new Map([...all, ...rows].map((row) => [String(rowId(row)), row]));
  const selected = [...latest].flatMap(([id, row]) => (ids[id] ? [row] : []));
  return { ids, setIds, rows: selected, clear: () => setIds({}), selectAll, loadedCount };
}
