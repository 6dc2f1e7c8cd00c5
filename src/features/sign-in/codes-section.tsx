import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { encode } from 'uqr';
import type { Output } from '#contract/routes.ts';
import { signInRoutes } from '#contract/routes/workspace/sign-in.ts';
import { api } from '#src/api/client.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Code } from '#src/ui/controls/copy.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { Form, FormDialog } from '#src/ui/form/form.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { Dialog, DialogButtons } from '#src/ui/overlays/dialog.tsx';
import { errorMessage } from '#src/ui/text/format.ts';

const schema = signInRoutes['POST /api/v1/account/codes'].input;

/** Black on white in either theme, since cameras need that. */
function QrCode({ text }: { text: string }): ReactNode {
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')),
  );
  return (
    <svg
      viewBox={`0 0 ${size} ${size}`}
      className="size-44 self-center rounded"
      shapeRendering="crispEdges"
    >
      <title>QR code for an authenticator app</title>
      <rect width={size} height={size} fill="white" />
      <path d={squares.join('')} fill="black" />
    </svg>
  );
}

interface Closing {
  onClose: () => void;
}

function TurnOnDialog({
  setupKey,
  uri,
  onClose,
}: Output<'PUT /api/v1/account/codes'> & Closing): ReactNode {
  const [turnOn, show] = [useEdit('POST /api/v1/account/codes'), useDialog()];

  async function confirm(input: { code: string }): Promise<void> {
    const { recoveryCodes } = await turnOn.submit(input);
    onClose();
    show((close) => <RecoveryCodesDialog codes={recoveryCodes} onClose={close} />);
  }

  return (
    <Dialog
      title="Turn on one-time codes"
      description="Scan this with an authenticator app, or type the key into it."
      onClose={onClose}
    >
      <Form
        schema={schema}
        defaults={{ code: '' }}
        submit="Turn on"
        onSubmit={confirm}
        onCancel={onClose}
      >
        <QrCode text={uri} />
        <Code label="key">{setupKey}</Code>
        <TextField name="code" label="Code from the app" autoComplete="one-time-code" />
      </Form>
    </Dialog>
  );
}

function RecoveryCodesDialog({ codes, onClose }: { codes: string[] } & Closing): ReactNode {
  return (
    <Dialog
      title="Save your recovery codes"
      description="Each signs you in once without the app. They are shown only now."
      onClose={onClose}
    >
      <Code label="recovery codes">{codes.join('\n')}</Code>
      <DialogButtons>
        <Button variant="primary" onClick={onClose}>
          I have saved them
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

function TurnOffDialog({ onClose }: Closing): ReactNode {
  const turnOff = useEdit('DELETE /api/v1/account/codes', 'One-time codes are off');
  return (
    <FormDialog
      title="Turn off one-time codes"
      schema={schema}
      defaults={{ code: '' }}
      submit="Turn off"
      onSubmit={turnOff.submit}
      onClose={onClose}
    >
      <TextField
        name="code"
        label="Code from the app, or a recovery code"
        autoComplete="one-time-code"
      />
    </FormDialog>
  );
}

export function CodesSection(): ReactNode {
  const [codes, show] = [useRead('GET /api/v1/account/codes', {}), useDialog()];

  async function turnOn(): Promise<void> {
    const secret = await api('PUT /api/v1/account/codes', {});
    show((close) => <TurnOnDialog {...secret} onClose={close} />);
  }

  return (
    <Loaded query={codes}>
      {({ enabled, recoveryCodesLeft }) => (
        <div className="flex flex-col items-start gap-4">
          <p className="max-w-prose text-muted">
            With one-time codes on, signing in with your password also needs a code from an
            authenticator app. API keys and single sign-on do not ask for one.
          </p>
          <Facts layout="row">
            <Fact label="One-time codes">{enabled ? 'On' : 'Off'}</Fact>
            {enabled && <Fact label="Recovery codes left">{recoveryCodesLeft}</Fact>}
          </Facts>
          {enabled ? (
            <Button onClick={() => show((close) => <TurnOffDialog onClose={close} />)}>
              Turn off
            </Button>
          ) : (
            <Button
              variant="primary"
              onClick={() => void turnOn().catch((error) => toast.error(errorMessage(error)))}
            >
              Set up an app
            </Button>
          )}
        </div>
      )}
    </Loaded>
  );
}
