import { ClipboardCopy } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { Fix } from '#contract/routes/attack-surface/findings.ts';
import { ASSET_PRIORITY_LABELS } from '#contract/terms/inventory.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { State } from '#src/ui/layout/states.tsx';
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
  { name: 'owner', label: 'Owner' },
  { name: 'component', label: 'Component' },
];

function triaged(rows: Fix[]): Triaged {
  return {
    targets: rows.map(({ asset, fix }) => ({ asset: asset.uuid, fix })),
    findings: rows.reduce((sum, { findings }) => sum + findings, 0),
    owner: rows[0]?.owner,
  };
}

function upgradeHint({ upgradeTo, upgradePast }: Fix): string | null {
  return upgradeTo ? `to ${upgradeTo}` : upgradePast && `past ${upgradePast}`;
}

function fixColumns(vendor: number): Column<Fix>[] {
  return [
    {
      id: 'fix',
      header: 'Fix',
      value: ({ fix }) => fix,
      cell: (row) => (
        <>
          <Opener
            text={row.fix}
            hint={upgradeHint(row)}
            knownExploited={row.knownExploited}
            reach={row.reach}
            dialog={(close) => <FixDialog vendor={vendor} fix={row} onClose={close} />}
          />
          {/* On a phone the asset's own column is off the screen. */}
          <p className="max-w-72 truncate pb-1 font-mono text-xs text-muted md:hidden">
            {row.asset.name}
          </p>
        </>
      ),
    },
    {
      id: 'upgradeTo',
      header: 'Upgrade to',
      value: ({ upgradeTo, upgradePast }) => upgradeTo ?? (upgradePast && `After ${upgradePast}`),
      visible: false,
    },
    assetColumn,
    priorityColumn,
    {
      id: 'criticality',
      header: 'Criticality',
      value: ({ criticality }) =>
        criticality === 'NONE' ? null : ASSET_PRIORITY_LABELS[criticality],
      visible: false,
    },
    {
      id: 'reach',
      header: 'Reached',
      value: ({ reach }) => reach?.summary ?? null,
      visible: false,
    },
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

const ownersLink = <ButtonLink to={pages.settings('owners')}>Owners and due dates</ButtonLink>;

function NoFixes({ mine }: { mine?: boolean }): ReactNode {
  if (mine) {
    return (
      <State
        kind="nothing-found"
        title="No open fix is assigned to you or your teams"
        action={ownersLink}
      />
    );
  }
  return <AllClear title="The checks that had data left nothing to fix" />;
}

function FixesTable({ vendor, mine }: { vendor: number; mine?: boolean }): ReactNode {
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
      input={{ vendor, mine }}
      poll={REFRESH_MS}
      noun={['fix', 'fixes']}
      columns={[...fixColumns(vendor), lastSeenColumn, menu]}
      rowId={(row) => `${row.asset.uuid} ${row.fix}`}
      sort={{ by: 'urgency', order: 'desc' }}
      filters={FILTERS}
      bulkActions={({ rows, clear }) => <TriageButtons {...triaged(rows)} onDone={clear} />}
      empty={<NoFixes mine={mine} />}
    />
  );
}

export function FixesPage(): ReactNode {
  return (
    <SurfacePage title="Fixes" actions={ownersLink}>
      {({ id }) => (
        <>
          <MissedNotice vendor={id} />
          <FixesTable vendor={id} />
        </>
      )}
    </SurfacePage>
  );
}

export function MyFixesPage(): ReactNode {
  return <SurfacePage title="My fixes">{({ id }) => <FixesTable vendor={id} mine />}</SurfacePage>;
}
