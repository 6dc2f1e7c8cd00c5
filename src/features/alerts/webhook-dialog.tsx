import type { ReactNode } from 'react';
import { z } from 'zod';
import { deliveryRoutes, type WebhookRecord } from '#contract/routes/casework/deliveries.ts';
import { ALERT_KINDS, type WebhookFormat, WEBHOOK_FORMATS } from '#contract/terms/alerts.ts';
import { useEdit } from '#src/api/hooks.ts';
import { Code } from '#src/ui/controls/copy.tsx';
import { SelectField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { useShowSecret } from '#src/ui/overlays/show-secret.tsx';
import { ChoiceFields } from './choice-fields.tsx';

export const FORMAT_LABELS: Record<WebhookFormat, string> = {
  json: 'JSON',
  slack: 'Slack message',
};

const formats = WEBHOOK_FORMATS.map((value) => ({ value, label: FORMAT_LABELS[value] }));
const adding = deliveryRoutes['POST /api/v1/webhooks'].input;
const changing = adding.extend({ url: adding.shape.url.or(z.literal('')) });

/** Adds a webhook, or changes the one given. */
export function WebhookDialog(props: { webhook?: WebhookRecord; onClose: () => void }): ReactNode {
  const { webhook, onClose } = props;
  const add = useEdit('POST /api/v1/webhooks');
  const change = useEdit('POST /api/v1/webhooks/:id', 'Webhook saved');
  const showSecret = useShowSecret();

  async function submit(values: z.input<typeof adding>): Promise<unknown> {
    if (webhook) return change.submit({ ...values, id: webhook.id, url: values.url || undefined });
    const { secret } = await add.submit(values);
    return showSecret(
      `Signing secret of ${values.name}`,
      <>
        <Code label="the secret">{secret}</Code>
        <p className="text-muted">
          With it, the receiver can check the webhook-signature header, as any Standard Webhooks
          library does. Slack needs none.
        </p>
      </>,
    );
  }
  return (
    <FormDialog
      title={webhook ? `Edit ${webhook.name}` : 'New webhook'}
      schema={webhook ? changing : adding}
      defaults={{
        name: '',
        url: '',
        format: 'json',
        frequency: 'immediate',
        kinds: [...ALERT_KINDS],
        ...webhook,
      }}
      submit={webhook ? 'Save' : 'Add webhook'}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField name="name" label="Name" />
      <TextField
        name="url"
        label="Address"
        autoComplete="off"
        placeholder="https://"
        hint={
          webhook
            ? `Leave it empty to keep the one at ${webhook.host}.`
            : 'A private address needs the server’s --allow-outbound.'
        }
      />
      <SelectField name="format" label="Format" options={formats} />
      <ChoiceFields />
    </FormDialog>
  );
}
