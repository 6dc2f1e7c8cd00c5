import type { ReactNode } from 'react';
import type { CertificateServer } from '#contract/routes/lookup/certificates.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import { seenColumns, sourceColumn } from '#src/entity/value/value-columns.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, numberColumn } from '#src/ui/table/columns.tsx';

const columns: Column<CertificateServer>[] = [
  {
    id: 'server',
    header: 'Address or name',
    value: (row) => row.server,
    cell: (row) => <ValueLink value={row.server} />,
  },
  { id: 'port', header: 'Port', value: (row) => row.port?.toString(), align: 'right' },
  ...seenColumns<CertificateServer>(),
  numberColumn('count', 'Times seen', (row) => row.count),
  sourceColumn(),
];

export function ServersSection({ id }: { id: string }): ReactNode {
  return (
    <Section title="Presented by">
      <RouteTable
        route="GET /api/v1/certificates/:id/servers"
        name="servers"
        input={{ id }}
        noun="server"
        label="Servers that presented it"
        columns={columns}
        rowId={({ server, port }) => `${server} ${port}`}
        rowValue={(row) => row.server}
        sort={{ by: 'lastSeen', order: 'desc' }}
        timeRange
        empty={
          <State kind="nothing-found" title="No server was seen with it" action={<ImportButton />}>
            A TLS scan, or a Zeek or Suricata log, shows where a certificate is in use.
          </State>
        }
      />
    </Section>
  );
}
