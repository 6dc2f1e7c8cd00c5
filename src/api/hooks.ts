import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useCallback, useEffect, useRef } from 'react';
import type { Input, Output, RouteName } from '#contract/routes.ts';
import { api } from './client.ts';
import { apiInBulk } from './in-bulk.ts';

/** Milliseconds between refreshes, or a function of the latest reply; false stops them. */
export type Poll<Data> = number | false | ((data: Data) => number | false);

export function pollInterval<Data>(
  poll: Poll<Data> | undefined,
  data: Data | undefined,
): number | false {
  if (typeof poll !== 'function') return poll ?? false;
  return data !== undefined && poll(data);
}

interface ReadOptions<Data> {
  enabled?: boolean;
  poll?: Poll<Data>;
  /** Keeps the last reply on screen while one for a new input loads. */
  keepPrevious?: boolean;
}

/** Reads a route. Components that ask with equal input share one request. */
export function useRead<Name extends RouteName>(
  route: Name,
  input: Input<Name>,
  { enabled, poll, keepPrevious }: ReadOptions<Output<Name>> = {},
): UseQueryResult<Output<Name>> {
  return useQuery({
    queryKey: [route, input],
    queryFn: ({ signal }) => api(route, input, signal),
    enabled,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    refetchInterval: (query) => pollInterval(poll, query.state.data),
  });
}

/** For an editor, which takes its starting values once: a cached reply counts as still loading. */
export function useFreshRead<Name extends RouteName>(
  route: Name,
  input: Input<Name>,
): Pick<UseQueryResult<Output<Name>>, 'data' | 'error' | 'refetch'> {
  const query = useQuery({
    queryKey: [route, input],
    queryFn: ({ signal }) => api(route, input, signal),
    refetchOnMount: 'always',
  });
  const data = query.isFetchedAfterMount ? query.data : undefined;
  return { data, error: query.error, refetch: query.refetch };
}

/** Reads again all that is on screen, and forgets the rest. */
export function useRefresh(): () => Promise<void> {
  const client = useQueryClient();
  return useCallback(async () => {
    // A first load that is under way may have read too early, and would not be repeated.
    await client.cancelQueries({
      predicate: (query) => query.state.data === undefined && !query.isStatic(),
    });
    await client.invalidateQueries();
  }, [client]);
}

/** Refreshes the screen when background work that was seen under way has ended. */
export function useRefreshAfter(working: boolean): void {
  const refresh = useRefresh();
  const wasWorking = useRef(working);
  useEffect(() => {
    if (wasWorking.current && !working) void refresh();
    wasWorking.current = working;
  }, [refresh, working]);
}

export interface Edit<Name extends RouteName> {
  /** For buttons and switches. A failure is shown in a toast. */
  run: (input: Input<Name>) => void;
  /** For forms, confirmations and the tag editor, which show a failure themselves. It throws. */
  submit: (input: Input<Name>) => Promise<Output<Name>>;
  /** The input of an edit until the screen has caught up with it, so that it can be drawn at once. */
  pending: Input<Name> | undefined;
}

/** Calls a route that changes something, then refreshes the screen. `done` is shown in a toast. */
export function useEdit<Name extends RouteName>(route: Name, done?: string): Edit<Name> {
  const refresh = useRefresh();
  const tracking = {
    mutationFn: (edit: { input: Input<Name>; reply: Promise<Output<Name>> }) => edit.reply,
    onSuccess: refresh,
  };
  const running = useMutation({ ...tracking, meta: { done } });
  const submitting = useMutation({ ...tracking, meta: { done, showsFailure: true } });
  return {
    run: (input) => running.mutate({ input, reply: apiInBulk(route, input) }),
    submit(input) {
      // The caller does not wait for the refresh: it may be leaving a page whose object is gone.
      const reply = apiInBulk(route, input);
      submitting.mutate({ input, reply });
      return reply;
    },
    pending: [running, submitting].find((mutation) => mutation.isPending)?.variables?.input,
  };
}
