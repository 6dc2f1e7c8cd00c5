import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { toast } from 'sonner';
import { ApiError } from '#src/api/client.ts';

const FRESH_MS = 15_000;

/** Fires `expired` when the server no longer knows the user. */
export const sessionEvents = new EventTarget();

function noticeExpiry(error: Error): void {
  if (error instanceof ApiError && error.code === 'unauthenticated') {
    sessionEvents.dispatchEvent(new Event('expired'));
  }
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, so being offline is no reason to hold a request back.
    queries: { networkMode: 'always', staleTime: FRESH_MS, retry: false },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({ onError: noticeExpiry }),
  mutationCache: new MutationCache({
    onSuccess(_reply, _input, _context, { meta }) {
      if (typeof meta?.done === 'string') toast.success(meta.done);
    },
    onError(error, _input, _context, { meta }) {
      noticeExpiry(error);
      if (!meta?.showsFailure) toast.error(error.message);
    },
  }),
});

// Not all that loads has a skeleton, so `data-fetching` tells tests and scripts that more is to come.
const fetching = new Set<string>();
queryClient.getQueryCache().subscribe(({ type, query }) => {
  if (type !== 'removed' && query.state.fetchStatus === 'fetching') fetching.add(query.queryHash);
  else fetching.delete(query.queryHash);
  document.documentElement.toggleAttribute('data-fetching', fetching.size > 0);
});
