import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import type { Output } from '#contract/routes.ts';
import { deliveryRoutes } from '#contract/routes/casework/deliveries.ts';
import {
  MAIL_AUTHENTICATIONS,
  MAIL_SECURITIES,
  type MailAuthentication,
  type MailSecurity,
} from '#contract/terms/alerts.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useUser } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { SelectField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { reportTest } from './report-test.ts';

type MailServer = Output<'GET /api/v1/mail-server'>['server'];

const SECURITY_LABELS: Record<MailSecurity, string> = {
  starttls: 'STARTTLS',
  tls: 'TLS',
  none: 'None',
};
const securities = MAIL_SECURITIES.map((value) => ({ value, label: SECURITY_LABELS[value] }));
const AUTHENTICATION_LABELS: Record<MailAuthentication, string> = {
  password: 'Password, or none',
  oauth2: 'OAuth2 client credentials',
};
const authentications = MAIL_AUTHENTICATIONS.map((value) => ({
  value,
  label: AUTHENTICATION_LABELS[value],
}));
const KEPT = 'Leave it empty to keep the saved one.';
const BLANK = {
  host: '',
  port: 587,
  security: 'starttls',
  authentication: 'password',
  username: '',
  password: '',
  tokenUrl: '',
  clientId: '',
  clientSecret: '',
  scope: '',
  sender: '',
} as const;

function PasswordFields({ server }: { server: MailServer }): ReactNode {
  return (
    <>
      <TextField
        name="username"
        label="User name"
        autoComplete="off"
        hint="Empty if it needs none."
      />
      <TextField
        name="password"
        label="Password"
        type="password"
        autoComplete="new-password"
        hint={server?.hasPassword && KEPT}
      />
    </>
  );
}

function OAuthFields({ server }: { server: MailServer }): ReactNode {
  return (
    <>
      <TextField
        name="tokenUrl"
        label="Token address"
        hint="Microsoft 365: https://login.microsoftonline.com/TENANT-ID/oauth2/v2.0/token"
      />
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField name="clientId" label="Client id" autoComplete="off" />
        <TextField
          name="clientSecret"
          label="Client secret"
          type="password"
          autoComplete="new-password"
          hint={server?.hasClientSecret && KEPT}
        />
        <TextField
          name="username"
          label="Mailbox"
          autoComplete="off"
          hint="Empty for the sender’s."
        />
        <TextField name="scope" label="Scope" hint="Empty for Microsoft 365." />
      </div>
    </>
  );
}

function CredentialFields({ server }: { server: MailServer }): ReactNode {
  const usesOAuth = useWatch({ name: 'authentication' }) === 'oauth2';
  return usesOAuth ? <OAuthFields server={server} /> : <PasswordFields server={server} />;
}

function MailDialog({ server, onClose }: { server: MailServer; onClose: () => void }): ReactNode {
  const save = useEdit('PUT /api/v1/mail-server', 'Mail server saved');
  return (
    <FormDialog
      title="Mail server"
      description="A private address needs the server’s --allow-outbound."
      schema={deliveryRoutes['PUT /api/v1/mail-server'].input}
      defaults={{ ...BLANK, ...server }}
      submit="Save"
      onSubmit={save.submit}
      onClose={onClose}
    >
      <TextField name="host" label="Host" placeholder="smtp.example.com" />
      <div className="grid grid-cols-2 gap-3">
        <TextField name="port" label="Port" type="number" />
        <SelectField name="security" label="Encryption" options={securities} />
      </div>
      <TextField name="sender" label="Sender" placeholder="spoor@example.com" />
      <SelectField name="authentication" label="Sign-in" options={authentications} />
      <CredentialFields server={server} />
    </FormDialog>
  );
}

function MailActions({ server }: { server: MailServer }): ReactNode {
  const [show, confirm, { email }] = [useDialog(), useConfirm(), useUser()];
  const test = useEdit('POST /api/v1/mail-server/test');
  const remove = useEdit('DELETE /api/v1/mail-server', 'Mail server removed');
  const edit = (): void => show((close) => <MailDialog server={server} onClose={close} />);
  if (!server) return <Button onClick={edit}>Set a mail server</Button>;

  const askToRemove = (): void =>
    confirm({
      title: 'Remove the mail server?',
      body: 'Nobody gets alerts by e-mail any more.',
      action: 'Remove',
      run: () => remove.submit({}),
    });
  return (
    <>
      <Button
        icon={Send}
        busy={test.pending !== undefined}
        onClick={() => reportTest(test.submit({}), `Sent a test to ${email}`)}
      >
        Send me a test
      </Button>
      <Button onClick={edit}>Edit</Button>
      <Button onClick={askToRemove}>Remove</Button>
    </>
  );
}

export function MailSection(): ReactNode {
  const query = useRead('GET /api/v1/mail-server', {});
  return (
    <Section
      title="E-mail"
      description="Sent through your SMTP server. Each person chooses what they get, and when."
      actions={query.data && <MailActions server={query.data.server} />}
    >
      <Loaded query={query}>
        {({ server }) =>
          server && (
            <Facts layout="row">
              <Fact label="Server" mono>{`${server.host}:${server.port}`}</Fact>
              <Fact label="Encryption">{SECURITY_LABELS[server.security]}</Fact>
              {server.hasClientSecret && <Fact label="Sign-in">OAuth2</Fact>}
              <Fact label="User name">{server.username}</Fact>
              <Fact label="Sender">{server.sender}</Fact>
            </Facts>
          )
        }
      </Loaded>
    </Section>
  );
}
