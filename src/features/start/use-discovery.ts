import type { UseQueryResult } from '@tanstack/react-query';
import type { Output } from '#contract/routes.ts';
import { useRead, useRefreshAfter } from '#src/api/hooks.ts';

export type Discovery = Output<'GET /api/v1/discovery'>;

const POLL_MS = { working: 1000, resting: 10_000 };

/** What a panel needs to know of the work behind it. */
export interface Filling {
  poll: number;
  /** Whether more may yet come from this provider, or from any if none is named. */
  awaits(provider?: string): boolean;
}

/** A queue that its rate limit holds is not at work. */
export function isWorking({ providers, pending }: Discovery): boolean {
  return pending || providers.some(({ waiting, nextCallAt }) => waiting > 0 && !nextCallAt);
}

const pollOf = (discovery: Discovery): number =>
  POLL_MS[isWorking(discovery) ? 'working' : 'resting'];

export function useDiscovery(): [UseQueryResult<Discovery>, Filling] {
  const query = useRead('GET /api/v1/discovery', {}, { poll: pollOf });
  const { data } = query;
  useRefreshAfter(data !== undefined && isWorking(data));

  function awaits(provider?: string): boolean {
    if (!data) return query.isPending;
    const asked = data.providers.filter(({ name }) => !provider || name === provider);
    const mayBeOnItsWay = data.pending && !(provider && asked.some(({ failed }) => failed > 0));
    return mayBeOnItsWay || asked.some(({ waiting }) => waiting > 0);
  }
  return [query, { poll: data ? pollOf(data) : POLL_MS.resting, awaits }];
}
