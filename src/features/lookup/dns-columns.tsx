import type { ReactNode } from 'react';
import type { DnsRecord } from '#contract/routes/lookup/dns.ts';
import { networkColumn } from '#src/entity/lookup/network-column.tsx';
import { ScopeBadge } from '#src/entity/scope-badge.tsx';
import { SharedValue } from '#src/entity/value/shared-value.tsx';
import type { Subject } from '#src/entity/value/target.ts';
import { seenColumns, sourceColumn, verdictColumns } from '#src/entity/value/value-columns.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { type Column, numberColumn } from '#src/ui/table/columns.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import type { RecordGroup } from './queries.ts';

/** Free text, such as a TXT record, is nothing to pivot on. */
export function answerValue(record: DnsRecord): string | null {
  return record.resolveType === 'text' ? null : record.resolve;
}

export function answerHeader(subject: Subject, group: RecordGroup): string {
  if (subject.type === 'ip' || subject.type === 'cidr') return 'Name';
  return group === 'resolutions' ? 'Address' : 'Answer';
}

function drawAnswer(record: DnsRecord): ReactNode {
  if (record.resolveType === 'text') {
    return (
      <span className="block w-max max-w-[min(28rem,70vw)] py-1.5 font-mono wrap-anywhere whitespace-pre-wrap">
        {revealHidden(record.resolve)}
      </span>
    );
  }
  const { resolve: value, classification: verdict } = record;
  if (record.resolveType !== 'ip') return <ValueLink value={value} verdict={verdict} />;
  const mark = <ScopeBadge scope={record.scope} />;
  return (
    <SharedValue
      pivot={{ kind: 'address', value }}
      except={record.value}
      verdict={verdict}
      mark={mark}
    />
  );
}

export function dnsColumns(subject: Subject, group: RecordGroup): Column<DnsRecord>[] {
  const isBlock = subject.type === 'cidr';
  return [
    {
      id: 'resolve',
      header: answerHeader(subject, group),
      value: (row) => row.resolve,
      cell: drawAnswer,
      sort: 'asc',
    },
    {
      id: 'value',
      header: isBlock ? 'Address' : 'Query',
      value: (row) => row.value,
      cell: (row) => <ValueLink value={row.value} mark={<ScopeBadge scope={row.scope} />} />,
      sort: 'asc',
      visible: isBlock,
    },
    networkColumn({ onlyIfMixed: isBlock || subject.type === 'ip' }),
    { id: 'recordType', header: 'Type', value: (row) => row.recordType, sort: 'asc' },
    ...seenColumns<DnsRecord>(),
    numberColumn('count', 'Count', (row) => row.count),
    sourceColumn(),
    ...verdictColumns(answerValue),
    {
      id: 'via',
      header: 'Through CNAME',
      value: (row) => row.via,
      cell: (row) => (row.via ? <ValueLink value={row.via} /> : <Absent />),
      visible: (page) => page.some((row) => row.via),
    },
  ];
}
