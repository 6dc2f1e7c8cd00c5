import { CERTIFICATE_FIELD_LABELS, CERTIFICATE_FIELDS } from '#contract/terms/certificates.ts';
import { REGISTRATION_FIELD_LABELS, REGISTRATION_FIELDS } from '#contract/terms/registration.ts';

/** Where to search: everywhere, or in one field of the records on one lookup tab. */
export interface SearchTarget {
  value: string;
  label: string;
  tab?: string;
  field?: string;
}

export const EVERYWHERE: SearchTarget = { value: '', label: 'Keyword, in everything' };

function scope(tab: string, records: string, field: string, label: string): SearchTarget {
  return { value: `${tab} ${field}`, label: `${records}: ${label}`, tab, field };
}

export const SCOPES: SearchTarget[] = [
  EVERYWHERE,
  ...REGISTRATION_FIELDS.map((field) =>
    scope('whois', 'WHOIS', field, REGISTRATION_FIELD_LABELS[field].toLowerCase()),
  ),
  scope('certificates', 'Certificate', 'name', 'part of a name'),
  scope('certificates', 'Certificate', 'fingerprint', 'SHA-1 or SHA-256'),
  ...CERTIFICATE_FIELDS.map((field) =>
    scope('certificates', 'Certificate', field, CERTIFICATE_FIELD_LABELS[field].toLowerCase()),
  ),
];
