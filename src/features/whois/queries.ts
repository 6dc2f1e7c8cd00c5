import type { NotRegistered, WhoisRecord } from '#contract/routes/lookup/whois.ts';
import { useRead } from '#src/api/hooks.ts';
import { countFrom } from '#src/entity/lookup/tab-count.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import type { Subject } from '#src/entity/value/target.ts';
import type { Loadable } from '#src/ui/layout/states.tsx';
import { versionsDuring } from './versions.ts';

/** Newest first, and over all time. */
export function useVersions(query: string): Loadable<WhoisRecord[]> {
  const { data, error, refetch } = useRead('GET /pt/v2/whois', { query, history: true });
  return { data: data && ('results' in data ? data.results : [data]), error, refetch };
}

/** Set while the registry's latest word is that the domain is not registered. */
export function useNotRegistered(query: string): NotRegistered | undefined {
  return useRead('GET /pt/v2/whois', { query, history: true }).data?.notRegistered;
}

export function useVersionCount({ text }: Subject): number | undefined {
  const [range] = useTimeRange();
  const { data, error } = useVersions(text);
  const count = data && versionsDuring(data, range).length;
  // "Not registered" is an answer, so that tab is not empty.
  const isAnswered = useNotRegistered(text) !== undefined;
  return count === 0 && (error || isAnswered) ? undefined : count;
}

export function useMatchCount({ type, text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  const input = { query, field: type === 'email' ? type : 'keyword', size: 1, ...range } as const;
  return countFrom(
    useRead('GET /pt/v2/whois/search', input, { keepPrevious: true }),
    ({ totalRecords }) => totalRecords,
  );
}
