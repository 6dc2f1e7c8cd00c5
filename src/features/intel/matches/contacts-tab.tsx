import type { ReactNode } from 'react';
import type { Contact } from '#contract/routes/intel/matches.ts';
import { SIGHTING_LABELS, SIGHTING_WAYS } from '#contract/terms/intel.ts';
import { useRead } from '#src/api/hooks.ts';
import { MachineLink, PeerLink } from '#src/entity/machine/machine-link.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import type { Subject } from '#src/entity/value/target.ts';
import { seenColumns } from '#src/entity/value/value-columns.tsx';
import { Select } from '#src/ui/controls/inputs.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import { type Column, numberColumn } from '#src/ui/table/columns.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { useFirstContacts } from '../queries.ts';
import { describeSensors, NoSensors } from './sensors.tsx';

const ROLES = [
  { value: 'peer', label: 'Machines that contacted it' },
  { value: 'machine', label: 'What this machine contacted' },
];

const wayFilter = {
  name: 'way',
  label: 'How',
  options: SIGHTING_WAYS.map((way) => ({
    value: way,
    label: SIGHTING_LABELS[way],
  })),
};

const columns: Column<Contact>[] = [
  {
    id: 'machine',
    header: 'Machine',
    value: (row) => row.machine,
    cell: (row) => <MachineLink address={row.machine} at={row.lastSeen} query={row.peer} />,
    sort: 'asc',
  },
  { id: 'way', header: 'How', value: (row) => SIGHTING_LABELS[row.way], sort: 'asc' },
  {
    id: 'peer',
    header: 'With',
    value: (row) => row.peer,
    cell: (row) => <PeerLink value={row.peer} at={row.lastSeen} />,
    sort: 'asc',
  },
  numberColumn('count', 'Times', (row) => row.count),
  ...seenColumns<Contact>(),
  { id: 'sources', header: 'Sensor', value: (row) => row.sources },
];

function NoContacts({ query }: { query: string }): ReactNode {
  return (
    <Loaded query={useRead('GET /api/v1/contacts', { query, size: 1 })}>
      {({ sensors }) => {
        if (sensors.length === 0) return <NoSensors />;
        const areKept = sensors.some(({ contacts }) => contacts);
        return (
          <State
            kind={areKept ? 'nothing-found' : 'not-checked'}
            title={areKept ? 'No contacts found' : 'Contacts are switched off'}
          >
            Searched: {describeSensors(sensors)}.
          </State>
        );
      }}
    </Loaded>
  );
}

export function ContactsTab({ subject }: { subject: Subject }): ReactNode {
  const [params, change] = useUrlState();
  const { text: query, type } = subject;
  const chosen = params.get('as');
  const first = useFirstContacts(subject);
  const as = chosen === 'peer' || chosen === 'machine' ? chosen : first.as;
  return (
    <>
      {type !== 'domain' && (
        <div className="w-72 max-w-full">
          <Select
            aria-label="Direction"
            options={ROLES}
            value={as}
            onChange={(event) => change({ as: event.target.value, page: undefined })}
          />
        </div>
      )}
      <RouteTable
        route="GET /api/v1/contacts"
        input={{ query, as }}
        noun="contact"
        label={`Contacts of ${query}`}
        columns={columns}
        rowId={(row) => `${row.machine} ${row.way} ${row.peer}`}
        rowValue={(row) => (as === 'peer' ? row.machine : row.peer)}
        sort={{ by: 'lastSeen', order: 'desc' }}
        filters={[wayFilter]}
        timeRange
        empty={<NoContacts query={query} />}
      />
    </>
  );
}
