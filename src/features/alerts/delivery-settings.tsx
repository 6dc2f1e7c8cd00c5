import type { ReactNode } from 'react';
import type { DeliveryRecord } from '#contract/routes/casework/deliveries.ts';
import { DELIVERY_STATES, type DeliveryState } from '#contract/terms/alerts.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { actionsColumn, type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';
import { capitalize, countOf, formatAge } from '#src/ui/text/format.ts';
import { MailSection } from './mail-section.tsx';
import { WebhooksSection } from './webhooks-section.tsx';

const LOG_POLL_MS = 5000;

const TONES: Record<DeliveryState, Tone> = {
  waiting: 'warning',
  delivered: 'success',
  failed: 'danger',
  skipped: 'neutral',
};

function noteOn({ state, error, nextAttemptAt }: DeliveryRecord): string {
  if (state === 'skipped') return 'It was no longer meant for this recipient.';
  const next = error && nextAttemptAt && `Next attempt: ${formatAge(Date.parse(nextAttemptAt))}.`;
  return [error, next].filter(Boolean).join(' ');
}

function RetryButton({ id, state, alerts }: DeliveryRecord): ReactNode {
  const retry = useEdit('POST /api/v1/deliveries/:id/retry', 'Trying again');
  if (alerts === 0 || (state !== 'waiting' && state !== 'failed')) return null;
  return (
    <Button size="small" onClick={() => retry.run({ id })}>
      Retry now
    </Button>
  );
}

const columns: Column<DeliveryRecord>[] = [
  timeColumn('createdAt', 'Time', (row) => row.createdAt),
  { id: 'recipient', header: 'To', sort: 'asc', value: (row) => row.recipient },
  {
    id: 'alerts',
    header: 'Content',
    value: ({ alerts }) => (alerts > 0 ? countOf(alerts, 'alert') : 'Test'),
  },
  numberColumn('attempts', 'Attempts', (row) => row.attempts, { sort: undefined }),
  {
    id: 'state',
    header: 'Outcome',
    wrap: true,
    value: (row) => `${capitalize(row.state)} ${noteOn(row)}`.trim(),
    cell: (row) => (
      <>
        <Badge tone={TONES[row.state]}>{capitalize(row.state)}</Badge>{' '}
        <span className="text-muted">{noteOn(row)}</span>
      </>
    ),
  },
  actionsColumn((row) => <RetryButton {...row} />),
];

const options = DELIVERY_STATES.map((value) => ({ value, label: capitalize(value) }));

export function DeliverySettings(): ReactNode {
  const { offline, queued = 0 } = useRead('GET /api/v1/deliveries', { size: 1 }).data ?? {};
  return (
    <div className="flex min-w-0 flex-col gap-8">
      {offline && (
        <Notice tone="warning">
          Spoor runs with --offline, so deliveries are held until it runs without.
        </Notice>
      )}
      <WebhooksSection />
      <MailSection />
      <Section
        title="Delivery log"
        description={`The last 90 days.${queued > 0 ? ` Not yet sent: ${countOf(queued, 'alert')}.` : ''}`}
      >
        <RouteTable
          route="GET /api/v1/deliveries"
          input={{}}
          noun={['delivery', 'deliveries']}
          columns={columns}
          filters={[{ name: 'state', label: 'Outcome', options }]}
          rowId={(row) => row.id}
          sort={{ by: 'createdAt', order: 'desc' }}
          poll={LOG_POLL_MS}
          empty={<State title="Nothing has been sent yet" />}
        />
      </Section>
    </div>
  );
}
