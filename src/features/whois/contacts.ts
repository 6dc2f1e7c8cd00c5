import type { WhoisRecord } from '#contract/routes/lookup/whois.ts';
import {
  CONTACT_ROLES,
  type ContactField,
  type ContactRole,
  type RegistrationField,
} from '#contract/terms/registration.ts';

const ROLE_LABELS: Record<ContactRole, string> = {
  registrant: 'Registrant',
  admin: 'Admin',
  tech: 'Tech',
  billing: 'Billing',
  abuse: 'Abuse',
};

export function describeRoles(roles: ContactRole[]): string {
  return roles.map((role) => ROLE_LABELS[role]).join(', ');
}

interface ContactRow {
  field: ContactField;
  label: string;
  /** The field under which registrations are searched for it. */
  pivot?: RegistrationField;
}

export const CONTACT_ROWS: ContactRow[] = [
  { field: 'organization', label: 'Organization', pivot: 'organization' },
  { field: 'name', label: 'Name', pivot: 'name' },
  { field: 'email', label: 'E-mail', pivot: 'email' },
  { field: 'telephone', label: 'Phone', pivot: 'phone' },
  { field: 'fax', label: 'Fax', pivot: 'phone' },
  { field: 'street', label: 'Street', pivot: 'address' },
  { field: 'city', label: 'City' },
  { field: 'state', label: 'State or province' },
  { field: 'postalCode', label: 'Postal code' },
  { field: 'country', label: 'Country' },
];

/** Each value of a field once, with the roles that have it. */
export function condense(record: WhoisRecord, field: ContactField): [string, ContactRole[]][] {
  const roles = new Map<string, ContactRole[]>();
  for (const role of CONTACT_ROLES) {
    const value = record[role][field];
    if (value) roles.set(value, [...(roles.get(value) ?? []), role]);
  }
  return [...roles];
}
