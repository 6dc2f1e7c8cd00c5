import type { WhoisRecord } from '#contract/routes/whois.ts';
import { useRead } from '#src/api/hooks.ts';
import type { Subject } from '#src/entity/target.ts';
import { useTimeRange } from '#src/entity/time-range.ts';
import type { Loadable } from '#src/ui/states.tsx';

/** Newest first, and over all time: a registration holds until a later one replaces it. */
export function useVersions(query: string): Loadable<WhoisRecord[]> {
  const { data, error, refetch } = useRead('GET /pt/v2/whois', { query, history: true });
  return { data: data && ('results' in data ? data.results : [data]), error, refetch };
}

export function useVersionCount({ text }: Subject): number | undefined {
  return useVersions(text).data?.length;
}

export function useMatchCount({ type, text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  const input = { query, field: type === 'email' ? type : 'keyword', size: 1, ...range } as const;
  return useRead('GET /pt/v2/whois/search', input, { keepPrevious: true }).data?.totalRecords;
}
