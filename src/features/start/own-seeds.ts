import { useRead } from '#src/api/hooks.ts';
import type { Loadable } from '#src/ui/layout/states.tsx';

const MOST_READ = 200;

/** The domains and hosts that the organization has named as its own. */
export function useOwnNames(): Loadable<string[]> {
  const { data, error, refetch } = useRead('GET /api/v1/inventory/seeds', { size: MOST_READ });
  const seeds = data?.results.filter(({ type }) => type === 'DOMAIN' || type === 'HOST');
  return { data: seeds?.map(({ name }) => name), error, refetch };
}
