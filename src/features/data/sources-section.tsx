import { CalendarClock, Globe, Trash2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SourceRecord } from '#contract/routes/data/data.ts';
import { TEAM_SOURCE } from '#contract/terms/sources.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan, useDenied } from '#src/api/session.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuChoice, MenuItem, MenuSeparator, RowMenu } from '#src/ui/overlays/menu.tsx';
import { actionsColumn, type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize, countOf } from '#src/ui/text/format.ts';
import { ClockDialog } from './clock-fields.tsx';
import { RetentionDialog } from './retention-dialog.tsx';
import { UndoDaysDialog } from './undo-days-dialog.tsx';

const REMOVAL_POLL_MS = 500;

function describeContents({ name, records }: SourceRecord): string {
  const all = `Its ${countOf(records, 'record')}`;
  return name === TEAM_SOURCE ? `${all}, with every article that your team has written,` : all;
}

/** A new source of the same name starts without these. */
function describeSettings({ retentionDays }: SourceRecord): string {
  const keys = 'Its sensor keys, if it has any, stop working';
  if (retentionDays === null) return `${keys}.`;
  return `${keys}, and its retention of ${countOf(retentionDays, 'day')} is forgotten.`;
}

function SourceMenu({ source }: { source: SourceRecord }): ReactNode {
  const { id, name } = source;
  const change = useEdit('POST /api/v1/sources/:id', 'Source saved');
  const remove = useEdit('DELETE /api/v1/sources/:id');
  const confirm = useConfirm();
  const show = useDialog();
  const isOperator = useCan('operator');
  const denied =
    useDenied('admin') || (!source.editable && 'Only the operator changes a shared source');
  const isInside = source.vantage === 'inside';

  const askZone = (): void =>
    show((close) => (
      <ClockDialog
        of={name}
        current={source}
        onSave={({ timeZone = null, dateOrder = null }) =>
          change.submit({ id, timeZone, dateOrder })
        }
        onClose={close}
      />
    ));
  const askToRemove = (): void =>
    confirm({
      title: `Remove ${name}?`,
      body: `${describeContents(source)} will be deleted for good. ${describeSettings(source)} Other sources, tags and classifications stay.`,
      action: 'Remove source',
      run: () => remove.submit({ id }),
    });
  return (
    <RowMenu label={`Actions for ${name}`}>
      {!denied && (
        <>
          <MenuChoice
            multiple
            checked={isInside}
            onSelect={() => change.run({ id, vantage: isInside ? 'outside' : 'inside' })}
          >
            Observes from inside your network
          </MenuChoice>
          {source.kind === 'sensor' && (
            <MenuChoice
              multiple
              checked={source.contacts}
              onSelect={() => change.run({ id, contacts: !source.contacts })}
            >
              Keep which machine asked
            </MenuChoice>
          )}
          {isOperator && (
            <MenuChoice
              multiple
              checked={source.shared}
              onSelect={() => change.run({ id, shared: !source.shared })}
            >
              Share with every organization
            </MenuChoice>
          )}
          <MenuSeparator />
          <MenuItem
            icon={CalendarClock}
            onSelect={() => show((close) => <RetentionDialog source={source} onClose={close} />)}
          >
            Set retention
          </MenuItem>
          {source.kind === 'sensor' && (
            <MenuItem icon={Globe} onSelect={askZone}>
              Set the time zone
            </MenuItem>
          )}
          {source.kind === 'sensor' && (
            <MenuItem
              icon={Undo2}
              onSelect={() => show((close) => <UndoDaysDialog source={source} onClose={close} />)}
            >
              Undo some days
            </MenuItem>
          )}
        </>
      )}
      <MenuItem danger icon={Trash2} disabledReason={denied} onSelect={askToRemove}>
        Remove with its data
      </MenuItem>
    </RowMenu>
  );
}

function drawName(source: SourceRecord): ReactNode {
  return (
    <span className="flex items-center gap-2 font-medium">
      {source.name}
      {source.demo && <Badge tone="accent">Demo</Badge>}
      {source.shared && <Badge>Shared</Badge>}
      {source.retentionDays !== null && <Badge>Keeps {countOf(source.retentionDays, 'day')}</Badge>}
      {source.timeZone && <Badge>{source.timeZone}</Badge>}
      {source.columns && <Badge>Mapped columns</Badge>}
      {source.removing && <Badge tone="warning">Being removed</Badge>}
    </span>
  );
}

const asDay = { precision: 'day', sort: undefined } as const;

const columns: Column<SourceRecord>[] = [
  { id: 'name', header: 'Source', value: (row) => row.name, cell: drawName, sort: 'asc' },
  { id: 'kind', header: 'Kind', value: (row) => capitalize(row.kind), sort: 'asc' },
  { id: 'vantage', header: 'Vantage', value: (row) => capitalize(row.vantage) },
  numberColumn('records', 'Records', (row) => row.records),
  timeColumn('firstSeen', 'Data from', (row) => row.firstSeen, asDay),
  timeColumn('lastSeen', 'Data until', (row) => row.lastSeen, asDay),
  timeColumn('updatedAt', 'Last received', (row) => row.updatedAt, { age: true }),
  actionsColumn((row) => !row.removing && <SourceMenu source={row} />),
];

export function SourcesSection(): ReactNode {
  return (
    <RouteTable
      route="GET /api/v1/sources"
      input={{}}
      noun="source"
      columns={columns}
      rowId={(row) => row.id}
      sort={{ by: 'name', order: 'asc' }}
      poll={({ rows }) => rows.some((row) => row.removing) && REMOVAL_POLL_MS}
      empty={
        <State title="No sources yet" action={<ImportButton />}>
          A source is where stored data came from, such as a sensor or a scanner. The first import
          creates one.
        </State>
      }
    />
  );
}
