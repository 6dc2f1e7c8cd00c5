import type { ReactNode } from 'react';
import type { Rehearsal, RehearsalResult } from '#contract/routes/intel/lists.ts';
import { REHEARSAL_DAYS } from '#contract/terms/lists.ts';
import { useRead } from '#src/api/hooks.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { MachineLink } from '#src/entity/machine/machine-link.tsx';
import { ListTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Failed, type Loadable, Loaded, State } from '#src/ui/layout/states.tsx';
import { type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { Progress } from '#src/ui/text/progress.tsx';
import { Time } from '#src/ui/text/time.tsx';

type ByEntry = RehearsalResult['byEntry'][number];
type ByMachine = RehearsalResult['byMachine'][number];

const SHOWN_IN_ROW = 2;

function Some({ items, total }: { items: ReactNode[]; total: number }): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-3 py-1 whitespace-nowrap in-data-tight:py-0">
      {items.slice(0, SHOWN_IN_ROW)}
      {total > SHOWN_IN_ROW && (
        <span className="text-muted">and {formatNumber(total - SHOWN_IN_ROW)} more</span>
      )}
    </span>
  );
}

const stoppedColumns: Column<ByEntry | ByMachine>[] = [
  numberColumn('requests', 'Requests', (row) => row.requests),
  timeColumn('lastAt', 'Last seen', (row) => row.lastAt),
];

const entryColumns: Column<ByEntry>[] = [
  {
    id: 'value',
    header: 'Entry',
    value: (row) => row.value,
    cell: (row) => <ValueLink value={row.value} />,
  },
  {
    id: 'machines',
    header: 'Machines',
    value: (row) => row.someMachines,
    cell: ({ someMachines, machines, lastAt }) => (
      <Some
        total={machines}
        items={someMachines.map((each) => (
          <MachineLink brief key={each} address={each} at={lastAt} />
        ))}
      />
    ),
  },
  ...stoppedColumns,
];

const machineColumns: Column<ByMachine>[] = [
  {
    id: 'address',
    header: 'Machine',
    value: (row) => row.address,
    cell: (row) => <MachineLink brief address={row.address} at={row.lastAt} />,
  },
  {
    id: 'entries',
    header: 'Entries',
    value: (row) => row.someEntries,
    cell: ({ someEntries, entries }) => (
      <Some
        total={entries}
        items={someEntries.map((each) => (
          <ValueLink key={each} value={each} />
        ))}
      />
    ),
  },
  ...stoppedColumns,
];

function Outcome({ result, at }: { result: RehearsalResult; at: string | null }): ReactNode {
  const { requests, machines, entries, daysLogged, byEntry, byMachine } = result;
  if (daysLogged === 0) {
    return (
      <State kind="not-checked" title="Not rehearsed" action={<ImportButton />}>
        Your sensors have no events from the last {REHEARSAL_DAYS} days, so Spoor cannot say what
        this would have stopped.
      </State>
    );
  }

  const stopped = `${countOf(requests, 'request')} from ${countOf(machines, 'machine')}`;
  const isCut = byEntry.length < entries || byMachine.length < machines;
  const table = {
    plain: true,
    noTextFilter: true,
    sort: { by: 'requests', order: 'desc' },
  } as const;
  return (
    <div className="flex flex-col gap-3">
      <div aria-live="polite">
        <p className="text-base font-medium">
          In the last {REHEARSAL_DAYS} days this would have stopped{' '}
          {requests > 0 ? stopped : 'nothing'}.
        </p>
        <p className="text-muted">
          As of <Time value={at} />, your logs cover {daysLogged} of those days. Each logged lookup,
          connection and web request counts once.
          {isCut && ' The tables show the busiest.'}
        </p>
      </div>
      {requests > 0 && (
        <>
          <ListTable
            {...table}
            name="stopped"
            label="Entries that were met"
            noun={['entry', 'entries']}
            rows={byEntry}
            columns={entryColumns}
            rowId={(row) => row.value}
          />
          <ListTable
            {...table}
            name="machines"
            label="Machines"
            noun="machine"
            rows={byMachine}
            columns={machineColumns}
            rowId={(row) => row.address}
          />
        </>
      )}
    </div>
  );
}

interface FollowedProps {
  started: Rehearsal;
  retry: () => unknown;
  lead?: (result: RehearsalResult) => ReactNode;
}

function Followed({ started, retry, lead }: FollowedProps): ReactNode {
  const latest = useRead(
    'GET /api/v1/rehearsals/:id',
    { id: started.id },
    { enabled: started.state === 'running', poll: ({ state }) => state === 'running' && 250 },
  );
  const { result, error, progress, finishedAt } =
    started.state === 'running' ? (latest.data ?? started) : started;
  const failure = error ? new Error(error) : latest.error;
  if (result) {
    return (
      <>
        {lead?.(result)}
        <Outcome result={result} at={finishedAt} />
      </>
    );
  }
  if (failure) return <Failed error={failure} retry={retry} />;
  return (
    <div className="flex max-w-md flex-col gap-2 py-2">
      <p className="text-muted">Running the last {REHEARSAL_DAYS} days of your logs against it…</p>
      <Progress label="Rehearsal" value={progress} />
    </div>
  );
}

/** Follows the rehearsal that a query has started to its end. */
export function RehearsalView({
  query,
  lead,
}: { query: Loadable<Rehearsal> } & Pick<FollowedProps, 'lead'>): ReactNode {
  return (
    <Loaded query={query}>
      {(started) => <Followed started={started} retry={query.refetch} lead={lead} />}
    </Loaded>
  );
}
