import type { ReactNode } from 'react';
import type { CertificateRecord, HostCertificate } from '#contract/routes/lookup/certificates.ts';
import {
  CERTIFICATE_SEARCH_FIELDS,
  type CertificateSearchField,
} from '#contract/terms/certificates.ts';
import { toIsoTime } from '#contract/time.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import { SharedValue } from '#src/entity/value/shared-value.tsx';
import type { Subject } from '#src/entity/value/target.ts';
import { sourceColumn } from '#src/entity/value/value-columns.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { revealHidden, shorten } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { CertificateBadges, titleOf } from './summary.tsx';

const LONGEST_TITLE = 40;
const LONGEST_ISSUER = 32;
const LONGEST_HASH = 12;
const BY_DAY = { precision: 'day' } as const;

const issuerOf = (row: CertificateRecord): string | null =>
  row.issuerCommonName ?? row.issuerOrganizationName;

/** `except` is the host whose page this is, which is not counted among those that share one. */
function subjectColumn(except?: string): Column<CertificateRecord> {
  const cell = (row: CertificateRecord): ReactNode => (
    <SharedValue
      pivot={{ kind: 'certificate', value: row.id }}
      except={except}
      mark={<CertificateBadges record={row} />}
    >
      <span className="font-mono">{titleOf(row, LONGEST_TITLE)}</span>
    </SharedValue>
  );
  return { id: 'subject', header: 'Subject', value: (row) => row.subjectCommonName, cell };
}

function drawHash(hash: string | null): ReactNode {
  if (!hash) return <Absent />;
  return (
    <span className="font-mono" title={hash}>
      {shorten(hash, LONGEST_HASH)}
    </span>
  );
}

const identityColumns: Column<CertificateRecord>[] = [
  { id: 'fingerprint', header: 'Fingerprint', cell: (row) => drawHash(row.sha1 ?? row.sha256) },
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
  { id: 'notBefore', header: 'Valid from', value: (row) => row.notBefore, visible: false },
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
const matchColumns = [
  subjectColumn(),
  ...identityColumns,
  { ...expiryColumn, sort: undefined },
  ...seenColumns,
];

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
      columns={[subjectColumn(query), ...hostColumns]}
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
