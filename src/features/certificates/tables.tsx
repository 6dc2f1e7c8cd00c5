import type { ReactNode } from 'react';
import { CERTIFICATE_SEARCH_FIELDS, type CertificateSearchField } from '#contract/certificates.ts';
import type { CertificateRecord, HostCertificate } from '#contract/routes/certificates.ts';
import { toIsoTime } from '#contract/time.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import type { Subject } from '#src/entity/target.ts';
import { sourceColumn } from '#src/entity/value-columns.tsx';
import { ValueLink } from '#src/entity/value-link.tsx';
import { Absent } from '#src/ui/facts.tsx';
import { revealHidden, shorten } from '#src/ui/format.ts';
import { State } from '#src/ui/states.tsx';
import { type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { CertificateBadges, titleOf } from './summary.tsx';

const LONGEST_TITLE = 40;
const LONGEST_ISSUER = 32;
const BY_DAY = { precision: 'day' } as const;

const issuerOf = (row: CertificateRecord): string | null =>
  row.issuerCommonName ?? row.issuerOrganizationName;

const identityColumns: Column<CertificateRecord>[] = [
  {
    id: 'subject',
    header: 'Subject',
    value: (row) => row.subjectCommonName,
    cell: (row) => (
      <ValueLink kind="certificate" value={row.id} mark={<CertificateBadges record={row} />}>
        <span className="font-mono">{titleOf(row, LONGEST_TITLE)}</span>
      </ValueLink>
    ),
  },
  {
    id: 'issuer',
    header: 'Issuer',
    value: issuerOf,
    cell: (row) => revealHidden(shorten(issuerOf(row) ?? '', LONGEST_ISSUER)) || <Absent />,
  },
  { id: 'sha1', header: 'SHA-1', value: (row) => row.sha1, visible: false },
  { id: 'sha256', header: 'SHA-256', value: (row) => row.sha256, visible: false },
  {
    id: 'names',
    header: 'Names',
    align: 'right',
    value: (row) => row.subjectAlternativeNames,
    cell: (row) => row.subjectAlternativeNames.length,
  },
  numberColumn('servers', 'Presented by', (row) => row.serverCount, { sort: undefined }),
  timeColumn('notBefore', 'Valid from', (row) => row.notBefore, { ...BY_DAY, sort: undefined }),
];

const expiryColumn = timeColumn<CertificateRecord>(
  'notAfter',
  'Valid until',
  (row) => row.notAfter,
  BY_DAY,
);

const seenColumns: Column<CertificateRecord>[] = [
  timeColumn('firstSeen', 'First seen', (row) => toIsoTime(row.firstSeen), BY_DAY),
  timeColumn('lastSeen', 'Last seen', (row) => toIsoTime(row.lastSeen), BY_DAY),
  sourceColumn(),
];

const portColumn: Column<HostCertificate> = {
  id: 'ports',
  header: 'Port',
  value: (row) => row.ports.map(String),
  cell: ({ presented, ports }) =>
    presented ? (
      ports.join(', ') || <Absent />
    ) : (
      <span className="text-muted" title="It names this host, but was not seen there">
        Named only
      </span>
    ),
};

const hostColumns: Column<HostCertificate>[] = [
  ...identityColumns,
  expiryColumn,
  portColumn,
  ...seenColumns,
];
const matchColumns = [...identityColumns, { ...expiryColumn, sort: undefined }, ...seenColumns];

const table = {
  noun: 'certificate',
  rowId: (row: CertificateRecord) => row.id,
  sort: { by: 'lastSeen', order: 'desc' },
  timeRange: true,
} as const;

export function NoCertificate({ title }: { title: string }): ReactNode {
  return (
    <State kind="nothing-found" title={title} action={<ImportButton />}>
      Only this workspace's data was searched. Certificates come from Zeek and Suricata logs, tlsx
      and nmap scans, crt.sh searches and PEM files.
    </State>
  );
}

export function HostCertificatesTab({ subject: { text: query } }: { subject: Subject }): ReactNode {
  return (
    <RouteTable
      {...table}
      route="GET /api/v1/certificates"
      input={{ query }}
      label={`Certificates of ${query}`}
      columns={hostColumns}
      empty={<NoCertificate title="No certificate was seen here, and none names it" />}
    />
  );
}

export function CertificateMatches(input: {
  field: CertificateSearchField;
  query: string;
}): ReactNode {
  return (
    <RouteTable
      {...table}
      route="GET /pt/v2/ssl-certificate/search"
      input={input}
      label={`Certificates with ${input.query}`}
      columns={matchColumns}
      empty={<NoCertificate title="No stored certificate has this" />}
    />
  );
}

/** The search page narrows a keyword to one field through the address. */
export function CertificateMatchesTab({ subject }: { subject: Subject }): ReactNode {
  const [params] = useUrlState();
  const field = CERTIFICATE_SEARCH_FIELDS.find((each) => each === params.get('field'));
  return <CertificateMatches field={field ?? 'keyword'} query={subject.text} />;
}
