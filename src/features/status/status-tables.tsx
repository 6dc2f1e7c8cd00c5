import type { ComponentProps, ReactNode } from 'react';
import type { JobStatus, SourceStatus } from '#contract/routes/workspace/operations.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize } from '#src/ui/text/format.ts';

const TONES: Record<JobStatus['state'], ComponentProps<typeof Badge>['tone']> = {
  idle: undefined,
  waiting: undefined,
  running: 'accent',
  retrying: 'warning',
  failed: 'danger',
};

function drawState({ state, error }: JobStatus): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-2">
      <Badge tone={TONES[state]}>{capitalize(state)}</Badge>
      {error}
    </span>
  );
}

const jobColumns: Column<JobStatus>[] = [
  {
    id: 'name',
    header: 'Job',
    value: (job) => capitalize(job.name.replaceAll('-', ' ')),
    sort: 'asc',
  },
  {
    id: 'state',
    header: 'State',
    value: (job) => job.state,
    cell: drawState,
    wrap: true,
    sort: 'asc',
  },
  numberColumn('waiting', 'Waiting', (job) => job.waiting),
  timeColumn('lastSuccessAt', 'Last success', (job) => job.lastSuccessAt, { age: true }),
  timeColumn('nextRunAt', 'Next run', (job) => job.nextRunAt),
];

export function JobsTable({ jobs }: { jobs: JobStatus[] }): ReactNode {
  const known = jobs.filter((job) => job.state !== 'idle' || job.lastSuccessAt || job.nextRunAt);
  return (
    <ListTable
      rows={known}
      name="jobs"
      noun="job"
      columns={jobColumns}
      rowId={(job) => job.name}
      sort={{ by: 'name', order: 'asc' }}
      plain
      empty={<State title="No job has run yet">Imports and feeds run as jobs.</State>}
    />
  );
}

const sourceColumns: Column<SourceStatus>[] = [
  { id: 'name', header: 'Source', value: (source) => source.name, sort: 'asc' },
  {
    id: 'organization',
    header: 'Organization',
    value: (source) => source.organization,
    sort: 'asc',
  },
  numberColumn('records', 'Records', (source) => source.records),
  timeColumn('lastSeen', 'Data until', (source) => source.lastSeen, { precision: 'day' }),
  timeColumn('updatedAt', 'Last received', (source) => source.updatedAt, { age: true }),
];

export function FreshnessTable({ sources }: { sources: SourceStatus[] }): ReactNode {
  return (
    <ListTable
      rows={sources}
      name="sources"
      noun="source"
      columns={sourceColumns}
      rowId={(source) => source.id}
      sort={{ by: 'updatedAt', order: 'asc' }}
      plain
      empty={<State title="No sources yet">The first import creates one.</State>}
    />
  );
}
