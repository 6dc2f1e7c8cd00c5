import { KeyRound, Radio, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListReader, ListRecord } from '#contract/routes/intel/lists.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan, useDenied } from '#src/api/session.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { Code } from '#src/ui/controls/copy.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { actionsColumn, type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { recipesFor } from './recipes.ts';

const columns: Column<ListReader>[] = [
  {
    id: 'address',
    header: 'Address',
    value: (row) => row.address,
    cell: (row) => <span className="font-mono">{row.address}</span>,
    sort: 'asc',
  },
  { id: 'agent', header: 'Program', value: (row) => row.agent },
  { id: 'format', header: 'Format', value: (row) => row.format },
  {
    id: 'state',
    header: 'State',
    value: (row) => (row.stopped ? 'Stopped' : 'Fetching'),
    cell: ({ stopped, fetches }) =>
      stopped ? (
        <Badge tone="warning">Stopped</Badge>
      ) : (
        <Badge>{fetches > 1 ? 'Fetching' : 'Fetched once'}</Badge>
      ),
  },
  numberColumn('fetches', 'Fetches', (row) => row.fetches, { sort: undefined }),
  timeColumn('lastAt', 'Last fetched', (row) => row.lastAt, { age: true }),
];

function Readers({ list: { id } }: { list: ListRecord }): ReactNode {
  const forget = useEdit('DELETE /api/v1/lists/:id/readers/:reader', 'Reader forgotten');
  const actions = actionsColumn<ListReader>((row) => (
    <IconButton
      icon={X}
      size="small"
      label={`Forget ${row.address}`}
      onClick={() => forget.run({ id, reader: row.id })}
    />
  ));
  return (
    <RouteTable
      route="GET /api/v1/lists/:id/readers"
      input={{ id }}
      noun="reader"
      columns={useCan('admin') ? [...columns, actions] : columns}
      rowId={(row) => row.id}
      sort={{ by: 'lastAt', order: 'desc' }}
      poll={10_000}
      plain
      empty={
        <State icon={Radio} title="Nothing has fetched this list yet">
          A reader shows here after its first fetch, and raises an alert if it later stops.
        </State>
      }
    />
  );
}

function Connect({ list }: { list: ListRecord }): ReactNode {
  const [params, setParams] = useUrlState();
  const recipes = recipesFor(list.url ?? `${list.basicUrl}/SECRET`);
  const chosen = recipes.find(({ reader }) => reader === params.get('reader')) ?? recipes[0];
  const isAdmin = useCan('admin');
  return (
    <div className="flex max-w-4xl flex-col gap-3">
      {!list.url && (
        <Notice>
          {isAdmin
            ? 'The secret cannot be shown, since the key file has changed. Replace it to see one.'
            : 'Only admins see the secret.'}{' '}
          Without it, {list.basicUrl} takes your e-mail address and an API key.
        </Notice>
      )}
      <fieldset aria-label="Reader" className="flex flex-wrap gap-1.5">
        {recipes.map(({ reader }) => (
          <Button
            key={reader}
            size="small"
            variant={reader === chosen?.reader ? 'primary' : undefined}
            aria-pressed={reader === chosen?.reader}
            onClick={() => setParams({ reader }, { replace: true })}
          >
            {reader}
          </Button>
        ))}
      </fieldset>
      {chosen?.steps.map(({ where, lines }) => (
        <div key={where}>
          <p className="mb-1 font-medium">{where}</p>
          <Code label="lines">{lines.join('\n')}</Code>
        </div>
      ))}
      {chosen?.note && <p className="text-muted">{chosen.note}</p>}
    </div>
  );
}

export function ReadersTab({ list }: { list: ListRecord }): ReactNode {
  const replace = useEdit('POST /api/v1/lists/:id/secret', 'Secret replaced');
  const confirm = useConfirm();
  const ask = (): void =>
    confirm({
      title: 'Replace the secret?',
      body: 'The old address stops working at once. Every reader that uses it needs the new one.',
      action: 'Replace secret',
      run: () => replace.submit({ id: list.id }),
    });
  return (
    <div className="flex flex-col gap-6">
      <Readers list={list} />
      <Section
        title="Connect a reader"
        description="The address holds a secret that reads this list and nothing else."
        actions={
          <Button icon={KeyRound} disabledReason={useDenied('admin')} onClick={ask}>
            Replace secret
          </Button>
        }
      >
        <Connect list={list} />
      </Section>
    </div>
  );
}
