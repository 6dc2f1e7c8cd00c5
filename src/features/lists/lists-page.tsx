import { Ban, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { ListRecord } from '#contract/routes/intel/lists.ts';
import { useDenied } from '#src/api/session.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, numberColumn, proseColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { ListState } from './list-state.tsx';
import { describeRule } from './rule-text.ts';

const columns: Column<ListRecord>[] = [
  {
    id: 'name',
    header: 'List',
    value: (row) => row.name,
    cell: (row) => (
      <span className="flex items-center gap-2">
        <Link className="row-link" to={pages.list(row.id)}>
          {revealHidden(row.name)}
        </Link>
        <ListState list={row} />
      </span>
    ),
    sort: 'asc',
  },
  proseColumn('rule', 'Rule', describeRule),
  numberColumn('listed', 'Entries', (row) => row.listed),
  numberColumn('held', 'Held back', (row) => row.held),
  numberColumn('readers', 'Readers', (row) => row.readers, { sort: undefined }),
  timeColumn('changedAt', 'Changed', (row) => row.changedAt),
];

export function ListsPage(): ReactNode {
  const navigate = useNavigate();
  const add = (
    <Button
      variant="primary"
      icon={Plus}
      disabledReason={useDenied('admin')}
      onClick={() => navigate(pages.listRule())}
    >
      New list
    </Button>
  );
  return (
    <Page
      title="Lists"
      crumbs={[{ label: 'Intelligence' }]}
      description="Standing lists for your firewalls, resolvers and sensors. Each follows your verdicts within a minute."
      actions={add}
    >
      <RouteTable
        route="GET /api/v1/lists"
        input={{}}
        noun="list"
        columns={columns}
        rowId={(row) => row.id}
        sort={{ by: 'name', order: 'asc' }}
        poll={({ rows }) => rows.some(({ state }) => state === 'building') && 2000}
        empty={
          <State icon={Ban} title="No lists yet">
            A list hands what Spoor knows to whatever blocks for you. Before you save one, it is
            rehearsed on your own logs, so you see what it would have stopped.
          </State>
        }
      />
    </Page>
  );
}
