export const CONTACT_ROLES = ['registrant', 'admin', 'tech', 'billing', 'abuse'] as const;
export type ContactRole = (typeof CONTACT_ROLES)[number];

export const CONTACT_FIELDS = [
  'name',
  'organization',
  'email',
  'telephone',
  'fax',
  'street',
  'city',
  'state',
  'postalCode',
  'country',
] as const;
export type ContactField = (typeof CONTACT_FIELDS)[number];

/** The fields that registrations can share, and so the attributes of `registration` sightings. */
export const REGISTRATION_FIELDS = [
  'domain',
  'email',
  'name',
  'organization',
  'address',
  'phone',
  'nameserver',
  'registrar',
] as const;
export type RegistrationField = (typeof REGISTRATION_FIELDS)[number];

/** `keyword` matches part of any field. */
export const REGISTRATION_SEARCH_FIELDS = ['keyword', ...REGISTRATION_FIELDS] as const;
export type RegistrationSearchField = (typeof REGISTRATION_SEARCH_FIELDS)[number];

export const REGISTRATION_FIELD_LABELS: Record<RegistrationField, string> = {
  domain: 'Domain',
  email: 'E-mail',
  name: 'Name',
  organization: 'Organization',
  address: 'Street',
  phone: 'Phone',
  nameserver: 'Name server',
  registrar: 'Registrar',
};

/**
 * A domain status in a form that is the same for every spelling of it. WHOIS writes `clientHold`
 * and `ok` where RDAP writes `client hold` and `active` (RFC 8056).
 */
export function comparableStatus(status: string): string {
  const joined = status.toLowerCase().replace(/[\s_-]/g, '');
  return joined === 'active' ? 'ok' : joined;
}
