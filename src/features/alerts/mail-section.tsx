import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Output } from '#contract/routes.ts';
import { deliveryRoutes } from '#contract/routes/casework/deliveries.ts';
import { MAIL_SECURITIES, type MailSecurity } from '#contract/terms/alerts.ts';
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
const BLANK = {
  host: '',
  port: 587,
  security: 'starttls',
  username: '',
  password: '',
  sender: '',
} as const;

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
        hint={server?.hasPassword && 'Leave it empty to keep the saved one.'}
      />
      <TextField name="sender" label="Sender" placeholder="spoor@example.com" />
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
              <Fact label="User name">{server.username}</Fact>
              <Fact label="Sender">{server.sender}</Fact>
            </Facts>
          )
        }
      </Loaded>
    </Section>
  );
}
