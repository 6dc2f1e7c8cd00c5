import { type ReactNode, useState } from 'react';
import { Navigate, useLocation } from 'react-router';
import { pages } from '#contract/pages.ts';
import { authRoutes } from '#contract/routes/workspace/auth.ts';
import { api } from '#src/api/client.ts';
import { useSession, useStartSession } from '#src/api/session.ts';
import { CheckboxField, TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { PublicPage } from '#src/ui/layout/public-page.tsx';
import { WhereIsTheLink } from './where-is-the-link.tsx';

const schema = authRoutes['POST /api/v1/setup'].input.omit({ token: true });

export function SetupPage(): ReactNode {
  const { data: session, isPending } = useSession();
  const startSession = useStartSession();
  // In the fragment, the token reaches no proxy and no log.
  const token = useLocation().hash.slice(1);
  const [next, setNext] = useState(pages.home());

  if (isPending) return null;
  if (session && !session.needsSetup) return <Navigate replace to={next} />;
  if (!token) return <WhereIsTheLink />;
  return (
    <PublicPage
      title="Set up Spoor"
      description="Create the first account. It runs this instance and can invite others."
    >
      <Form
        block
        schema={schema}
        defaults={{ name: '', email: '', password: '', organization: '', demo: false }}
        submit="Create account"
        onSubmit={async (values) => {
          setNext(values.demo ? pages.home() : pages.start());
          startSession(await api('POST /api/v1/setup', { ...values, token }));
        }}
      >
        <TextField name="name" label="Your name (optional)" autoComplete="name" />
        <TextField name="email" label="E-mail" type="email" autoComplete="username" />
        <TextField
          name="password"
          label="Password"
          type="password"
          autoComplete="new-password"
          hint="At least 10 characters."
        />
        <TextField name="organization" label="Organization" autoComplete="organization" />
        <CheckboxField
          name="demo"
          label="Load demo data"
          hint="An invented company and a phishing campaign to explore. You can remove it in one step."
        />
      </Form>
    </PublicPage>
  );
}
