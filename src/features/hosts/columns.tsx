import type { ReactNode } from 'react';
import type {
  ComponentRecord,
  CookieRecord,
  TrackerRecord,
} from '#contract/routes/lookup/hosts.ts';
import { SharedValue } from '#src/entity/value/shared-value.tsx';
import { sourceColumn } from '#src/entity/value/value-columns.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { revealHidden, shorten } from '#src/ui/text/format.ts';
import { productName, trackerTypeLabel } from './words.ts';

const LONGEST_PRODUCT = 40;

interface Held {
  hostname?: string;
  address?: string;
}

export function holderOf(row: Held): string {
  return row.hostname ?? row.address ?? '';
}

/** With `subject`, it is drawn only where some row is about another host than that. */
export function holderColumn<Row extends Held>(header: string, subject?: string): Column<Row> {
  return {
    id: 'hostname',
    header,
    value: holderOf,
    cell: (row) => <ValueLink value={holderOf(row)} />,
    sort: 'asc',
    visible: (page) => page.some((row) => holderOf(row) !== subject),
  };
}

export function provenanceColumns<
  Row extends TrackerRecord | ComponentRecord | CookieRecord,
>(): Column<Row>[] {
  return [
    timeColumn('firstSeen', 'First seen', (row) => row.firstSeen),
    timeColumn('lastSeen', 'Last seen', (row) => row.lastSeen),
    sourceColumn(),
  ];
}

interface ProductLinkProps {
  product: { label: string; version: string | null };
  host: string;
}

export function ProductLink({ product, host }: ProductLinkProps): ReactNode {
  const { label, version } = product;
  return (
    <SharedValue
      pivot={{ kind: 'component', value: label, attribute: version ?? undefined }}
      except={host}
    >
      {shorten(revealHidden(productName(product)), LONGEST_PRODUCT)}
    </SharedValue>
  );
}

export const componentColumns: Column<ComponentRecord>[] = [
  {
    id: 'label',
    header: 'Component',
    value: (row) => row.label,
    cell: (row) => <ProductLink product={row} host={holderOf(row)} />,
    sort: 'asc',
  },
  { id: 'version', header: 'Version', value: (row) => row.version, visible: false },
  { id: 'category', header: 'Category', value: (row) => row.category },
  {
    id: 'port',
    header: 'Port',
    value: (row) => row.port,
    cell: (row) => row.port ?? <Absent />,
    align: 'right',
  },
];

export const trackerColumns: Column<TrackerRecord>[] = [
  {
    id: 'attributeValue',
    header: 'Tracker',
    value: (row) => row.attributeValue,
    cell: (row) => (
      <SharedValue
        pivot={{ kind: 'tracker', value: row.attributeValue, attribute: row.attributeType }}
        except={holderOf(row)}
      />
    ),
    sort: 'asc',
  },
  {
    id: 'attributeType',
    header: 'Type',
    value: (row) => trackerTypeLabel(row.attributeType),
    sort: 'asc',
  },
];

export const cookieColumns: Column<CookieRecord>[] = [
  {
    id: 'cookieName',
    header: 'Cookie',
    value: (row) => row.cookieName,
    cell: (row) => (
      <SharedValue pivot={{ kind: 'cookie', value: row.cookieName }} except={row.hostname} />
    ),
    sort: 'asc',
  },
  {
    id: 'cookieDomain',
    header: 'Cookie domain',
    value: (row) => row.cookieDomain,
    cell: (row) => (
      <SharedValue
        pivot={{ kind: 'cookie-domain', value: row.cookieDomain }}
        except={row.hostname}
      />
    ),
    sort: 'asc',
  },
];

export function componentId(row: ComponentRecord): string {
  return [holderOf(row), row.port, row.label, row.version, row.category].join('\t');
}

export function trackerId(row: TrackerRecord): string {
  return [holderOf(row), row.attributeType, row.attributeValue].join('\t');
}

export function cookieId(row: CookieRecord): string {
  return [row.hostname, row.cookieDomain, row.cookieName].join('\t');
}
