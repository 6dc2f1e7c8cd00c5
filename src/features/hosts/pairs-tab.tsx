import type { ReactNode } from 'react';
import type { PairRecord } from '#contract/routes/lookup/hosts.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { SharedValue } from '#src/entity/value/shared-value.tsx';
import type { Subject } from '#src/entity/value/target.ts';
import { seenColumns, sourceColumn } from '#src/entity/value/value-columns.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { usePairCount } from './counts.ts';
import { NothingStored } from './nothing-stored.tsx';
import { causeLabel } from './words.ts';

const DIRECTIONS = {
  parents: {
    far: 'parent',
    near: 'child',
    noun: 'parent',
    description: 'Hosts that redirect here, or whose pages load something from here.',
  },
  children: {
    far: 'child',
    near: 'parent',
    noun: ['child', 'children'],
    description: 'Hosts that this one redirects to, loads something from or sends forms to.',
  },
} as const;

function PairTable(props: { query: string; direction: keyof typeof DIRECTIONS }): ReactNode {
  const { query, direction } = props;
  const { far, near, noun, description } = DIRECTIONS[direction];
  const columns: Column<PairRecord>[] = [
    {
      id: far,
      header: capitalize(far),
      value: (row) => row[far],
      cell: (row) => (
        <SharedValue pivot={{ kind: `pair-${far}`, value: row[far] }} except={row[near]} />
      ),
      sort: 'asc',
    },
    { id: 'cause', header: 'Cause', value: (row) => causeLabel(row.cause), sort: 'asc' },
    {
      id: near,
      header: capitalize(near),
      value: (row) => row[near],
      cell: (row) => <ValueLink value={row[near]} />,
      sort: 'asc',
      visible: (page) => page.some((row) => row[near] !== query),
    },
    ...seenColumns<PairRecord>(),
    sourceColumn(),
  ];

  return (
    <Section title={capitalize(direction)} description={description}>
      <RouteTable
        route="GET /pt/v2/host-attributes/pairs"
        input={{ query, direction }}
        name={direction}
        timeRange
        noun={noun}
        label={`${capitalize(direction)} of ${query}`}
        columns={columns}
        rowId={(row) => [row.parent, row.cause, row.child].join(' ')}
        rowValue={(row) => row[far]}
        sort={{ by: 'lastSeen', order: 'desc' }}
        empty={<p className="p-3 text-muted">No {direction} in the stored data.</p>}
      />
    </Section>
  );
}

export function PairsTab({ subject }: { subject: Subject }): ReactNode {
  const [{ start, end }] = useTimeRange();
  if (usePairCount(subject) === 0 && !start && !end) {
    return (
      <NothingStored what="host pairs">
        A pair is a host that redirects to another or loads something from it. Import a HAR capture
        of a page, or an HTTP log from Zeek or Suricata.
      </NothingStored>
    );
  }
  return (
    <>
      <PairTable query={subject.text} direction="parents" />
      <PairTable query={subject.text} direction="children" />
    </>
  );
}
