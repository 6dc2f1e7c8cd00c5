import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { LeaseRecord } from '#contract/routes/intel/machines.ts';
import { toIsoTime } from '#contract/time.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { ListTable } from '#src/entity/tables.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { useWindow } from './window.ts';

interface Props {
  address: string;
  leases: LeaseRecord[];
}

export function macColumn<Row extends { mac: string | null }>(): Column<Row> {
  return {
    id: 'mac',
    header: 'Hardware address',
    value: (row) => row.mac,
    cell: ({ mac }) => (mac ? <span className="font-mono">{mac}</span> : <Absent />),
  };
}

function pageOfLease(address: string, { firstSeen, until }: LeaseRecord): string {
  const end = until ? toIsoTime(Date.parse(until) - 1000) : undefined;
  return pages.machine(address, { start: firstSeen, end });
}

/** Warns that the events on screen are not all those of the device in the title. */
export function SeveralHolders({ address, leases }: Props): ReactNode {
  const { start = -Infinity, end = Infinity } = useWindow();
  const inWindow = leases.filter(
    ({ firstSeen, until }) => Date.parse(firstSeen) <= end && (!until || Date.parse(until) > start),
  );
  const devices = new Set(inWindow.map(({ mac, hostName }) => mac ?? hostName));
  const last = inWindow.at(-1);
  if (!last || devices.size < 2) return null;

  const name = revealHidden(last.hostName ?? last.mac ?? '');
  return (
    <Notice tone="warning">
      {devices.size} devices held this address in this period. {name} got it on{' '}
      <Time value={last.firstSeen} />.{' '}
      <Link className="link" to={pageOfLease(address, last)}>
        Show only its time
      </Link>
    </Notice>
  );
}

export function LeasesTab({ address, leases }: Props): ReactNode {
  const columns: Column<LeaseRecord>[] = [
    { id: 'hostName', header: 'Host name', value: (row) => row.hostName, sort: 'asc' },
    macColumn(),
    timeColumn('firstSeen', 'Given', (row) => row.firstSeen),
    timeColumn('lastSeen', 'Last renewed', (row) => row.lastSeen),
    timeColumn('until', 'Passed on', (row) => row.until),
    actionsColumn((row) => (
      <Link className="link" to={pageOfLease(address, row)}>
        Timeline
      </Link>
    )),
  ];
  const empty = (
    <State title="No DHCP leases" action={<ImportButton>Import a DHCP log</ImportButton>}>
      A DHCP log from Zeek, Suricata or dnsmasq says which device held this address, and when. A
      machine with a fixed address can be given a label instead.
    </State>
  );
  return (
    <ListTable
      rows={leases}
      noun="lease"
      columns={columns}
      rowId={(row) => `${row.firstSeen} ${row.mac} ${row.hostName}`}
      sort={{ by: 'firstSeen', order: 'desc' }}
      empty={empty}
    />
  );
}
