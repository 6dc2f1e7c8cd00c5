import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { pages } from '#contract/pages.ts';
import { memberRoutes } from '#contract/routes/workspace/members.ts';
import { api } from '#src/api/client.ts';
import { useSession, useStartSession } from '#src/api/session.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { PublicPage } from '#src/ui/layout/public-page.tsx';
import { SignOnButton } from './sign-on.tsx';

const schema = memberRoutes['POST /api/v1/join'].input.omit({ token: true });

/** Where an invitation or a password link leads. */
export function JoinPage(): ReactNode {
  const token = useLocation().hash.slice(1);
  const [startSession, navigate] = [useStartSession(), useNavigate()];
  const offersSignOn = useSession().data?.singleSignOn;
  const { data: link, error } = useQuery({
    queryKey: ['link', token],
    queryFn: () => api('POST /api/v1/join/check', { token }),
  });

  if (!link) {
    return (
      error && (
        <PublicPage title="This link does not work" description={error.message}>
          <ButtonLink to={pages.signIn()}>Go to sign-in</ButtonLink>
        </PublicPage>
      )
    );
  }
  const isInvitation = link.purpose === 'invitation';
  return (
    <PublicPage
      title={isInvitation ? `Join ${link.organization}` : 'Choose a new password'}
      description={`You will sign in as ${link.email}.`}
    >
      {isInvitation && offersSignOn && (
        <>
          <SignOnButton
            begin={() => api('POST /api/v1/sso/start', { invitation: token })}
            trip={{
              next: pages.home(),
              failure: 'You have not joined',
              back: { to: pages.join(token), label: 'Back to the invitation' },
            }}
          >
            Join with single sign-on
          </SignOnButton>
          <p className="text-center text-muted">or choose a password</p>
        </>
      )}
      <Form
        block
        schema={schema}
        defaults={{ name: '', password: '' }}
        submit={isInvitation ? 'Create account' : 'Set password'}
        onSubmit={async (values) => {
          startSession(await api('POST /api/v1/join', { ...values, token }));
          await navigate(pages.home(), { replace: true });
        }}
      >
        <input hidden readOnly autoComplete="username" value={link.email} />
        {isInvitation && <TextField name="name" label="Your name (optional)" autoComplete="name" />}
        <TextField
          name="password"
          label="Password"
          type="password"
          autoComplete="new-password"
          hint="At least 10 characters."
        />
      </Form>
    </PublicPage>
  );
}
