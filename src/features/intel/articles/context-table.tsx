import type { ReactNode } from 'react';
import type { IndicatorRow } from '#contract/routes/intel/intel-fields.ts';
import { INDICATOR_LABELS } from '#contract/terms/intel.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { describeRole, passageColumn, RoleButton } from '../roles.tsx';
import { lookupValue } from './indicator-table.tsx';

const columns: Column<IndicatorRow>[] = [
  {
    id: 'value',
    header: 'Value',
    value: (row) => row.value,
    cell: (row) => (lookupValue(row) ? <ValueLink value={row.value} /> : row.value),
    sort: 'asc',
  },
  { id: 'type', header: 'Type', value: (row) => INDICATOR_LABELS[row.type], sort: 'asc' },
  { id: 'reason', header: 'Why it is context', value: describeRole },
  passageColumn(),
];

/** What an article names without accusing it. */
export function ContextTable({ guid }: { guid: string }): ReactNode {
  return (
    <Section
      title="Context"
      description="Named, but not accused. These give no points, raise no alert and enter no blocklist."
    >
      <RouteTable
        name="context"
        noun="value"
        label="Context"
        route="GET /api/v1/articles/:guid/indicators"
        input={{ guid, role: 'context' }}
        columns={columns}
        rowId={(row) => `${row.type} ${row.value}`}
        rowValue={lookupValue}
        sort={{ by: 'type', order: 'asc' }}
        bulkActions={({ rows, clear }) => (
          <RoleButton
            guid={guid}
            values={rows.map(({ value }) => value)}
            to="indicator"
            onDone={clear}
          />
        )}
      />
    </Section>
  );
}
