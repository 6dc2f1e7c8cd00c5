import type { ReactNode } from 'react';
import type { AnnouncedRange } from '#contract/routes/lookup/networks.ts';
import { addressScope } from '#contract/values/addresses.ts';
import type { Value } from '#contract/values/values.ts';
import { api } from '#src/api/client.ts';
import { useRead } from '#src/api/hooks.ts';
import { inBulk } from '#src/api/in-bulk.ts';
import { describeNetwork, NetworkCell } from '#src/entity/lookup/network-column.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import type { Subject } from '#src/entity/value/target.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent, Fact } from '#src/ui/layout/facts.tsx';
import { Skeleton } from '#src/ui/layout/states.tsx';
import { type Column, type ExportedField, numberColumn } from '#src/ui/table/columns.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { NothingStored } from './nothing-stored.tsx';

const countries = new Intl.DisplayNames('en', { type: 'region' });

function countryName(code: string | null | undefined): string | null {
  return code ? (countries.of(code) ?? code) : null;
}

export function NetworkFacts({ value }: { value: Value }): ReactNode {
  const { data } = useRead('GET /pt/v2/enrichment', { query: value.text, subdomains: false });
  if (!data) return null;
  const { network, autonomousSystemNumber: asn, autonomousSystemName: name, country } = data;
  if (!network) {
    if (value.type !== 'ip' || addressScope(value.text) !== 'public') return null;
    return (
      <Fact label="Network">
        <span className="text-muted">In no imported IP-to-AS table</span>
      </Fact>
    );
  }
  return (
    <>
      {network !== value.text && (
        <Fact label="Network">
          <span className="-mt-0.5 block">
            <ValueLink value={network} />
          </span>
        </Fact>
      )}
      <Fact label="Autonomous system">
        <span className="-mt-0.5 block">
          <ValueLink
            value={`AS${asn}`}
            mark={name && <span className="truncate">{revealHidden(name)}</span>}
          />
        </span>
      </Fact>
      <Fact label="Country">{countryName(country)}</Fact>
    </>
  );
}

export function LatestAddressFact({ value }: { value: Value }): ReactNode {
  const [known] = useRead('POST /api/v1/lookups', { values: [value.text] }).data?.results ?? [];
  if (!known?.address) return null;
  const { address, network } = known;
  const operator = network && (
    <span className="truncate text-muted">
      AS{network.asn} {revealHidden(network.name ?? '')}
    </span>
  );
  return (
    <Fact label="Latest address">
      <span className="-mt-0.5 block">
        <ValueLink value={address} mark={operator} />
      </span>
    </Fact>
  );
}

/** For tables whose own rows do not say where an address is routed. */
export function AddressNetworkCell({ value, page }: { value: string; page: string[] }): ReactNode {
  const { data, isError } = useRead('POST /api/v1/lookups', { values: page });
  if (!data) {
    return isError ? (
      <span className="text-danger">Failed</span>
    ) : (
      <Skeleton className="h-4 w-24" />
    );
  }
  const network = data.results.find((known) => known.value === value)?.network;
  return network ? <NetworkCell network={network} /> : <Absent />;
}

export async function fetchNetworkFields(addresses: string[]): Promise<ExportedField<string>[]> {
  const known = await inBulk(
    addresses,
    async (values) => (await api('POST /api/v1/lookups', { values })).results,
  );
  const found = new Map(
    known.map(({ value, network }) => [value, network && describeNetwork(network)]),
  );
  return [{ id: 'network', header: 'Network', value: (address) => found.get(address) }];
}

export function OperatorFact({ value }: { value: Value }): ReactNode {
  const name = useRead('GET /api/v1/networks', { query: value.text, size: 1 }).data?.name;
  return name && <Fact label="Operator">{revealHidden(name)}</Fact>;
}

const columns: Column<AnnouncedRange>[] = [
  {
    id: 'first',
    header: 'Blocks',
    value: (row) => row.blocks,
    cell: (row) => (
      <span className="flex flex-wrap gap-x-2">
        {row.blocks.map((block) => (
          <ValueLink key={block} value={block} />
        ))}
      </span>
    ),
    sort: 'asc',
  },
  { id: 'country', header: 'Country', value: (row) => countryName(row.country), sort: 'asc' },
  numberColumn('names', 'Names seen there', (row) => row.names, {
    cell: ({ names, capped }) => (capped ? `${names}+` : names),
    sort: undefined,
  }),
];

export function NetworksTab({ subject: { text: query } }: { subject: Subject }): ReactNode {
  return (
    <RouteTable
      route="GET /api/v1/networks"
      input={{ query }}
      noun="range"
      label={`Address ranges of ${query}`}
      columns={columns}
      rowId={(row) => `${row.first} ${row.last}`}
      sort={{ by: 'first', order: 'asc' }}
      empty={
        <NothingStored what="address ranges">
          Import an IP-to-AS table, such as ip2asn-combined.tsv.gz from iptoasn.com. It also puts
          the network and country beside every address.
        </NothingStored>
      }
    />
  );
}
