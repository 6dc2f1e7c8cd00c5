import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { IMPORT_STATES } from '#contract/terms/sources.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { State } from '#src/ui/layout/states.tsx';
import {
  actionsColumn,
  type Column,
  numberColumn,
  timeColumn,
  proseColumn,
} from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { formatNumber, shorten } from '#src/ui/text/format.ts';
import { useFormatLabel } from './formats.ts';
import {
  DetailsLink,
  IMPORT_LOOKS,
  ImportStatus,
  isActive,
  PROGRESS_POLL_MS,
} from './import-status.tsx';
import { UndoButton } from './undo-button.tsx';
import { UploadArea } from './upload-area.tsx';

/** Sensors and the command line start imports too. */
const IDLE_POLL_MS = 10_000;

const stateOptions = IMPORT_STATES.map((value) => ({ value, label: IMPORT_LOOKS[value].label }));

function drawRejected(record: ImportRecord): ReactNode {
  if (record.rejected === 0) return <span className="text-muted">0</span>;
  return (
    <DetailsLink record={record}>
      <Badge tone="warning" icon={TriangleAlert}>
        {formatNumber(record.rejected)}
      </Badge>
    </DetailsLink>
  );
}

export function ImportsSection(): ReactNode {
  const formatLabel = useFormatLabel();
  const columns: Column<ImportRecord>[] = [
    {
      id: 'file',
      header: 'File',
      value: (row) => row.file,
      cell: (row) => (
        <DetailsLink record={row}>{shorten(row.file.split(/[/\\]/).at(-1) ?? '', 36)}</DetailsLink>
      ),
      sort: 'asc',
    },
    {
      id: 'state',
      header: 'State',
      value: (row) => row.state,
      cell: (row) => <ImportStatus record={row} />,
    },
    proseColumn(
      'format',
      'Format or problem',
      (row) => row.error ?? row.warnings[0] ?? formatLabel(row.format) ?? '',
    ),
    {
      id: 'source',
      header: 'Source',
      value: (row) => row.source,
      cell: (row) => <span className="whitespace-nowrap">{shorten(row.source ?? '', 24)}</span>,
    },
    numberColumn('read', 'Read', (row) => row.read),
    numberColumn('added', 'New', (row) => row.added),
    numberColumn('merged', 'Merged', (row) => row.merged, { visible: false }),
    numberColumn('rejected', 'Rejected', (row) => row.rejected, { cell: drawRejected }),
    timeColumn('createdAt', 'Started', (row) => row.createdAt, { age: 'only' }),
    actionsColumn((row) => row.undoable && <UndoButton record={row} size="small" />),
  ];

  return (
    <>
      <UploadArea />
      <RouteTable
        route="GET /api/v1/imports"
        input={{}}
        noun="import"
        columns={columns}
        rowId={(row) => row.id}
        sort={{ by: 'createdAt', order: 'desc' }}
        filters={[{ name: 'state', label: 'State', options: stateOptions }]}
        poll={({ rows }) => (rows.some(isActive) ? PROGRESS_POLL_MS : IDLE_POLL_MS)}
        empty={
          <State title="Nothing has been imported yet">
            Each file will be listed here, with what was new in it and any lines that were rejected.
          </State>
        }
      />
    </>
  );
}
