import type { ReactNode } from 'react';
import { CERTIFICATE_FIELD_LABELS } from '#contract/terms/certificates.ts';
import { FieldPage } from '#src/entity/lookup/field-page.tsx';
import { CertificateMatches } from './tables.tsx';

export function CertificateFieldPage(): ReactNode {
  return (
    <FieldPage
      kind="certificate-field"
      section="Certificates"
      labels={CERTIFICATE_FIELD_LABELS}
      description="The certificates in this workspace's data that have this value."
      Matches={CertificateMatches}
    />
  );
}
