import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { signInRoutes } from '#contract/routes/workspace/sign-in.ts';
import { api } from '#src/api/client.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useSession } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { leaveForProvider } from './sign-on.tsx';

const HERE = pages.settings('sso');
const NO_PASSWORD = 'You have no password. Ask an admin for a password link first';
const LINKING = {
  next: HERE,
  failure: 'Your account was not linked',
  back: { to: HERE, label: 'Back to settings' },
};

function LinkDialog({ onClose }: { onClose: () => void }): ReactNode {
  const usesCodes = useRead('GET /api/v1/account/codes', {}).data?.enabled;
  return (
    <FormDialog
      title="Link your account"
      description="Confirm that it is you. You then sign in at the provider."
      schema={signInRoutes['POST /api/v1/account/sso'].input}
      defaults={{ current: '', code: '' }}
      submit="Continue"
      onSubmit={async (proof) =>
        leaveForProvider(await api('POST /api/v1/account/sso', proof), LINKING)
      }
      onClose={onClose}
    >
      <TextField
        name="current"
        label="Your password in Spoor"
        type="password"
        autoComplete="current-password"
      />
      {usesCodes && <TextField name="code" label="One-time code" autoComplete="one-time-code" />}
    </FormDialog>
  );
}

function UnlinkButton({ hasPassword }: { hasPassword: boolean }): ReactNode {
  const confirm = useConfirm();
  const unlink = useEdit('DELETE /api/v1/account/sso', 'Account unlinked');
  const ask = (): void =>
    confirm({
      title: 'Unlink your account?',
      body: 'You then sign in with your password. Your other browsers are signed out.',
      action: 'Unlink',
      run: () => unlink.submit({}),
    });
  return (
    <Button disabledReason={!hasPassword && NO_PASSWORD} onClick={ask}>
      Unlink
    </Button>
  );
}

export function SignOnSection(): ReactNode {
  const [isSetUp, show] = [useSession().data?.singleSignOn, useDialog()];
  return (
    <Loaded query={useRead('GET /api/v1/account/sso', {})}>
      {({ links, hasPassword }) => (
        <div className="flex flex-col items-start gap-4">
          <p className="max-w-prose text-muted">
            {isSetUp
              ? 'A linked account signs in through your organization’s provider, with no password here. The two e-mail addresses need not match. A new password ends the link.'
              : 'No provider is set up. The operator can start Spoor with --oidc-issuer and --oidc-client-id.'}
          </p>
          {isSetUp && links.length === 0 && (
            <Facts layout="row">
              <Fact label="Your account">Not linked</Fact>
            </Facts>
          )}
          {links.map(({ issuer, subject, label, linkedAt }) => (
            <Facts key={issuer} layout="row">
              <Fact label="Linked to">{label || subject}</Fact>
              <Fact label="Provider" mono>
                {issuer}
              </Fact>
              {linkedAt && (
                <Fact label="Since">
                  <Time value={linkedAt} />
                </Fact>
              )}
            </Facts>
          ))}
          <div className="flex flex-wrap gap-2">
            {links.length > 0 && <UnlinkButton hasPassword={hasPassword} />}
            {isSetUp && (
              <Button
                icon={KeyRound}
                disabledReason={!hasPassword && NO_PASSWORD}
                onClick={() => show((close) => <LinkDialog onClose={close} />)}
              >
                {links.length > 0 ? 'Link another instead' : 'Link your account'}
              </Button>
            )}
          </div>
        </div>
      )}
    </Loaded>
  );
}
