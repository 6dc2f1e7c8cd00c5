import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { toast } from 'sonner';
import { ApiError } from '#src/api/client.ts';
import { ROLE_KEY } from '#src/api/session.ts';
import { beforeRetry } from '#src/ui/layout/boundary.tsx';

const FRESH_MS = 15_000;

/** Fires `expired` when the server no longer knows the user. */
export const sessionEvents = new EventTarget();

function noticeRefusal(error: Error): void {
  if (!(error instanceof ApiError)) return;
  if (error.code === 'unauthenticated') sessionEvents.dispatchEvent(new Event('expired'));
  if (error.code === 'forbidden') {
    void queryClient.invalidateQueries({ queryKey: ROLE_KEY }, { cancelRefetch: false });
  }
}

/** A proxy answers for a server that is away. */
function isUnreachable(error: Error | null): boolean {
  return error instanceof ApiError && ['unreachable', 'unavailable'].includes(error.code);
}

const cutOff = new WeakSet<object>();

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, so being offline is no reason to hold a request back.
    queries: { networkMode: 'always', staleTime: FRESH_MS, retry: false },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError(error, query) {
      noticeRefusal(error);
      if (isUnreachable(error)) cutOff.add(query);
    },
    onSuccess(_data, query) {
      // The server is back, so one Retry does for all.
      if (!cutOff.delete(query)) return;
      void queryClient.refetchQueries({
        type: 'active',
        fetchStatus: 'idle',
        predicate: ({ state }) => isUnreachable(state.error),
      });
    },
  }),
  mutationCache: new MutationCache({
    onSuccess(_reply, _input, _context, { meta }) {
      if (typeof meta?.done === 'string') toast.success(meta.done);
    },
    onError(error, _input, _context, { meta }) {
      noticeRefusal(error);
      if (!meta?.showsFailure) toast.error(error.message);
    },
  }),
});

// A reply may be why the part threw, whether or not the rest of the page shares that reply.
beforeRetry(() => {
  queryClient.removeQueries({ type: 'inactive' });
  return queryClient.refetchQueries({ type: 'active' });
});

// Not all that loads has a skeleton, so `data-fetching` tells tests and scripts that more is to come.
const fetching = new Set<string>();
queryClient.getQueryCache().subscribe(({ type, query }) => {
  if (type !== 'removed' && query.state.fetchStatus === 'fetching') fetching.add(query.queryHash);
  else fetching.delete(query.queryHash);
  document.documentElement.toggleAttribute('data-fetching', fetching.size > 0);
});
