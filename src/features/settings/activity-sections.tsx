import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { Input } from '#contract/routes.ts';
import type { HistoryEntry, TeamEntry } from '#contract/routes/workspace/account.ts';
import { readValue } from '#contract/values/values.ts';
import { api } from '#src/api/client.ts';
import { QueryTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import type { TableParams } from '#src/ui/table/table-state.ts';
import { capitalize, revealHidden, shorten } from '#src/ui/text/format.ts';

/** Entries have no id of their own, and two can be alike. */
type Numbered<Entry> = Entry & { place: number };
type AnyEntry = Omit<HistoryEntry, 'context'>;

const SOURCES: Record<string, string> = { web: 'Dashboard', api: 'API' };
const TYPES: Record<string, string> = {
  search: 'Looked up',
  classify: 'Classified',
  tag: 'Tagged',
  flag: 'Flagged',
};
const LONGEST_LIST = 52;
const NEWEST_FIRST = { by: 'dt', order: 'desc' } as const;

const toOptions = (labels: Record<string, string>): { value: string; label: string }[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

function toInput({
  filters,
  page,
  size,
  order,
  filter,
}: TableParams): Input<'GET /pt/v2/account/history'> {
  return { ...filters, page, size, order, filter };
}

function numbered<Entry>(entries: Entry[], { page, size }: TableParams): Numbered<Entry>[] {
  return entries.map((entry, index) => ({ ...entry, place: page * size + index }));
}

function drawFocus({ focus, type }: AnyEntry): ReactNode {
  if (readValue(focus)?.text === focus) return <ValueLink value={focus} to={pages.lookup(focus)} />;
  return type === 'search' ? (
    <ValueLink value={focus} to={pages.search(focus)} />
  ) : (
    shorten(revealHidden(focus), LONGEST_LIST)
  );
}

const when = timeColumn<AnyEntry>('dt', 'When', (row) => row.dt, { precision: 'second' });
const what: Column<AnyEntry> = {
  id: 'focus',
  header: 'Value',
  value: (row) => row.focus,
  cell: drawFocus,
};
const through: Column<AnyEntry> = {
  id: 'source',
  header: 'Through',
  value: (row) => SOURCES[row.source],
};

const historyColumns: Column<Numbered<HistoryEntry>>[] = [
  what,
  through,
  {
    id: 'context',
    header: 'Route',
    value: (row) => row.context,
    cell: (row) =>
      row.source === 'api' ? <code className="text-xs">{row.context}</code> : <Absent />,
    visible: (page) => page.some(({ source }) => source === 'api'),
  },
  when,
];

function detailOf({ type, source, additional }: TeamEntry): string | undefined {
  if (type === 'search') return SOURCES[source];
  return type === 'classify'
    ? capitalize(additional.message.replace('_', '-'))
    : additional.message;
}

const teamColumns: Column<Numbered<TeamEntry>>[] = [
  what,
  { id: 'type', header: 'Action', value: (row) => TYPES[row.type] },
  { id: 'detail', header: 'Detail', value: detailOf },
  { id: 'username', header: 'Who', value: (row) => row.username },
  when,
];

export function HistorySection(): ReactNode {
  return (
    <Intro text="What you have looked up in the last 90 days, in the dashboard and through the API.">
      <QueryTable
        queryKey={['history']}
        load={async (params, signal) => {
          const reply = await api('GET /pt/v2/account/history', toInput(params), signal);
          return { rows: numbered(reply.history, params), total: reply.totalRecords };
        }}
        noun="lookup"
        columns={historyColumns}
        rowId={(row) => row.place}
        sort={NEWEST_FIRST}
        filters={[{ name: 'source', label: 'Through', options: toOptions(SOURCES) }]}
        empty={
          <State icon={History} title="No lookups yet">
            Paste a value into the search box, and it appears here.
          </State>
        }
      />
    </Intro>
  );
}

export function TeamSection(): ReactNode {
  return (
    <Intro text="What everyone in the organization has looked up, classified, tagged and flagged.">
      <QueryTable
        queryKey={['teamstream']}
        load={async (params, signal) => {
          const reply = await api(
            'GET /pt/v2/account/organization/teamstream',
            toInput(params),
            signal,
          );
          return { rows: numbered(reply.teamstream, params), total: reply.totalRecords };
        }}
        noun="action"
        label="Team activity"
        columns={teamColumns}
        rowId={(row) => row.place}
        sort={NEWEST_FIRST}
        filters={[{ name: 'type', label: 'Action', options: toOptions(TYPES) }]}
        empty={<State icon={History} title="No activity yet" />}
      />
    </Intro>
  );
}
