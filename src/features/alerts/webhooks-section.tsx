import { Pencil, Plus, Send, Trash2, Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WebhookRecord } from '#contract/routes/casework/deliveries.ts';
import { ALERT_KIND_LABELS, ALERT_KINDS } from '#contract/terms/alerts.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Switch } from '#src/ui/controls/inputs.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuItem, RowMenu } from '#src/ui/overlays/menu.tsx';
import { actionsColumn, type Column } from '#src/ui/table/columns.tsx';
import { FREQUENCY_LABELS } from './choice-fields.tsx';
import { reportTest } from './report-test.ts';
import { FORMAT_LABELS, WebhookDialog } from './webhook-dialog.tsx';

function WebhookSwitch({ id, name, enabled }: WebhookRecord): ReactNode {
  const change = useEdit('POST /api/v1/webhooks/:id');
  return (
    <Switch
      hideLabel
      label={`Send to ${name}`}
      checked={change.pending?.enabled ?? enabled}
      onChange={(event) => change.run({ id, enabled: event.target.checked })}
    />
  );
}

function WebhookMenu({ webhook }: { webhook: WebhookRecord }): ReactNode {
  const { id, name } = webhook;
  const [show, confirm] = [useDialog(), useConfirm()];
  const test = useEdit('POST /api/v1/webhooks/:id/test');
  const remove = useEdit('DELETE /api/v1/webhooks/:id', 'Webhook deleted');
  const askToDelete = (): void =>
    confirm({
      title: `Delete ${name}?`,
      body: 'Alerts that wait for it are not sent. They stay in the inbox.',
      action: 'Delete webhook',
      run: () => remove.submit({ id }),
    });
  return (
    <RowMenu label={`Actions for ${name}`}>
      <MenuItem
        icon={Send}
        onSelect={() => reportTest(test.submit({ id }), `${name} took the test`)}
      >
        Send a test
      </MenuItem>
      <MenuItem
        icon={Pencil}
        onSelect={() => show((close) => <WebhookDialog webhook={webhook} onClose={close} />)}
      >
        Edit
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={askToDelete}>
        Delete
      </MenuItem>
    </RowMenu>
  );
}

const kindsOf = ({ kinds }: WebhookRecord): string =>
  kinds.length === ALERT_KINDS.length
    ? 'All'
    : kinds.map((kind) => ALERT_KIND_LABELS[kind]).join(', ');

const columns: Column<WebhookRecord>[] = [
  { id: 'name', header: 'Name', value: (row) => row.name },
  { id: 'host', header: 'Host', value: (row) => row.host },
  { id: 'format', header: 'Format', value: (row) => FORMAT_LABELS[row.format] },
  { id: 'kinds', header: 'Alerts', value: kindsOf, wrap: true },
  { id: 'frequency', header: 'Sent', value: (row) => FREQUENCY_LABELS[row.frequency] },
  { id: 'enabled', header: 'On', cell: (row) => <WebhookSwitch {...row} /> },
  actionsColumn((row) => <WebhookMenu webhook={row} />),
];

export function WebhooksSection(): ReactNode {
  const query = useRead('GET /api/v1/webhooks', {});
  const show = useDialog();
  return (
    <Section
      title="Webhooks"
      description="They get no alerts of projects that only some people may see."
      actions={
        <Button icon={Plus} onClick={() => show((close) => <WebhookDialog onClose={close} />)}>
          New webhook
        </Button>
      }
    >
      <ListTable
        plain
        name="webhooks"
        noun="webhook"
        rows={query.data?.results}
        query={query}
        columns={columns}
        rowId={(row) => row.id}
        empty={
          <State icon={Webhook} title="No webhooks">
            Send alerts to Slack, or as signed JSON to a ticket system or a SIEM.
          </State>
        }
      />
    </Section>
  );
}
