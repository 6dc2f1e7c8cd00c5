import type { ReactNode } from 'react';
import { z } from 'zod';
import { accountRoutes } from '#contract/routes/workspace/account.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useUser } from '#src/api/session.ts';
import { TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { capitalize } from '#src/ui/text/format.ts';

const passwords = accountRoutes['POST /api/v1/account/password'].input
  .extend({ again: z.string() })
  .refine(({ password, again }) => password === again, {
    path: ['again'],
    error: 'The two passwords differ',
  });

export function ProfileSection(): ReactNode {
  const { email, name, role, operator, organization } = useUser();
  const rename = useEdit('POST /api/v1/account/profile', 'Name saved');
  const changePassword = useEdit('POST /api/v1/account/password', 'Password changed');
  return (
    <>
      <Facts layout="row">
        <Fact label="E-mail">{email}</Fact>
        <Fact label="Organization">{organization}</Fact>
        <Fact label="Role">{capitalize(role) + (operator ? ' and operator' : '')}</Fact>
      </Facts>
      <div className="max-w-sm">
        <Form
          schema={accountRoutes['POST /api/v1/account/profile'].input}
          defaults={{ name }}
          submit="Save name"
          onSubmit={rename.submit}
        >
          <TextField name="name" label="Name" autoComplete="name" />
        </Form>
      </div>
      <Section
        title="Password"
        description="Changing it signs you out of every other browser, and unlinks single sign-on. API keys keep working."
      >
        <div className="max-w-sm">
          <Form
            resets
            schema={passwords}
            defaults={{ current: '', password: '', again: '' }}
            submit="Change password"
            onSubmit={({ current, password }) => changePassword.submit({ current, password })}
          >
            <TextField
              name="current"
              label="Current password"
              type="password"
              autoComplete="current-password"
            />
            <TextField
              name="password"
              label="New password"
              type="password"
              autoComplete="new-password"
              hint="At least 10 characters."
            />
            <TextField
              name="again"
              label="New password again"
              type="password"
              autoComplete="new-password"
            />
          </Form>
        </div>
      </Section>
    </>
  );
}
