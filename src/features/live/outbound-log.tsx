import type { ReactNode } from 'react';
import type { OutboundCall } from '#contract/routes/data/live.ts';
import { CALL_OUTCOMES, type CallOutcome, PARTIES } from '#contract/terms/live.ts';
import { readValue } from '#contract/values/values.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize } from '#src/ui/text/format.ts';

const OUTCOME_LABELS: Record<CallOutcome, string> = {
  started: 'No end recorded',
  answered: 'Answered',
  refused: 'Blocked',
  unreachable: 'Unreachable',
  timeout: 'Timed out',
  failed: 'Failed',
};

function drawOutcome({ outcome, detail }: OutboundCall): ReactNode {
  if (outcome === 'answered') return detail || OUTCOME_LABELS.answered;
  return (
    <>
      <Badge tone={outcome === 'started' ? 'neutral' : 'danger'}>{OUTCOME_LABELS[outcome]}</Badge>{' '}
      <span className="text-muted">{detail}</span>
    </>
  );
}

function drawSubject({ subject }: OutboundCall): ReactNode {
  if (!subject) return <Absent />;
  return readValue(subject) ? <ValueLink value={subject} /> : subject;
}

const columns: Column<OutboundCall>[] = [
  timeColumn('at', 'Time', (row) => row.at, { precision: 'second' }),
  { id: 'service', header: 'Service', value: (row) => row.service },
  { id: 'destination', header: 'To', value: (row) => row.destination },
  { id: 'subject', header: 'About', value: (row) => row.subject, cell: drawSubject },
  { id: 'reason', header: 'Why', value: (row) => row.reason },
  {
    id: 'outcome',
    header: 'Outcome',
    value: (row) => `${OUTCOME_LABELS[row.outcome]} ${row.detail}`.trim(),
    cell: drawOutcome,
    wrap: true,
  },
];

const filters = [
  {
    name: 'party',
    label: 'Party',
    options: PARTIES.map((value) => ({ value, label: capitalize(value) })),
  },
  {
    name: 'outcome',
    label: 'Outcome',
    options: CALL_OUTCOMES.map((value) => ({ value, label: OUTCOME_LABELS[value] })),
  },
];

export function OutboundLog(): ReactNode {
  return (
    <RouteTable
      route="GET /api/v1/outbound-log"
      input={{}}
      noun="call"
      columns={columns}
      filters={filters}
      rowId={(row) => row.id}
      sort={{ by: 'at', order: 'desc' }}
      empty={
        <State title="Nothing has left this server">
          Every call to a provider, a feed, a target or a webhook is listed here for 90 days, with
          what it was about and why it was made.
        </State>
      }
    />
  );
}
