import type { ReactNode } from 'react';
import type { CertificateRecord } from '#contract/routes/lookup/certificates.ts';
import { readTime } from '#contract/time.ts';
import { Badge } from '#src/ui/text/badge.tsx';
import { revealHidden, shorten } from '#src/ui/text/format.ts';

/** What people would call a certificate. */
export function titleOf(record: CertificateRecord, length: number): string {
  const { subjectCommonName, subjectAlternativeNames, subjectOrganizationName, id } = record;
  const title = subjectCommonName ?? subjectAlternativeNames[0] ?? subjectOrganizationName ?? id;
  return revealHidden(shorten(title, length));
}

function hasExpired({ notAfter }: CertificateRecord): boolean {
  return (readTime(notAfter) ?? Infinity) < Date.now();
}

export function CertificateBadges({ record }: { record: CertificateRecord }): ReactNode {
  return (
    <>
      {record.selfSigned && <Badge tone="warning">Self-signed</Badge>}
      {hasExpired(record) && <Badge>Expired</Badge>}
      {record.precertificate && (
        <Badge title="Logged by its authority before the certificate was issued">
          Precertificate
        </Badge>
      )}
    </>
  );
}
