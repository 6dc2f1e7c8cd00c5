import type { ReactNode } from 'react';
import type { AssetDetails, AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import { TIMED_FIELDS, type TimedField } from '#contract/terms/inventory.ts';
import { toDay, toIsoTime } from '#contract/time.ts';
import { readValue } from '#contract/values/values.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { ListTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { revealHidden } from '#src/ui/text/format.ts';

/** One thing that stored data says of an asset. */
export interface Evidence {
  field: string;
  value: string;
  /** The certificate that it stands for. */
  certificate?: string;
  firstSeen: number;
  lastSeen: number;
  current: boolean;
}

const DATE_FIELDS = new Set(['registrarCreatedAt', 'registrarUpdatedAt', 'registrarExpiresAt']);

function productName(component: { webComponentName: string; webComponentVersion: string }): string {
  return `${component.webComponentName} ${component.webComponentVersion}`.trim();
}

function ofCertificate(details: AssetDetails): Evidence[] {
  const {
    subject,
    issuer,
    notBefore,
    notAfter,
    subjectAlternativeNames = [],
    firstSeen,
    lastSeen,
  } = details;
  const facts = [
    ['Subject', subject?.['common name']],
    ['Subject organization', subject?.organization],
    ['Issuer', issuer?.['common name']],
    ['Valid from', notBefore && toDay(notBefore)],
    ['Valid until', notAfter && toDay(notAfter)],
    ...subjectAlternativeNames.map((name) => ['Name', name] as const),
  ] as const;
  return facts.flatMap(([field, value]) =>
    value ? [{ field, value, firstSeen, lastSeen, current: true }] : [],
  );
}

export function evidenceOf(details: AssetDetails): Evidence[] {
  const { services = [], webComponents = [], sslCerts = [] } = details;
  const timed = Object.entries(TIMED_FIELDS).flatMap(([name, field]) =>
    (details[name as TimedField] ?? []).map((entry) => ({
      ...entry,
      field,
      value: DATE_FIELDS.has(name) ? toDay(Number(entry.value)) : String(entry.value),
    })),
  );
  return [
    ...timed,
    ...services.map((service) => ({
      ...service,
      field: 'Service',
      value: `${service.port}/${service.protocol} ${service.scheme}`.trim(),
    })),
    ...webComponents.map((component) => ({
      ...component,
      field: 'Component',
      value: productName(component),
    })),
    ...sslCerts.map((each) => ({
      ...each,
      field: 'Certificate',
      value: each.subject['common name'] || each.id,
      certificate: each.id,
    })),
    ...ofCertificate(details),
  ];
}

export function EvidenceValue({ value, certificate }: Evidence): ReactNode {
  if (certificate) {
    return (
      <ValueLink value={certificate} kind="certificate">
        {revealHidden(value)}
      </ValueLink>
    );
  }
  // A product such as Node.js reads as a name, but is none.
  const isValue = /[.:]/.test(value) && readValue(value)?.text === value;
  return isValue ? <ValueLink value={value} /> : revealHidden(value);
}

const columns: Column<Evidence>[] = [
  { id: 'field', header: 'What', sort: 'asc', value: ({ field }) => field },
  {
    id: 'value',
    header: 'Value',
    wrap: true,
    value: ({ value }) => value,
    cell: (row) => (
      <>
        <EvidenceValue {...row} /> {!row.current && <Badge>Former</Badge>}
      </>
    ),
  },
  timeColumn('firstSeen', 'First seen', ({ firstSeen }) => toIsoTime(firstSeen), {
    precision: 'day',
  }),
  timeColumn('lastSeen', 'Last seen', ({ lastSeen }) => toIsoTime(lastSeen), { precision: 'day' }),
];

export function EvidenceTable({ asset }: { asset: AssetRecord }): ReactNode {
  return (
    <ListTable<Evidence & { id: number }>
      noun="record"
      label="Evidence"
      rows={evidenceOf(asset.asset).map((row, id) => ({ ...row, id }))}
      columns={columns}
      rowId={({ id }) => id}
      empty={
        <State title="No details stored" action={<ImportButton />}>
          DNS logs, scans, certificates and registration records fill this in.
        </State>
      }
    />
  );
}
