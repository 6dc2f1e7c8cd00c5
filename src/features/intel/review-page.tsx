import { ClipboardCheck, OctagonAlert, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReviewRow } from '#contract/routes/intel/standing.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { valueColumn } from '#src/entity/value/value-columns.tsx';
import { IconButton } from '#src/ui/controls/button.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { SeenCell, seenText } from './articles/indicator-table.tsx';
import { articlesColumn, Clipped } from './marks.tsx';

const CHOICES = [
  { classification: 'malicious', word: 'malicious', icon: OctagonAlert },
  { classification: 'non_malicious', word: 'non-malicious', icon: ShieldCheck },
] as const;

function Decide({ value }: { value: string }): ReactNode {
  const classify = useEdit('POST /pt/v2/actions/classification', 'Classified');
  if (!useCan('analyst')) return null;
  return CHOICES.map(({ classification, word, icon }) => (
    <IconButton
      key={classification}
      icon={icon}
      size="small"
      label={`Classify ${value} as ${word}`}
      title={`Classify as ${word}`}
      onClick={() => classify.run({ query: value, classification })}
    />
  ));
}

const columns: Column<ReviewRow>[] = [
  valueColumn,
  { id: 'why', header: 'Not counted because', value: (row) => row.why, wrap: true },
  {
    id: 'seen',
    header: 'Last seen here',
    value: ({ match }) => seenText({ match, checkable: true }),
    cell: ({ match }) => <SeenCell row={{ match, checkable: true }} />,
  },
  articlesColumn('Named in'),
  {
    id: 'note',
    header: 'Note',
    value: (row) => row.note,
    cell: (row) => <Clipped width="max-w-36">{row.note}</Clipped>,
  },
  timeColumn('reportedAt', 'Reported', (row) => row.reportedAt, { precision: 'day' }),
  actionsColumn((row) => (
    <span className="flex justify-end gap-1">
      <Decide value={row.value} />
    </span>
  )),
];

export function ReviewPage(): ReactNode {
  return (
    <Page
      title="Unclear values"
      crumbs={[{ label: 'Intelligence' }]}
      description="Reports name these subdomains of popular sites and little-known DNS resolvers. Each may be innocent, or rented by an attacker. It gives no points, and only a low match, until you classify it."
    >
      <RouteTable
        route="GET /api/v1/intel/review"
        input={{}}
        exportInput={{ allNames: true }}
        noun="value"
        columns={columns}
        rowId={(row) => row.value}
        rowValue={(row) => row.value}
        sort={{ by: 'reportedAt', order: 'desc' }}
        empty={<State icon={ClipboardCheck} title="Nothing to review" />}
      />
    </Page>
  );
}
