import { useQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Navigate, useLocation } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import { api } from '#src/api/client.ts';
import { useStartSession } from '#src/api/session.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { PublicPage } from '#src/ui/layout/public-page.tsx';
import { errorMessage } from '#src/ui/text/format.ts';

// Kept for this tab alone, so that nobody else's answer from the provider can sign it in.
const STORAGE_KEY = 'spoor.sign-on';

/** Where a visit to the provider ends, and what is shown if it fails. */
interface Trip {
  next: string;
  failure: string;
  back: { to: string; label: string };
}

function signInTrip(next: string): Trip {
  const back = { to: pages.signIn(next), label: 'Back to sign-in' };
  return { next, failure: 'You are not signed in', back };
}

function storedTrip(): Trip & { ticket: string } {
  const stored = sessionStorage.getItem(STORAGE_KEY);
  return stored ? JSON.parse(stored) : { ...signInTrip(''), ticket: '' };
}

type Departure = Output<'POST /api/v1/sso/start'>;

export function leaveForProvider({ url, ticket }: Departure, trip: Trip): void {
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...trip, ticket }));
  location.assign(url);
}

interface SignOnButtonProps {
  begin: () => Promise<Departure>;
  trip: Trip;
  children: ReactNode;
}

export function SignOnButton({ begin, trip, children }: SignOnButtonProps): ReactNode {
  const [problem, setProblem] = useState('');

  async function leave(): Promise<void> {
    try {
      leaveForProvider(await begin(), trip);
    } catch (error) {
      setProblem(errorMessage(error));
    }
  }

  return (
    <>
      <Button icon={KeyRound} onClick={() => void leave()}>
        {children}
      </Button>
      {problem && <Notice tone="danger">{problem}</Notice>}
    </>
  );
}

export function SignInWithProvider({ next }: { next: string }): ReactNode {
  return (
    <SignOnButton begin={() => api('POST /api/v1/sso/start', {})} trip={signInTrip(next)}>
      Use single sign-on
    </SignOnButton>
  );
}

/** Where the provider sends the browser back to. */
export function SignOnReturnPage(): ReactNode {
  const query = useLocation().search;
  const startSession = useStartSession();
  const { ticket, next, failure, back } = storedTrip();
  const { isSuccess, error } = useQuery({
    queryKey: ['sign-on', query],
    async queryFn() {
      startSession(await api('POST /api/v1/sso/finish', { ticket, query }));
      return true;
    },
    // The provider's code works once.
    staleTime: 'static',
    retry: false,
  });

  if (isSuccess) return <Navigate replace to={pages.signIn(next)} />;
  return (
    <PublicPage title={error ? failure : 'Signing you in…'} description={error?.message}>
      {error && <ButtonLink to={back.to}>{back.label}</ButtonLink>}
    </PublicPage>
  );
}
