import { CONTACT_FIELDS, CONTACT_ROLES, type ContactField } from '#contract/terms/registration.ts';
import type { Contact, Registration } from '#server/records/registration.ts';

/** What registries print in place of a value. Left in, each would tie strangers together. */
const PLACEHOLDERS = [
  /redact|not (?:disclosed|shown|published|available|applicable)|non-public|undisclosed/i,
  /(?:data|privacy|gdpr)[ -]?(?:protected|masked)|masking enabled|withheld|hidden (?:upon|by)/i,
  /please (?:query|ask|contact|visit)|registration private|private (?:person|registration)/i,
  /^(?:n\/?a|none|null|unknown|hidden|private|protected|anonymous|personal data|[\s\p{P}]*)$/iu,
  /https?:\/\/|^visit /i,
];
const EMAIL = /[^\s@<>():,;"]{1,64}@[\p{L}\d.-]+\.[\p{L}\d-]+/u;
const FEWEST_PHONE_DIGITS = 6;
const LONGEST_VALUE = 1000;

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDERS.some((placeholder) => placeholder.test(text));
}

export function findEmail(text: string): string | null {
  return EMAIL.exec(text)?.[0] ?? null;
}

export function isTelephone(text: string): boolean {
  const digits = text.replace(/\D/g, '');
  return (
    /^[+(\d]/.test(text) && digits.length >= FEWEST_PHONE_DIGITS && !/^\d{0,3}0+$/.test(digits)
  );
}

/** A contact's value as it is kept; null for a placeholder or for what the field cannot hold. */
function readContactValue(field: ContactField, raw: string): string | null {
  const text = raw.slice(0, LONGEST_VALUE).replace(/\s+/g, ' ').trim();
  // NA is also Namibia.
  if (isPlaceholder(text) && !(field === 'country' && text === 'NA')) return null;
  if (field === 'email') return findEmail(text)?.toLowerCase() ?? null;
  if (field === 'telephone' || field === 'fax') return isTelephone(text) ? text : null;
  return text;
}

/** The first value of a field wins, except that the lines of a street are joined. */
export function addToContact(contact: Contact, field: ContactField, raw: string): void {
  const value = readContactValue(field, raw);
  if (value === null) return;
  const known = contact[field];
  if (known === undefined) contact[field] = value;
  else if (field === 'street' && !known.includes(value)) contact.street = `${known}, ${value}`;
}

/** Drops empty contacts and fixes the order of keys, so that equal records are stored once. */
export function tidyContacts(contacts: Registration['contacts']): Registration['contacts'] {
  const tidy: Registration['contacts'] = {};
  for (const role of CONTACT_ROLES) {
    const contact = contacts[role] ?? {};
    const fields = CONTACT_FIELDS.filter((field) => contact[field] !== undefined);
    if (fields.length > 0) {
      tidy[role] = Object.fromEntries(fields.map((field) => [field, contact[field]]));
    }
  }
  return tidy;
}
