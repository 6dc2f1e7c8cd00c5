import { useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { type Access, ROLES } from '#contract/route.ts';
import type { Session, SignedInUser } from '#contract/routes/workspace/auth.ts';
import { api } from './client.ts';

const SESSION_KEY = ['session'];
export const ROLE_KEY = ['role'];

export function useSession(): UseQueryResult<Session> {
  return useQuery({
    queryKey: SESSION_KEY,
    queryFn: () => api('GET /api/v1/session', {}),
    // An expiry is noticed by the next refused request, which keeps the page and what is typed.
    staleTime: Infinity,
  });
}

const ROLE_CHECK_MS = 20_000;

/**
 * Keeps the user's role current while the tab stays open: on each page, on focus and at intervals.
 * An ended session is left for the next refused request to notice.
 */
export function useRoleCheck(page: string): void {
  const client = useQueryClient();
  useQuery({
    queryKey: [...ROLE_KEY, page],
    async queryFn() {
      const session = await api('GET /api/v1/session', {});
      const shown = client.getQueryData<Session>(SESSION_KEY)?.user;
      if (session.user && session.user.email === shown?.email) {
        client.setQueryData(SESSION_KEY, session);
      }
      return null;
    },
    staleTime: 0,
    refetchInterval: ROLE_CHECK_MS,
  });
}

/** Call with the reply of a route that signs in. Whatever an earlier user loaded is forgotten. */
export function useStartSession(): (session: Session) => void {
  const client = useQueryClient();
  return (session) => {
    client.removeQueries({ type: 'inactive' });
    client.setQueryData(SESSION_KEY, session);
    void client.invalidateQueries();
  };
}

/** The signed-in user. Only for pages inside the shell. */
export function useUser(): SignedInUser {
  const user = useSession().data?.user;
  if (!user) throw new Error('Nobody is signed in');
  return user;
}

export function mayAccess(
  user: SignedInUser | null | undefined,
  access: Access = 'viewer',
): boolean {
  if (access === 'public') return true;
  if (!user) return false;
  if (access === 'operator') return user.operator;
  return ROLES.indexOf(user.role) >= ROLES.indexOf(access === 'importer' ? 'analyst' : access);
}

export function useCan(access: Access): boolean {
  return mayAccess(useSession().data?.user, access);
}

/** For a button's `disabledReason`: why the user may not, or false if they may. */
export function useDenied(access: Access): string | false {
  if (useCan(access)) return false;
  return access === 'operator' ? 'Only the operator can do this' : `This needs the ${access} role`;
}
