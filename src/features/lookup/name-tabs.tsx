import type { ReactNode } from 'react';
import type { SeenName } from '#contract/routes/lookup/dns.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import type { Subject } from '#src/entity/value/target.ts';
import { seenColumns, sourceColumn, verdictColumns } from '#src/entity/value/value-columns.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { State } from '#src/ui/layout/states.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { NothingFound } from './nothing-found.tsx';

const nameOf = (row: SeenName): string => row.name;

const columns: Column<SeenName>[] = [
  {
    id: 'name',
    header: 'Name',
    value: nameOf,
    cell: (row) => <ValueLink value={row.name} verdict={row.classification} />,
    sort: 'asc',
  },
  ...seenColumns<SeenName>(),
  sourceColumn(),
  ...verdictColumns(nameOf),
];

const nameTable = {
  columns,
  rowId: nameOf,
  rowValue: nameOf,
  sort: { by: 'lastSeen', order: 'desc' },
  timeRange: true,
} as const;

export function SubdomainsTab({ subject: { text: query } }: { subject: Subject }): ReactNode {
  return (
    <RouteTable
      {...nameTable}
      route="GET /api/v1/subdomains"
      input={{ query }}
      noun="subdomain"
      label={`Subdomains of ${query}`}
      empty={<NothingFound query={query} title="No subdomains found" />}
    />
  );
}

export function NamesTab({ subject: { text: query } }: { subject: Subject }): ReactNode {
  return (
    <RouteTable
      {...nameTable}
      route="GET /api/v1/names"
      input={{ query }}
      noun="name"
      label={`Names that contain ${query}`}
      empty={
        <State kind="nothing-found" title="No name contains this keyword" action={<ImportButton />}>
          Every name in your stored data was searched.
        </State>
      }
    />
  );
}
