import type { ReactNode } from 'react';
import type { ProjectActivity } from '#contract/routes/casework/projects.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';

const columns: Column<ProjectActivity>[] = [
  timeColumn('at', 'When', (row) => row.at),
  { id: 'actor', header: 'Who', value: (row) => row.actor },
  { id: 'summary', header: 'What', value: (row) => row.summary, wrap: true },
];

export function ActivityTab({ guid }: { guid: string }): ReactNode {
  return (
    <RouteTable
      route="GET /api/v1/projects/:project/activity"
      input={{ project: guid }}
      noun="change"
      label="Activity"
      columns={columns}
      rowId={(row) => row.id}
      sort={{ by: 'at', order: 'desc' }}
    />
  );
}
