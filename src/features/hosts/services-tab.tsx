import type { ReactNode } from 'react';
import type { ServiceRecord } from '#contract/routes/lookup/services.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import type { Subject } from '#src/entity/value/target.ts';
import { sourceColumn } from '#src/entity/value/value-columns.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize, revealHidden, shorten } from '#src/ui/text/format.ts';
import { ProductLink } from './columns.tsx';
import { NothingStored } from './nothing-stored.tsx';
import { portName, ServiceDialog } from './service-dialog.tsx';
import { productName } from './words.ts';

const LONGEST_BANNER = 32;
const STATES = ['open', 'closed', 'filtered'].map((value) => ({ value, label: capitalize(value) }));

function PortButton({ service }: { service: ServiceRecord }): ReactNode {
  const show = useDialog();
  return (
    <button
      type="button"
      className="link min-h-6 font-mono"
      onClick={() => show((close) => <ServiceDialog service={service} onClose={close} />)}
    >
      {portName(service)}
    </button>
  );
}

function serviceName({ name, guessed, tls }: ServiceRecord): string | null {
  if (!name) return tls ? 'TLS' : null;
  if (guessed) return `${name} (guessed)`;
  return tls ? `${name} over TLS` : name;
}

function drawSoftware({ currentServices, hostnames, address }: ServiceRecord): ReactNode {
  if (currentServices.length === 0) return <Absent />;
  return (
    <span className="flex flex-col items-start py-0.5">
      {currentServices.map((product) => (
        <ProductLink key={productName(product)} product={product} host={hostnames[0] ?? address} />
      ))}
    </span>
  );
}

function drawBanner({ title, banners }: ServiceRecord): ReactNode {
  const [line] = (title ?? banners[0]?.banner ?? '').trim().split(/[\r\n]/);
  return line ? (
    <span title={line}>{shorten(revealHidden(line), LONGEST_BANNER)}</span>
  ) : (
    <Absent />
  );
}

function serviceColumns({ type, text: query }: Subject): Column<ServiceRecord>[] {
  // Across the hosts of a domain, their names say more than banners, and there is room for one.
  const spansHosts = (page: readonly ServiceRecord[]): boolean =>
    type === 'domain' && page.some(({ hostnames }) => !hostnames.includes(query));
  return [
    {
      id: 'portNumber',
      header: 'Port',
      value: portName,
      cell: (row) => <PortButton service={row} />,
      sort: 'asc',
    },
    {
      id: 'hostnames',
      header: 'Host',
      value: (row) => row.hostnames,
      cell: ({ hostnames: [name] }) => (name ? <ValueLink value={name} /> : <Absent />),
      visible: spansHosts,
    },
    {
      id: 'address',
      header: 'Address',
      value: (row) => row.address,
      cell: (row) => <ValueLink value={row.address} />,
      sort: 'asc',
      visible: (page) => page.some((row) => row.address !== query),
    },
    {
      id: 'status',
      header: 'State',
      value: (row) => row.status,
      cell: ({ status }) => (
        <Badge tone={status === 'open' ? 'accent' : 'neutral'}>{capitalize(status)}</Badge>
      ),
      sort: 'desc',
    },
    { id: 'name', header: 'Service', value: serviceName, sort: 'asc' },
    {
      id: 'software',
      header: 'Software',
      value: (row) => row.currentServices.map(productName),
      cell: drawSoftware,
    },
    {
      id: 'banner',
      header: 'Title or banner',
      value: (row) => row.title ?? row.banners[0]?.banner,
      cell: drawBanner,
      visible: (page) => !spansHosts(page),
    },
    timeColumn('firstSeen', 'First open', (row) => row.firstSeen, { precision: 'day' }),
    timeColumn('lastSeen', 'Last open', (row) => row.lastSeen, { precision: 'day' }),
    sourceColumn(),
  ];
}

export function ServicesTab({ subject }: { subject: Subject }): ReactNode {
  const query = subject.text;
  return (
    <RouteTable
      route="GET /pt/v2/services"
      input={{ query }}
      timeRange
      noun="service"
      label={`Services of ${query}`}
      columns={serviceColumns(subject)}
      rowId={(row) => `${row.address} ${portName(row)}`}
      sort={{ by: 'portNumber', order: 'asc' }}
      filters={[{ name: 'status', label: 'State', options: STATES }]}
      empty={
        <NothingStored what="open ports">
          That does not mean that there are none. Import a scan from nmap, masscan or httpx, or
          results from Shodan or InternetDB.
        </NothingStored>
      }
    />
  );
}
