import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Input } from '#contract/routes.ts';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import { ALERT_KIND_LABELS, ALERT_KINDS, ALERT_STATES } from '#contract/terms/alerts.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import type { Filter } from '#src/ui/table/table-state.ts';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize, revealHidden } from '#src/ui/text/format.ts';
import { TagList } from '#src/ui/text/tag.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { AlertDecisions, AlertTagMenu, useEventTags } from './alert-actions.tsx';
import { AlertDialog } from './alert-dialog.tsx';
import { AlertValues } from './alert-values.tsx';
import { KindIcon } from './kind-icon.tsx';
import { ALERT_POLL_MS } from './queries.ts';

type AlertInput = Input<'GET /api/v1/alerts'>;

function AlertTitle({ alert, input }: { alert: Alert; input: AlertInput }): ReactNode {
  const [, change] = useUrlState();
  const { id, kind, title, state, project, tags } = alert;
  return (
    <div className="flex min-w-56 gap-2 py-1.5">
      <KindIcon kind={kind} />
      <div className="min-w-0">
        <button
          type="button"
          onClick={() => change({ alert: String(id) })}
          className={clsx(
            'text-left wrap-anywhere hover:underline',
            state === 'new' && 'font-medium',
          )}
        >
          {revealHidden(title)}
        </button>
        <div className="flex flex-wrap items-center gap-x-2 text-xs leading-5 text-muted">
          {!input.project && (project?.name ?? ALERT_KIND_LABELS[kind])}
          {!input.state && (
            <Badge tone={state === 'new' ? 'accent' : 'neutral'}>{capitalize(state)}</Badge>
          )}
          <TagList tags={tags} />
        </div>
      </div>
    </div>
  );
}

function columnsFor(input: AlertInput): Column<Alert>[] {
  return [
    {
      id: 'title',
      header: 'Alert',
      wrap: true,
      value: (row) => row.title,
      cell: (row) => <AlertTitle alert={row} input={input} />,
    },
    ...(['before', 'after'] as const).map((side) => ({
      id: side,
      header: capitalize(side),
      visible: (page: readonly Alert[]) => page.some((row) => row[side].length > 0),
      value: (row: Alert) => row[side],
      cell: (row: Alert) => <AlertValues alert={row} side={side} />,
    })),
    { id: 'project', header: 'Project', value: (row) => row.project?.name, visible: false },
    { id: 'state', header: 'State', value: (row) => row.state, visible: false },
    { id: 'tags', header: 'Tags', value: (row) => row.tags, visible: false },
    timeColumn('createdAt', 'Raised', (row) => row.createdAt, { age: 'only' }),
    actionsColumn((row) => <AlertDecisions alerts={[row]} compact />),
  ];
}

const KIND_FILTER: Filter = {
  name: 'kind',
  label: 'Kind',
  options: ALERT_KINDS.map((value) => ({ value, label: ALERT_KIND_LABELS[value] })),
};
const STATE_FILTER: Filter = {
  name: 'state',
  label: 'State',
  options: ALERT_STATES.map((value) => ({ value, label: capitalize(value) })),
};

interface Props {
  input: AlertInput;
  empty: ReactNode;
}

/** The alert that `?alert=` names opens over the table, so that a mail can link to it. */
export function AlertsTable({ input, empty }: Props): ReactNode {
  const [params, change] = useUrlState();
  const open = Number(params.get('alert'));
  const tags = useEventTags().map((value) => ({ value, label: value }));
  const filters = [
    ...(input.project ? [] : [KIND_FILTER]),
    ...(input.state ? [] : [STATE_FILTER]),
    ...(tags.length > 0 ? [{ name: 'tag', label: 'Tag', options: tags }] : []),
  ];
  return (
    <>
      <RouteTable
        route="GET /api/v1/alerts"
        input={input}
        noun="alert"
        columns={columnsFor(input)}
        rowId={(row) => row.id}
        sort={{ by: 'createdAt', order: 'desc' }}
        poll={ALERT_POLL_MS}
        {...{ filters, empty }}
        bulkActions={({ rows, clear }) => (
          <>
            <AlertDecisions alerts={rows} onDone={clear} />
            <AlertTagMenu alerts={rows} />
          </>
        )}
      />
      {open > 0 && <AlertDialog id={open} onClose={() => change({ alert: undefined })} />}
    </>
  );
}
