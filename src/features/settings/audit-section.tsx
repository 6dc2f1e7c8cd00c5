import type { ReactNode } from 'react';
import type { AuditRecord } from '#contract/routes/workspace/members.ts';
import { useRead } from '#src/api/hooks.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { plainOptions } from '#src/ui/controls/inputs.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';

const columns: Column<AuditRecord>[] = [
  timeColumn('at', 'When', (row) => row.at, { precision: 'second' }),
  { id: 'actor', header: 'Who', value: (row) => row.actor },
  {
    id: 'action',
    header: 'Action',
    value: (row) => row.action,
    cell: (row) => <code className="text-xs">{row.action}</code>,
  },
  { id: 'target', header: 'On', value: (row) => row.target, wrap: true },
  { id: 'detail', header: 'Detail', value: (row) => row.detail, wrap: true },
];

export function AuditSection(): ReactNode {
  const [range] = useTimeRange();
  const emails = useRead('GET /api/v1/members', {}).data?.results.map(({ email }) => email) ?? [];
  return (
    <Intro
      text="Every change in the organization, stored together with the change itself."
      action={<TimeRangePicker />}
    >
      <RouteTable
        route="GET /api/v1/audit"
        input={range}
        noun={['entry', 'entries']}
        label="Audit log"
        columns={columns}
        rowId={(row) => row.id}
        sort={{ by: 'at', order: 'desc' }}
        filters={[{ name: 'actor', label: 'Who', options: plainOptions(emails) }]}
        empty={<State kind="nothing-found" title="No changes in this period" />}
      />
    </Intro>
  );
}
