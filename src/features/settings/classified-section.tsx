import { Shield } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClassifiedItem } from '#contract/routes/workspace/account.ts';
import { CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { valueColumn } from '#src/entity/value/value-columns.tsx';
import { ValueTags } from '#src/entity/value/value-tags.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { VerdictBadge, VERDICTS } from '#src/ui/text/verdict.tsx';

const options = CLASSIFICATIONS.map((value) => ({ value, label: VERDICTS[value].label }));

const columns: Column<ClassifiedItem>[] = [
  valueColumn,
  {
    id: 'classification',
    header: 'Classification',
    value: (row) => row.classification,
    cell: (row) => <VerdictBadge verdict={row.classification} />,
    sort: 'asc',
  },
  {
    id: 'tags',
    header: 'Tags',
    value: (row) => row.tags,
    cell: (row) => <ValueTags compact value={row.value} tags={row.tags} />,
  },
  { id: 'updatedBy', header: 'Changed by', value: (row) => row.updatedBy, sort: 'asc' },
  timeColumn('updatedAt', 'Changed', (row) => row.updatedAt),
];

export function ClassifiedSection(): ReactNode {
  return (
    <Intro text="Every value on which someone in the organization has given a verdict.">
      <RouteTable
        route="GET /api/v1/account/classified"
        input={{}}
        noun="classified item"
        columns={columns}
        rowId={(row) => row.value}
        rowValue={(row) => row.value}
        sort={{ by: 'updatedAt', order: 'desc' }}
        filters={[{ name: 'classification', label: 'Classification', options }]}
        empty={
          <State icon={Shield} title="Nothing is classified yet">
            Choose “Classify” on a lookup page, or in the menu of any value.
          </State>
        }
      />
    </Intro>
  );
}
