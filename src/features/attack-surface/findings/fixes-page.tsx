import { ClipboardCopy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Fix } from '#contract/routes/attack-surface/findings.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { MenuItem } from '#src/ui/overlays/menu.tsx';
import { actionsColumn, type Column, numberColumn } from '#src/ui/table/columns.tsx';
import { AllClear } from '../all-clear.tsx';
import { Due } from '../badges.tsx';
import {
  assetColumn,
  exploitedColumn,
  lastSeenColumn,
  Opener,
  ownerColumn,
  priorityColumn,
  priorityFilter,
} from '../columns.tsx';
import { SurfacePage } from '../surface-page.tsx';
import { REFRESH_MS } from '../surface.ts';
import { FixDialog } from './findings-dialog.tsx';
import { MissedNotice } from './missed-notice.tsx';
import { copyTicket } from './ticket.ts';
import { TriageButtons, type Triaged, TriageMenu } from './triage.tsx';

const FILTERS = [
  priorityFilter,
  {
    name: 'overdue',
    label: 'Due',
    options: [
      { value: 'true', label: 'Overdue' },
      { value: 'false', label: 'Not yet due' },
    ],
  },
  { name: 'component', label: 'Component' },
];

function triaged(rows: Fix[]): Triaged {
  return {
    targets: rows.map(({ asset, fix }) => ({ asset: asset.uuid, fix })),
    findings: rows.reduce((sum, { findings }) => sum + findings, 0),
    owner: rows[0]?.owner,
  };
}

export function fixColumns(vendor: number): Column<Fix>[] {
  return [
    {
      id: 'fix',
      header: 'Fix',
      value: ({ fix }) => fix,
      cell: (row) => (
        <>
          <Opener
            text={row.fix}
            knownExploited={row.knownExploited}
            dialog={(close) => <FixDialog vendor={vendor} fix={row} onClose={close} />}
          />
          {/* On a phone the asset's own column is off the screen. */}
          <p className="max-w-72 truncate pb-1 font-mono text-xs text-muted md:hidden">
            {row.asset.name}
          </p>
        </>
      ),
    },
    assetColumn,
    priorityColumn,
    exploitedColumn,
    numberColumn('findings', 'Findings', ({ findings }) => findings),
    { ...ownerColumn, visible: true },
    {
      id: 'dueAt',
      header: 'Due',
      sort: 'asc',
      value: ({ dueAt }) => dueAt,
      cell: ({ dueAt }) => <Due time={dueAt} />,
    },
  ];
}

function FixesTable({ vendor }: { vendor: number }): ReactNode {
  const menu = actionsColumn<Fix>((row) => (
    <TriageMenu label={`${row.fix} on ${row.asset.name}`} {...triaged([row])}>
      <MenuItem icon={ClipboardCopy} onSelect={() => copyTicket(vendor, row)}>
        Copy as ticket
      </MenuItem>
    </TriageMenu>
  ));
  return (
    <RouteTable
      route="GET /api/v1/attack-surface/fixes"
      input={{ vendor }}
      poll={REFRESH_MS}
      noun={['fix', 'fixes']}
      columns={[...fixColumns(vendor), lastSeenColumn, menu]}
      rowId={(row) => `${row.asset.uuid} ${row.fix}`}
      sort={{ by: 'urgency', order: 'desc' }}
      filters={FILTERS}
      bulkActions={({ rows, clear }) => <TriageButtons {...triaged(rows)} onDone={clear} />}
      empty={<AllClear title="The checks that had data left nothing to fix" />}
    />
  );
}

export function FixesPage(): ReactNode {
  return (
    <SurfacePage title="Fixes">
      {({ id }) => (
        <>
          <MissedNotice vendor={id} />
          <FixesTable vendor={id} />
        </>
      )}
    </SurfacePage>
  );
}
