import { KeyRound, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { accountRoutes, type ApiKey } from '#contract/routes/workspace/account.ts';
import { memberRoutes, type SensorKey } from '#contract/routes/workspace/members.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useUser } from '#src/api/session.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Code } from '#src/ui/controls/copy.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { useShowSecret } from '#src/ui/overlays/show-secret.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { curlLine } from './curl.ts';

type RevokeRoute = 'DELETE /api/v1/account/keys/:id' | 'DELETE /api/v1/sensor-keys/:id';

const EXAMPLE = '/pt/v2/dns/passive?query=example.com';

const importLine = (key?: string): string =>
  curlLine('/api/v1/imports?file=dns.log', 'sensor', key, '--data-binary @dns.log');

function RevokeButton({ route, apiKey }: { route: RevokeRoute; apiKey: ApiKey }): ReactNode {
  const revoke = useEdit(route, 'Key revoked');
  const confirm = useConfirm();
  const ask = (): void =>
    confirm({
      title: `Revoke ${apiKey.name}?`,
      body: 'Whatever uses this key is refused from now on.',
      action: 'Revoke key',
      run: () => revoke.submit({ id: apiKey.id }),
    });
  return (
    <Button size="small" aria-label={`Revoke ${apiKey.name}`} onClick={ask}>
      Revoke
    </Button>
  );
}

function keyColumns<Row extends ApiKey>(route: RevokeRoute, ...more: Column<Row>[]): Column<Row>[] {
  return [
    { id: 'name', header: 'Name', value: (row) => row.name, sort: 'asc' },
    ...more,
    timeColumn('createdAt', 'Created', (row) => row.createdAt),
    timeColumn('lastUsedAt', 'Last used', (row) => row.lastUsedAt, {
      cell: (row) => (row.lastUsedAt ? <Time value={row.lastUsedAt} age /> : 'Never'),
    }),
    actionsColumn((row) => <RevokeButton route={route} apiKey={row} />),
  ];
}

const ownColumns = keyColumns('DELETE /api/v1/account/keys/:id');
const sensorColumns = keyColumns<SensorKey>('DELETE /api/v1/sensor-keys/:id', {
  id: 'source',
  header: 'Source',
  value: (row) => row.source,
  sort: 'asc',
});

function useShowKey(): (name: string, key: string, command: string) => void {
  const showSecret = useShowSecret();
  return (name, key, command) =>
    showSecret(
      `Key for ${name}`,
      <>
        <Code label="the key">{key}</Code>
        <Code label="the command">{command}</Code>
      </>,
    );
}

function NewKeyButton({ dialog }: { dialog: (close: () => void) => ReactNode }): ReactNode {
  const show = useDialog();
  return (
    <Button variant="primary" icon={Plus} onClick={() => show(dialog)}>
      New key
    </Button>
  );
}

export function ApiKeysSection(): ReactNode {
  const { email } = useUser();
  const keys = useRead('GET /api/v1/account/keys', {});
  const create = useEdit('POST /api/v1/account/keys');
  const showKey = useShowKey();

  const dialog = (close: () => void): ReactNode => (
    <FormDialog
      title="New API key"
      schema={accountRoutes['POST /api/v1/account/keys'].input}
      defaults={{ name: '' }}
      submit="Create key"
      onSubmit={async ({ name }) => {
        const { key } = await create.submit({ name });
        showKey(name, key, curlLine(EXAMPLE, email, key));
      }}
      onClose={close}
    >
      <TextField name="name" label="Name" hint="What will use it." autoComplete="off" />
    </FormDialog>
  );
  const usage = (
    <>
      Send your e-mail address and a key as HTTP Basic credentials. The{' '}
      <Link to={pages.settings('api')} className="link underline">
        API reference
      </Link>{' '}
      lists every route.
    </>
  );
  return (
    <>
      <Intro
        text="A key lets a script act as you, with your role."
        action={<NewKeyButton dialog={dialog} />}
      >
        <ListTable
          plain
          noun="API key"
          rows={keys.data?.results}
          query={keys}
          columns={ownColumns}
          rowId={(row) => row.id}
          empty={<State icon={KeyRound} title="No API keys yet" />}
        />
      </Intro>
      <Section title="Call the API" description={usage}>
        <Code label="the command">{curlLine(EXAMPLE, email)}</Code>
      </Section>
    </>
  );
}

export function SensorKeysSection(): ReactNode {
  const keys = useRead('GET /api/v1/sensor-keys', {});
  const create = useEdit('POST /api/v1/sensor-keys');
  const showKey = useShowKey();

  const dialog = (close: () => void): ReactNode => (
    <FormDialog
      title="New sensor key"
      schema={memberRoutes['POST /api/v1/sensor-keys'].input}
      defaults={{ name: '', source: '' }}
      submit="Create key"
      onSubmit={async (values) => {
        const { key } = await create.submit(values);
        showKey(values.name, key, importLine(key));
      }}
      onClose={close}
    >
      <TextField
        name="name"
        label="Name"
        hint="The machine that will hold it."
        autoComplete="off"
      />
      <TextField
        name="source"
        label="Source"
        hint="Where its data goes. A new name creates the source."
        autoComplete="off"
      />
    </FormDialog>
  );
  return (
    <>
      <Intro
        text="A sensor key can only import, into one source. It reads nothing and belongs to no person."
        action={<NewKeyButton dialog={dialog} />}
      >
        <ListTable
          plain
          noun="sensor key"
          rows={keys.data?.results}
          query={keys}
          columns={sensorColumns}
          rowId={(row) => row.id}
          empty={<State icon={KeyRound} title="No sensor keys yet" />}
        />
      </Intro>
      <Section title="Send a log" description="Any format that Spoor imports, compressed or not.">
        <Code label="the command">{importLine()}</Code>
      </Section>
    </>
  );
}
