import { useQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Navigate, useLocation } from 'react-router';
import { pages } from '#contract/pages.ts';
import { api } from '#src/api/client.ts';
import { useStartSession } from '#src/api/session.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { PublicPage } from '#src/ui/layout/public-page.tsx';
import { errorMessage } from '#src/ui/text/format.ts';

// Kept for this tab alone, so that nobody else's answer from the provider can sign it in.
const TICKET = 'spoor.sign-on.ticket';
const NEXT = 'spoor.sign-on.next';

export function SignOnButton({ next }: { next: string }): ReactNode {
  const [problem, setProblem] = useState('');

  async function leave(): Promise<void> {
    try {
      const { url, ticket } = await api('POST /api/v1/sso/start', {});
      sessionStorage.setItem(TICKET, ticket);
      sessionStorage.setItem(NEXT, next);
      location.assign(url);
    } catch (error) {
      setProblem(errorMessage(error));
    }
  }

  return (
    <>
      <Button icon={KeyRound} onClick={() => void leave()}>
        Use single sign-on
      </Button>
      {problem && <Notice tone="danger">{problem}</Notice>}
    </>
  );
}

/** Where the provider sends the browser back to. */
export function SignOnReturnPage(): ReactNode {
  const query = useLocation().search;
  const startSession = useStartSession();
  const { isSuccess, error } = useQuery({
    queryKey: ['sign-on', query],
    async queryFn() {
      const ticket = sessionStorage.getItem(TICKET) ?? '';
      startSession(await api('POST /api/v1/sso/finish', { ticket, query }));
      return true;
    },
    // The provider's code works once.
    staleTime: 'static',
    retry: false,
  });

  if (isSuccess) return <Navigate replace to={pages.signIn(sessionStorage.getItem(NEXT) ?? '')} />;
  return (
    <PublicPage
      title={error ? 'You are not signed in' : 'Signing you in…'}
      description={error?.message}
    >
      {error && <ButtonLink to={pages.signIn()}>Back to sign-in</ButtonLink>}
    </PublicPage>
  );
}
