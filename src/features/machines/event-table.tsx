import type { ReactNode } from 'react';
import type { Input } from '#contract/routes.ts';
import type { EventRecord } from '#contract/routes/intel/events.ts';
import { EVENT_LABELS, subjectOf } from '#contract/terms/events.ts';
import { EventSubject, EventWayLabel } from '#src/entity/machine/event-row.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import { type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';

/** Drawn within the subject's cell, and exported as columns of their own. */
const DETAILS = {
  addresses: 'Addresses',
  port: 'Port',
  md5: 'MD5',
  sha1: 'SHA-1',
  sha256: 'SHA-256',
  certificate: 'Certificate',
  ja3: 'JA3',
  ja4: 'JA4',
  signature: 'Signature',
  blocked: 'Blocked',
};

const columns: Column<EventRecord>[] = [
  timeColumn('time', 'Time', (row) => row.time, { precision: 'second' }),
  {
    id: 'way',
    header: 'How',
    value: (row) => EVENT_LABELS[row.way],
    cell: (row) => <EventWayLabel way={row.way} />,
  },
  { id: 'subject', header: 'With', value: subjectOf, cell: (row) => <EventSubject event={row} /> },
  numberColumn('bytesSent', 'Bytes sent', (row) => row.bytesSent, { sort: undefined }),
  numberColumn('bytesReceived', 'Bytes received', (row) => row.bytesReceived, { sort: undefined }),
  { id: 'source', header: 'Sensor', value: (row) => row.source },
  ...Object.entries(DETAILS).map(([id, header]) => ({
    id,
    header,
    value: (row: EventRecord) => row[id as keyof typeof DETAILS],
    visible: false,
  })),
];

const ids = new WeakMap<EventRecord, number>();
let lastId = 0;

/** Two events can be equal in every field. */
function idOf(event: EventRecord): number {
  if (!ids.has(event)) ids.set(event, ++lastId);
  return ids.get(event) ?? 0;
}

export function EventTable(props: {
  input: Input<'GET /api/v1/events'>;
  empty: ReactNode;
}): ReactNode {
  return (
    <RouteTable
      {...props}
      route="GET /api/v1/events"
      noun="event"
      columns={columns}
      rowId={idOf}
      sort={{ by: 'time', order: 'desc' }}
      noTextFilter
    />
  );
}
