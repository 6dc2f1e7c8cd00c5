import { useQuery } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { Output } from '#contract/routes.ts';
import type { ProviderAnswer } from '#contract/routes/data/live.ts';
import { isUnderWay } from '#contract/terms/live.ts';
import { api } from '#src/api/client.ts';
import { useRead, useRefresh } from '#src/api/hooks.ts';

export type Answers = Output<'GET /api/v1/answers'>;

const POLL_MS = { underWay: 400, waiting: 2000 };

function nextPoll({ results }: Answers): number | false {
  const isBusy = ({ state, expectedAt }: ProviderAnswer): boolean =>
    isUnderWay(state) && !expectedAt;
  if (results.some(isBusy)) return POLL_MS.underWay;
  return results.some(({ expectedAt }) => expectedAt) && POLL_MS.waiting;
}

/** Changes whenever a provider's call has ended. */
function endingsOf({ results }: Answers): string {
  const ended = results.filter(({ state }) => !isUnderWay(state));
  return ended.map(({ provider, answeredAt }) => provider + answeredAt).join();
}

/** Asks the providers once, if `asks`, follows their states, and refreshes the page as each ends. */
export function useAnswers(query: string, asks: boolean): { data?: Answers; error: Error | null } {
  const asking = useQuery({
    queryKey: ['ask providers', query],
    queryFn: () => api('POST /api/v1/answers', { query }),
    enabled: asks,
    staleTime: 'static',
    gcTime: 0,
  });
  const enabled = !asks || !asking.isPending;
  const following = useRead('GET /api/v1/answers', { query }, { enabled, poll: nextPoll });
  const data = following.data ?? asking.data;

  const refresh = useRefresh();
  const endings = data && endingsOf(data);
  const shown = useRef(endings);
  useEffect(() => {
    const hasChanged = shown.current !== undefined && shown.current !== endings;
    shown.current = endings;
    if (hasChanged) void refresh();
  }, [refresh, endings]);

  return { data, error: following.error ?? asking.error };
}
