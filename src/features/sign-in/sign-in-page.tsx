import { type ReactNode, useState } from 'react';
import { Navigate, useSearchParams } from 'react-router';
import { z } from 'zod';
import { isOwnPath } from '#contract/own-path.ts';
import { pages } from '#contract/pages.ts';
import { api, ApiError } from '#src/api/client.ts';
import { useSession, useStartSession, useUser } from '#src/api/session.ts';
import { TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { PublicPage } from '#src/ui/layout/public-page.tsx';
import { Dialog } from '#src/ui/overlays/dialog.tsx';
import { SignInWithProvider } from './sign-on.tsx';
import { WhereIsTheLink } from './where-is-the-link.tsx';

const credentials = z.object({
  email: z.string().trim().min(1, 'Enter your e-mail address'),
  password: z.string().min(1, 'Enter your password'),
  code: z.string().optional(),
});
type Credentials = z.input<typeof credentials>;

interface SignInFormProps {
  defaults: Credentials;
  onSignedIn?: () => void;
}

function SignInForm({ defaults, onSignedIn }: SignInFormProps): ReactNode {
  const startSession = useStartSession();
  const [needsCode, setNeedsCode] = useState(false);

  async function signIn({ email, password, code }: Credentials): Promise<void> {
    try {
      startSession(await api('POST /api/v1/session', { email: email.trim(), password, code }));
    } catch (error) {
      const asksForCode = error instanceof ApiError && error.fields?.code !== undefined;
      if (needsCode || !asksForCode) throw error;
      return setNeedsCode(true);
    }
    onSignedIn?.();
  }

  return (
    <Form schema={credentials} defaults={defaults} submit="Sign in" onSubmit={signIn} block>
      <TextField name="email" label="E-mail" type="email" autoComplete="username" />
      <TextField name="password" label="Password" type="password" autoComplete="current-password" />
      {needsCode && (
        <TextField
          name="code"
          label="One-time code"
          autoComplete="one-time-code"
          hint="From your authenticator app, or a recovery code."
        />
      )}
    </Form>
  );
}

export function SignInPage(): ReactNode {
  const { data: session, isPending } = useSession();
  const next = useSearchParams()[0].get('next') ?? '';

  if (isPending) return null;
  if (session?.user) return <Navigate replace to={isOwnPath(next) ? next : pages.home()} />;
  if (session?.needsSetup) return <WhereIsTheLink />;
  return (
    <PublicPage title="Sign in">
      {session?.demoSignIn && (
        <Notice>
          This is a throwaway demo with invented data. Its account is filled in for you.
        </Notice>
      )}
      <SignInForm defaults={session?.demoSignIn ?? { email: '', password: '' }} />
      {session?.singleSignOn && <SignInWithProvider next={next} />}
    </PublicPage>
  );
}

export function ExpiredDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { email } = useUser();
  const offersSignOn = useSession().data?.singleSignOn;
  return (
    <Dialog
      title="Your sign-in has expired"
      description="Sign in again to carry on where you were."
      onClose={onClose}
    >
      <SignInForm defaults={{ email, password: '' }} onSignedIn={onClose} />
      {offersSignOn && <SignInWithProvider next={location.pathname + location.search} />}
    </Dialog>
  );
}
