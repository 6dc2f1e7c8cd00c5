import { Eye, EyeOff, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { toast } from 'sonner';
import { pages } from '#contract/pages.ts';
import type { MonitorRecord } from '#contract/routes/casework/alerts.ts';
import { ARTIFACT_LABELS, KEYWORD_TYPE } from '#contract/terms/artifacts.ts';
import { type AnswerState, isUnderWay } from '#contract/terms/live.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Switch } from '#src/ui/controls/inputs.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { MenuItem, RowMenu } from '#src/ui/overlays/menu.tsx';
import { actionsColumn, type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';
import { errorMessage } from '#src/ui/text/format.ts';

const WORKING_POLL_MS = 2000;

interface Props {
  monitor: MonitorRecord;
}

const isHost = ({ type }: MonitorRecord): boolean => type === 'domain' || type === 'ip';

function lookOf(state: AnswerState): { tone: Tone; note: string } {
  if (isUnderWay(state)) return { tone: 'neutral', note: ': asking' };
  if (state === 'found' || state === 'empty') return { tone: 'success', note: '' };
  return { tone: state === 'failed' ? 'danger' : 'warning', note: `: ${state.replace('-', ' ')}` };
}

function FedBy({ monitor }: Props): ReactNode {
  const { providers, sources, startedAt } = monitor;
  if (!startedAt) return <span className="text-muted">Taking its baseline…</span>;
  return (
    <div className="flex min-w-40 flex-wrap items-center gap-1 py-1">
      <Badge title={sources.length > 0 ? `So far from ${sources.join(', ')}` : undefined}>
        {providers.length > 0 ? 'Imports' : 'Imports only'}
      </Badge>
      {providers.map(({ label, state, message }) => (
        <Badge key={label} tone={lookOf(state).tone} title={message ?? undefined}>
          {label + lookOf(state).note}
        </Badge>
      ))}
      {monitor.late && (
        <Badge tone="warning" title="A provider has not answered for two days">
          Late
        </Badge>
      )}
    </div>
  );
}

function TouchSwitch({ monitor }: Props): ReactNode {
  const change = useEdit('POST /api/v1/monitors/:artifact');
  const denied = useDenied('analyst');
  const { artifact, query, touch } = monitor;
  if (!isHost(monitor)) return null;
  return (
    <Switch
      hideLabel
      label={`Let the monitor touch ${query}`}
      title="Resolve it and read its certificate daily. Its owner can notice."
      checked={change.pending?.touch ?? touch}
      disabled={Boolean(denied)}
      onChange={(event) => change.run({ artifact, touch: event.target.checked })}
    />
  );
}

function MonitorMenu({ monitor }: Props): ReactNode {
  const { artifact, query } = monitor;
  const refresh = useEdit('POST /api/v1/monitors/:artifact/refresh');
  const stop = useEdit('POST /pt/v2/artifact', `Stopped monitoring ${query}`);
  const denied = useDenied('analyst');

  function askNow(): void {
    refresh.submit({ artifact }).then(
      ({ asked }) =>
        toast(
          asked.length > 0
            ? `Asking ${asked.join(', ')}`
            : `No provider may be asked about ${query}`,
        ),
      (error: unknown) => toast.error(errorMessage(error)),
    );
  }
  return (
    <RowMenu label={`Actions for the monitor of ${query}`}>
      {isHost(monitor) && (
        <MenuItem icon={RefreshCw} disabledReason={denied} onSelect={askNow}>
          Ask providers now
        </MenuItem>
      )}
      <MenuItem
        icon={EyeOff}
        disabledReason={denied}
        onSelect={() => stop.run({ artifact, monitor: false })}
      >
        Stop monitoring
      </MenuItem>
    </RowMenu>
  );
}

function drawValue({ type, query }: MonitorRecord): ReactNode {
  if (type === KEYWORD_TYPE) return <ValueLink value={query} to={pages.search(query)} />;
  return (
    <ValueLink value={query} kind={type.startsWith('certificate') ? 'certificate' : undefined} />
  );
}

const drawProject = ({ project }: MonitorRecord): ReactNode => (
  <Link className="hover:underline" to={pages.project(project.guid)}>
    {project.name}
  </Link>
);

function isWorking({ startedAt, providers }: MonitorRecord): boolean {
  return !startedAt || providers.some(({ state }) => isUnderWay(state));
}

export function MonitorsTable({ project }: { project?: string }): ReactNode {
  const mayTouch = useRead('GET /api/v1/contact', {}).data?.level === 'target';
  const columns: Column<MonitorRecord>[] = [
    { id: 'query', header: 'Value', sort: 'asc', value: (row) => row.query, cell: drawValue },
    { id: 'type', header: 'Type', value: (row) => ARTIFACT_LABELS[row.type] },
    {
      id: 'project',
      header: 'Project',
      value: (row) => row.project.name,
      cell: drawProject,
      visible: !project,
    },
    {
      id: 'fedBy',
      header: 'Fed by',
      wrap: true,
      value: (row) => ['Imports', ...row.providers.map(({ label }) => label)],
      cell: (row) => <FedBy monitor={row} />,
    },
    {
      id: 'touch',
      header: 'Touches',
      value: (row) => row.touch,
      cell: (row) => <TouchSwitch monitor={row} />,
      visible: mayTouch,
    },
    timeColumn('lastSuccessAt', 'Last answer', (row) => row.lastSuccessAt, {
      age: 'only',
      sort: undefined,
    }),
    numberColumn('alerts', 'Alerts', (row) => row.alerts),
    timeColumn('lastAlertAt', 'Last alert', (row) => row.lastAlertAt, { age: 'only' }),
    actionsColumn((row) => <MonitorMenu monitor={row} />),
  ];
  return (
    <RouteTable
      route="GET /api/v1/monitors"
      input={{ project }}
      name="monitors"
      noun="monitor"
      columns={columns}
      rowId={(row) => row.artifact}
      sort={{ by: 'query', order: 'asc' }}
      maxSize={250}
      poll={({ rows }) => rows.some(isWorking) && WORKING_POLL_MS}
      empty={
        <State icon={Eye} title="Nothing is monitored">
          Monitor a domain, an address, a certificate or a keyword, and Spoor tells you when its
          DNS, registration or certificates change.
        </State>
      }
    />
  );
}
