import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { RegistrationField } from '#contract/registration.ts';
import { Shared } from '#src/entity/shared.tsx';
import { ValueLink } from '#src/entity/value-link.tsx';

interface WhoisValueProps {
  field: RegistrationField;
  value: string;
  /** The registration that it stands in. With it, the others that share the value are counted. */
  of?: string;
}

/** Leads to the registrations that share a value. */
export function WhoisValue({ field, value, of }: WhoisValueProps): ReactNode {
  const mark = of && <Shared kind="whois" attribute={field} value={value} except={of} />;
  const link = { value, mark, full: of !== undefined };
  if (field === 'email') return <ValueLink {...link} to={pages.lookup(value, 'whois')} />;
  if (field === 'nameserver') return <ValueLink {...link} to={pages.pivot('whois', value, field)} />;
  return <ValueLink {...link} kind="whois" attribute={field} />;
}
