import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Observation } from '#contract/routes/attack-surface/findings.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { actionsColumn, type Column, timeColumn, proseColumn } from '#src/ui/table/columns.tsx';
import {
  assetColumn,
  certaintyColumn,
  lastSeenColumn,
  Opener,
  priorityColumn,
  priorityFilter,
} from '../columns.tsx';
import { GroupDialog } from '../findings/findings-dialog.tsx';
import { TriageButtons, type Triaged, TriageMenu } from '../findings/triage.tsx';
import { REFRESH_MS, surfacePage, useInsights } from '../surface.ts';

function triaged(rows: Observation[]): Triaged {
  return {
    targets: rows.map(({ asset, insight }) => ({ asset: asset.uuid, insight })),
    findings: rows.reduce((sum, { findings }) => sum + findings, 0),
    owner: rows[0]?.owner,
  };
}

function describe({ examples, findings }: Observation): string {
  return `${examples[0]}${findings > 1 ? ` and ${findings - 1} more` : ''}`;
}

interface ObservationsTableProps {
  vendor: number;
  /** Without it, those of every insight. */
  insight?: number;
  empty: ReactNode;
}

export function ObservationsTable({ vendor, insight, empty }: ObservationsTableProps): ReactNode {
  const insights = useInsights();
  const nameOf = (row: Observation): string =>
    insights.find(({ id }) => id === row.insight)?.name ?? '';
  const ofInsight: Column<Observation> = {
    id: 'insight',
    header: 'Insight',
    value: nameOf,
    cell: (row) => (
      <Link className="row-link" to={surfacePage(vendor, `/insights/${row.insight}`)}>
        {nameOf(row)}
      </Link>
    ),
  };
  const evidence = proseColumn<Observation>('evidence', 'Evidence', ({ detail }) => detail);
  const columns: Column<Observation>[] = [
    assetColumn,
    {
      id: 'findings',
      header: 'Findings',
      sort: 'desc',
      value: describe,
      cell: (row) => (
        <Opener
          text={describe(row)}

          dialog={(close) => (
            <GroupDialog
              title={nameOf(row)}
              vendor={vendor}
              group={row}
              by={{ insight: row.insight }}
              onClose={close}
            />
          )}
        />
      ),
    },
    ...(insight ? [evidence] : [ofInsight, priorityColumn]),
    certaintyColumn,
    timeColumn('firstSeen', 'First seen', ({ firstSeen }) => firstSeen, { precision: 'day' }),
    lastSeenColumn,
    actionsColumn((row) => <TriageMenu label={row.asset.name} {...triaged([row])} />),
  ];

  return (
    <RouteTable
      route="GET /api/v1/attack-surface/observations"
      input={{ vendor, insight }}
      poll={REFRESH_MS}
      noun={insight ? 'asset' : 'observation'}
      columns={columns}
      rowId={(row) => `${row.asset.uuid} ${row.insight}`}
      sort={{ by: 'urgency', order: 'desc' }}
      filters={insight ? [] : [priorityFilter]}
      bulkActions={({ rows, clear }) => <TriageButtons {...triaged(rows)} onDone={clear} />}
      empty={empty}
    />
  );
}
