import type { ReactNode } from 'react';
import { REGISTRATION_FIELD_LABELS } from '#contract/terms/registration.ts';
import { FieldPage } from '#src/entity/lookup/field-page.tsx';
import { WhoisMatches } from './matches-table.tsx';

export function WhoisFieldPage(): ReactNode {
  return (
    <FieldPage
      kind="whois"
      section="WHOIS"
      labels={REGISTRATION_FIELD_LABELS}
      description="The domains and networks in this workspace's data that are or were registered with it."
      Matches={WhoisMatches}
    />
  );
}
