import type { ReactNode } from 'react';
import type { AddressNetwork } from '#contract/routes/lookup/networks.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { revealHidden, shorten } from '#src/ui/text/format.ts';

const LONGEST_NAME = 18;

export function describeNetwork({ asn, name, country, cidr }: AddressNetwork): string {
  return [`AS${asn}`, name, country, cidr].filter((part) => part !== null).join(', ');
}

export function NetworkCell({ network }: { network: AddressNetwork }): ReactNode {
  const { asn, name, country } = network;
  const owner = [name && shorten(revealHidden(name), LONGEST_NAME), country].filter(Boolean);
  const mark = (
    <span className="text-muted" title={describeNetwork(network)}>
      {owner.join(', ')}
    </span>
  );
  return <ValueLink value={`AS${asn}`} mark={mark} />;
}

/**
 * The AS and country of a row's address. It is drawn once an IP-to-AS table has an answer.
 * Under a heading that names the network, `onlyIfMixed` draws it only where the rows differ.
 */
export function networkColumn<Row extends { network: AddressNetwork | null }>({
  onlyIfMixed = false,
} = {}): Column<Row> {
  return {
    id: 'network',
    header: 'Network',
    value: ({ network }) => network && describeNetwork(network),
    cell: ({ network }) => (network ? <NetworkCell network={network} /> : <Absent />),
    visible: (page) =>
      onlyIfMixed
        ? new Set(page.map(({ network }) => network?.asn)).size > 1
        : page.some(({ network }) => network),
  };
}
