import type { ReactNode } from 'react';
import type { KnownValue } from '#contract/routes/lookup/pivots.ts';
import { SEEN_LABELS } from '#contract/terms/evidence.ts';
import { VALUE_LABELS } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { networkColumn } from '#src/entity/lookup/network-column.tsx';
import { ListTable } from '#src/entity/tables.tsx';
import { verdictColumns } from '#src/entity/value/value-columns.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import type { Option } from '#src/ui/controls/inputs.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { verdictLabel } from '#src/ui/text/verdict.tsx';

const typeOf = (row: KnownValue): string => capitalize(VALUE_LABELS[row.type]);
const seenOf = (row: KnownValue): string => SEEN_LABELS[row.seen];

function drawValue({ value, verdict, systemTags }: KnownValue): ReactNode {
  // Nearly every domain is registered, so that tag tells nothing here.
  const marks = systemTags
    .filter((tag) => tag !== 'registered')
    .map((tag) => <Badge key={tag}>{tag.replaceAll('_', ' ')}</Badge>);
  return <ValueLink value={value} verdict={verdict} mark={marks} />;
}

function drawSeen(row: KnownValue): ReactNode {
  const look = { seen: undefined, not_seen: 'text-muted', not_checked: 'text-warning' }[row.seen];
  return (
    <span className={look} title={row.note ?? undefined}>
      {seenOf(row)}
    </span>
  );
}

const columns: Column<KnownValue>[] = [
  { id: 'value', header: 'Value', value: (row) => row.value, cell: drawValue, sort: 'asc' },
  { id: 'type', header: 'Type', value: typeOf, sort: 'asc' },
  { id: 'seen', header: 'In stored data', value: seenOf, cell: drawSeen, sort: 'desc' },
  { id: 'note', header: 'Note', value: (row) => row.note, visible: false },
  { id: 'verdict', header: 'Verdict', value: (row) => verdictLabel(row.verdict), visible: false },
  timeColumn('firstSeen', 'First seen', (row) => row.firstSeen, { precision: 'day' }),
  timeColumn('lastSeen', 'Last seen', (row) => row.lastSeen, { precision: 'day' }),
  numberColumn('resolutions', 'Resolutions', (row) => row.resolutions || null),
  {
    id: 'address',
    header: 'Latest address',
    value: (row) => row.address,
    cell: (row) =>
      row.address && row.type !== 'ip' ? <ValueLink value={row.address} /> : <Absent />,
    sort: 'asc',
  },
  networkColumn(),
  ...verdictColumns<KnownValue>((row) => row.value),
];

function optionsAmong(texts: readonly string[] = []): Option[] {
  return [...new Set(texts)].map((value) => ({ value, label: value }));
}

export function ResultsTable({ values }: { values: string[] }): ReactNode {
  const query = useRead('POST /api/v1/lookups', { values });
  const rows = query.data?.results;
  const notes = [...new Set(rows?.flatMap(({ note }) => note ?? []))];
  const table = (
    <ListTable
      name="bulk"
      noun="value"
      rows={rows}
      query={query}
      columns={columns}
      rowId={(row) => row.value}
      rowValue={(row) => row.value}
      sort={{ by: 'lastSeen', order: 'desc' }}
      filters={[
        { name: 'type', label: 'Type', multiple: true, options: optionsAmong(rows?.map(typeOf)) },
        {
          name: 'verdict',
          label: 'Verdict',
          multiple: true,
          options: optionsAmong(rows?.map((row) => verdictLabel(row.verdict))),
        },
        {
          name: 'seen',
          label: 'In stored data',
          options: optionsAmong(Object.values(SEEN_LABELS)),
        },
      ]}
    />
  );
  return (
    <>
      {table}
      {notes.length > 0 && (
        <Notice tone="warning">
          <p className="font-medium">Your logs could not show everything</p>
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Notice>
      )}
    </>
  );
}
