import type { ReactNode } from 'react';
import type { Input } from '#contract/routes.ts';
import type { Finding } from '#contract/routes/attack-surface/findings.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import type { Filter } from '#src/ui/table/table-state.ts';
import { AllClear } from '../all-clear.tsx';
import { NotInLatestScanBadge, StatusBadge } from '../badges.tsx';
import {
  assetColumn,
  certaintyColumn,
  exploitedColumn,
  lastSeenColumn,
  Opener,
  ownerColumn,
  priorityColumn,
  scoreColumn,
} from '../columns.tsx';
import { REFRESH_MS } from '../surface.ts';
import { triagedFindings } from './finding-details.tsx';
import { FindingDialog } from './findings-dialog.tsx';
import { TriageButtons, TriageMenu } from './triage.tsx';

const OF_ANY: Column<Finding>[] = [
  {
    id: 'title',
    header: 'Finding',
    sort: 'asc',
    value: ({ title }) => title,
    cell: (row) => (
      <Opener
        text={row.title}
        hint={row.component}
        knownExploited={row.knownExploited}
        reach={row.reach}
        dialog={(close) => <FindingDialog finding={row} onClose={close} />}
      />
    ),
  },
  assetColumn,
  priorityColumn,
  scoreColumn,
];

/** On a CVE's own page, every row has the same title and score. */
const OF_ONE_CVE: Column<Finding>[] = [
  assetColumn,
  {
    id: 'seen',
    header: 'What was seen',
    fills: true,
    cell: (row) => (
      <Opener
        text={row.evidence[0]?.detail ?? row.title}
        dialog={(close) => <FindingDialog finding={row} onClose={close} />}
      />
    ),
  },
  { id: 'fixedIn', header: 'Fixed in', value: ({ fixedIn }) => fixedIn },
];

const SHARED_COLUMNS: Column<Finding>[] = [
  exploitedColumn,
  certaintyColumn,
  {
    id: 'status',
    header: 'Status',
    value: ({ status }) => status,
    cell: ({ status, notInLatestScan }) =>
      status === 'open' && notInLatestScan ? (
        <NotInLatestScanBadge />
      ) : (
        <StatusBadge status={status} />
      ),
    visible: (page) =>
      page.some(({ status, notInLatestScan }) => status !== 'open' || notInLatestScan),
  },
  {
    id: 'reason',
    header: 'Reason',
    wrap: true,
    value: ({ decision }) => decision?.reason,
    visible: (page) => page.every(({ status }) => status === 'dismissed' || status === 'accepted'),
  },
  ownerColumn,
  { id: 'fix', header: 'Fix', value: ({ fix }) => fix, visible: false },
  {
    id: 'evidence',
    header: 'Evidence',
    value: (row) => row.evidence.map(({ detail }) => detail),
    visible: false,
  },
];

const DATE_COLUMNS: Record<'new' | 'fixed', Column<Finding>> = {
  new: timeColumn('raisedAt', 'Raised', ({ raisedAt }) => raisedAt, { precision: 'day' }),
  fixed: timeColumn(
    'closedAt',
    'Fixed',
    ({ closedAt, history }) =>
      closedAt ?? history.findLast(({ event }) => event === 'fixed')?.at ?? null,
    {
      precision: 'day',
      sort: undefined,
    },
  ),
};

interface FindingsTableProps {
  input: Input<'GET /api/v1/attack-surface/findings'>;
  filters?: Filter[];
  name?: string;
  /** The title of the empty state. */
  empty: string;
}

export function FindingsTable({ input, empty, ...table }: FindingsTableProps): ReactNode {
  const columns = [
    ...(input.cve ? OF_ONE_CVE : OF_ANY),
    ...SHARED_COLUMNS,
    input.change ? DATE_COLUMNS[input.change] : lastSeenColumn,
    actionsColumn<Finding>((row) => (
      <TriageMenu label={`${row.title} on ${row.asset.name}`} {...triagedFindings([row])} />
    )),
  ];
  return (
    <RouteTable
      {...table}
      route="GET /api/v1/attack-surface/findings"
      input={input}
      poll={REFRESH_MS}
      noun="finding"
      columns={columns}
      rowId={({ id }) => id}
      sort={{ by: 'urgency', order: 'desc' }}
      bulkActions={({ rows, clear }) => <TriageButtons {...triagedFindings(rows)} onDone={clear} />}
      empty={<AllClear title={empty} />}
    />
  );
}
