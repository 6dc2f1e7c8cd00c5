import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { RegistrationField } from '#contract/terms/registration.ts';
import { SharedValue } from '#src/entity/value/shared-value.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';

interface WhoisValueProps {
  field: RegistrationField;
  value: string;
  /** The registration that it stands in. With it, the others that share the value are counted. */
  of?: string;
}

/** Leads to the registrations that share a value. */
export function WhoisValue({ field, value, of }: WhoisValueProps): ReactNode {
  // An e-mail address and a name server can be tagged and classified, which a `kind` rules out.
  const isValue = field === 'email' || field === 'nameserver';
  const link = {
    kind: isValue ? undefined : 'whois',
    attribute: field,
    to: field === 'email' ? pages.lookup(value, 'whois') : pages.pivot('whois', value, field),
  };
  if (of === undefined) return <ValueLink {...link} value={value} />;
  return (
    <SharedValue {...link} pivot={{ kind: 'whois', attribute: field, value }} except={of} full />
  );
}
