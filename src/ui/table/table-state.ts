import type { Option } from '#src/ui/controls/inputs.tsx';
import { type UrlChanges, useUrlState } from '#src/ui/use-url-state.ts';

export const PAGE_SIZES = [25, 50, 100, 250];
const DEFAULT_SIZE = 25;

export interface Sort {
  by: string;
  order: 'asc' | 'desc';
}

export interface Filter {
  /** Its name in the URL and in the route's input. */
  name: string;
  label: string;
  /** Without options it has no menu: links set it, and it shows as a chip. */
  options?: readonly (Option & { count?: number })[];
  /** Several may be chosen, and are sent as a list. */
  multiple?: boolean;
}

/** What a table asks of its rows; `paging()` in the contract reads the same names. */
export interface TableParams {
  page: number;
  size: number;
  sort?: string;
  order?: 'asc' | 'desc';
  filter?: string;
  /** The chosen filters, by name. */
  filters: Record<string, string | string[]>;
}

export interface TableState {
  params: TableParams;
  /** Any change but of the page itself goes back to the first page. */
  change: (changes: UrlChanges, options?: { replace?: boolean }) => void;
}

export interface TableStateOptions {
  /** Tells apart the URL parameters of several tables on one page: `?imports.page=2`. */
  name?: string;
  /** The order before the user chooses one. */
  sort?: Sort;
  filters?: readonly Filter[];
}

/** A table's page, order and filters, which live in the URL. */
export function useTableState(options: TableStateOptions, sortable: readonly string[]): TableState {
  const [url, changeUrl] = useUrlState();
  const inUrl = (name: string): string => (options.name ? `${options.name}.${name}` : name);
  const read = (name: string): string => url.get(inUrl(name)) ?? '';

  const chosen = (options.filters ?? []).flatMap(({ name, multiple }) => {
    if (!read(name)) return [];
    return [[name, multiple ? url.getAll(inUrl(name)) : read(name)] as const];
  });
  const sort: Sort | undefined = sortable.includes(read('sort'))
    ? { by: read('sort'), order: read('order') === 'asc' ? 'asc' : 'desc' }
    : options.sort;

  return {
    params: {
      // People count pages from 1, and the API from 0.
      page: /^[1-9]\d{0,8}$/.test(read('page')) ? Number(read('page')) - 1 : 0,
      size: PAGE_SIZES.find((size) => size === Number(read('size'))) ?? DEFAULT_SIZE,
      sort: sort?.by,
      order: sort?.order,
      filter: read('filter') || undefined,
      filters: Object.fromEntries(chosen),
    },
    change(changes, changeOptions) {
      const entries = Object.entries({ page: undefined, ...changes });
      changeUrl(
        Object.fromEntries(entries.map(([name, value]) => [inUrl(name), value])),
        changeOptions,
      );
    },
  };
}
