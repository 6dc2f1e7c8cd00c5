import { Ban, History, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { ListChange, ListEntry, ListRecord } from '#contract/routes/intel/lists.ts';
import { INDICATOR_LABELS, INDICATOR_TYPES } from '#contract/terms/intel.ts';
import { type EntryState, HOLD_LABELS, LIST_EVENTS } from '#contract/terms/lists.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import {
  actionsColumn,
  type Column,
  numberColumn,
  proseColumn,
  timeColumn,
} from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize, revealHidden } from '#src/ui/text/format.ts';
import { TlpBadge } from '#src/ui/text/tlp.tsx';

type Caused = ListEntry | ListChange;

const EVENT_TONES = { entered: 'accent', changed: 'neutral', left: 'warning' } as const;

const valueColumn: Column<Caused> = {
  id: 'value',
  header: 'Value',
  value: (row) => row.value,
  cell: (row) => <ValueLink value={row.value} />,
};

const whyColumn = proseColumn<Caused>('why', 'Why', (row) => row.why, {
  cell: ({ why, article }) =>
    article ? (
      <Link
        className="block truncate text-muted hover:underline"
        title={why}
        to={pages.article(article)}
      >
        {revealHidden(why)}
      </Link>
    ) : (
      <span className="block truncate text-muted" title={why}>
        {revealHidden(why)}
      </span>
    ),
});

const listedColumns: Column<ListEntry>[] = [
  { ...valueColumn, sort: 'asc' },
  { id: 'type', header: 'Type', value: (row) => INDICATOR_LABELS[row.type] },
  whyColumn,
  {
    id: 'tlp',
    header: 'Marking',
    value: (row) => row.tlp,
    cell: (row) => <TlpBadge tlp={row.tlp} />,
    visible: (page) => page.some(({ tlp }) => tlp),
  },
  numberColumn('score', 'Score', (row) => row.score, {
    sort: undefined,
    visible: (page) => page.some(({ score }) => score !== null),
  }),
  timeColumn('reportedAt', 'Reported', (row) => row.reportedAt, { precision: 'day' }),
  timeColumn('until', 'Until', (row) => row.until, { precision: 'day', sort: undefined }),
];

function Decide({ list, entry }: { list: ListRecord; entry: ListEntry }): ReactNode {
  const release = useEdit('POST /api/v1/lists/:id/releases', 'Released');
  const hold = useEdit('DELETE /api/v1/lists/:id/releases', 'Held back again');
  const confirm = useConfirm();
  const denied = useDenied('analyst');
  const input = { id: list.id, values: [entry.value] };
  const ask = (): void =>
    confirm({
      title: `Release ${entry.value}?`,
      body: `${entry.holdDetail}. The readers of “${list.name}” will block it at their next fetch.`,
      action: 'Release',
      run: () => release.submit(input),
    });
  return (
    <Button
      size="small"
      disabledReason={denied}
      onClick={entry.releasedBy ? () => hold.run(input) : ask}
    >
      {entry.releasedBy ? 'Hold back' : 'Release'}
      <span className="sr-only"> {entry.value}</span>
    </Button>
  );
}

function heldColumns(list: ListRecord): Column<ListEntry>[] {
  return [
    { ...valueColumn, sort: 'asc' },
    {
      id: 'hold',
      header: 'Reason',
      value: ({ hold }) => hold && HOLD_LABELS[hold],
      cell: ({ hold }) =>
        hold && (
          <Badge tone={hold === 'widely-used' ? 'warning' : 'neutral'}>{HOLD_LABELS[hold]}</Badge>
        ),
    },
    { id: 'holdDetail', header: 'Detail', value: (row) => row.holdDetail, wrap: true },
    { ...whyColumn, header: 'Accused because' },
    {
      id: 'releasedBy',
      header: 'Released by',
      value: (row) => row.releasedBy,
      visible: (page) => page.some(({ releasedBy }) => releasedBy),
    },
    actionsColumn((entry) => <Decide list={list} entry={entry} />),
  ];
}

const EMPTY = {
  listed: (
    <State icon={Ban} title="Nothing is listed">
      Values enter as soon as intelligence names them, or an analyst classifies or blocks them.
    </State>
  ),
  held: (
    <State icon={ShieldCheck} title="Nothing is held back">
      Your own and your vendors’ assets, popular sites, private addresses and whatever has long been
      in use here would wait in this place for an analyst.
    </State>
  ),
  released: <State icon={ShieldCheck} title="Nothing has been released" />,
  over: <State icon={Ban} title="Nothing is left out" />,
};

export function EntryTable({
  list,
  state,
}: {
  list: ListRecord;
  state: EntryState | 'released';
}): ReactNode {
  const options = INDICATOR_TYPES.filter((type) => list.listedByType[type]).map((type) => ({
    value: type,
    label: INDICATOR_LABELS[type],
    count: list.listedByType[type],
  }));
  return (
    <RouteTable
      route="GET /api/v1/lists/:id/entries"
      input={{ id: list.id, state }}
      noun={['entry', 'entries']}
      columns={state === 'held' || state === 'released' ? heldColumns(list) : listedColumns}
      filters={state === 'listed' ? [{ name: 'type', label: 'Type', options }] : []}
      rowId={(row) => row.value}
      rowValue={(row) => row.value}
      sort={{ by: 'value', order: 'asc' }}
      empty={EMPTY[state]}
    />
  );
}

const historyColumns: Column<ListChange>[] = [
  valueColumn,
  {
    id: 'event',
    header: 'Change',
    value: (row) => row.event,
    cell: ({ event }) => <Badge tone={EVENT_TONES[event]}>{capitalize(event)}</Badge>,
  },
  whyColumn,
  timeColumn('at', 'When', (row) => row.at),
];

const eventOptions = LIST_EVENTS.map((value) => ({ value, label: capitalize(value) }));

export function HistoryTable({ list }: { list: ListRecord }): ReactNode {
  return (
    <RouteTable
      route="GET /api/v1/lists/:id/history"
      input={{ id: list.id }}
      noun="change"
      columns={historyColumns}
      filters={[{ name: 'event', label: 'Change', options: eventOptions }]}
      rowId={(row) => row.id}
      sort={{ by: 'at', order: 'desc' }}
      empty={<State icon={History} title="Nothing has entered or left yet" />}
    />
  );
}
