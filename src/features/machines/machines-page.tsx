import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { MachineRecord } from '#contract/routes/intel/machines.ts';
import { useRead, useRefreshAfter } from '#src/api/hooks.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { macColumn } from './leases.tsx';
import { NoLogs, StillReading, whilePending } from './no-logs.tsx';

const columns: Column<MachineRecord>[] = [
  {
    id: 'address',
    header: 'Address',
    value: (row) => row.address,
    cell: ({ address }) => <ValueLink value={address} to={pages.machine(address)} />,
    sort: 'asc',
  },
  { id: 'name', header: 'Name', value: (row) => row.name, sort: 'asc' },
  {
    id: 'hostName',
    header: 'Host name',
    value: (row) => row.hostName,
    visible: (page) => page.some(({ label, hostName }) => label && hostName),
  },
  { id: 'owner', header: 'Owner', value: (row) => row.owner, sort: 'asc' },
  macColumn(),
  timeColumn('firstSeen', 'First seen', (row) => row.firstSeen, { precision: 'day' }),
  timeColumn('lastSeen', 'Last seen', (row) => row.lastSeen),
];

export function MachinesPage(): ReactNode {
  const pending = useRead('GET /api/v1/machines', { size: 1 }, whilePending).data?.pending ?? false;
  useRefreshAfter(pending);
  return (
    <Page
      title="Machines"
      crumbs={[{ label: 'Your network' }]}
      description="Every address that your sensors saw at work, named after the device that last held it."
    >
      {pending && <StillReading />}
      <RouteTable
        route="GET /api/v1/machines"
        input={{}}
        noun="machine"
        columns={columns}
        rowId={(row) => row.address}
        sort={{ by: 'lastSeen', order: 'desc' }}
        empty={
          <NoLogs>Sensor, resolver and proxy logs show your machines. DHCP logs name them.</NoLogs>
        }
      />
    </Page>
  );
}
