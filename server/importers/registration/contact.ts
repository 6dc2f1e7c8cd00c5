import { CONTACT_FIELDS, CONTACT_ROLES, type ContactField } from '#contract/terms/registration.ts';
import type { Contact, Registration } from '#server/records/registrations/registration.ts';

/** What registries print in place of a value. Left in, each would tie strangers together. */
const PLACEHOLDERS = [
  /redact|not (?:disclosed|shown|published|available|applicable)|non-public|undisclosed/i,
  /(?:data|privacy|gdpr)[ -]?(?:protected|masked)|masking enabled|withheld|hidden (?:upon|by)/i,
  /please (?:query|ask|contact|visit)|registration private|private (?:person|registration)/i,
  /^(?:n\/?a|none|null|unknown|hidden|private|protected|anonymous|personal data|[\s\p{P}]*)$/iu,
  /https?:\/\/|^visit |^see \S+\.\w+$/i,
  /\bnot (?:be )?(?:displayed|public|provided|visible|given|specified|identified|released)/i,
  /\b(?:due to|by|per|under|for|of|with) (?:the )?(?:eu )?(?:gdpr|rgpd|dsgvo|privacy reasons)\b/i,
  /^\W*(?:gdpr|hidden|masked|obfuscated|restricted|confidential|undefined|ano nymous)\W*$/i,
  /^(?:whois (?:privacy|agent|protect\w*)|private whois|privacy|natural person|data protection)$/i,
  /(?:data|information|details) (?:is |are )?(?:hidden|restricted|private)|^obfuscated /i,
  /nicht (?:öffentlich|angezeigt)|non (?:divulgu|diffus|pubblic)|datos (?:protegidos|privados)/i,
  /данные скрыты|частное лицо|非公開|隐私保护|信息已隐藏|비공개/i,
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

export function isCountryCode(text: string): boolean {
  return /^[A-Z]{2}$/.test(text);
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
  if (field === 'street' && isCountryCode(text)) return null;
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

/** Holds stored contacts to the rules for new ones. */
export function withoutPlaceholders(contacts: Registration['contacts']): Registration['contacts'] {
  const kept: Registration['contacts'] = {};
  for (const role of CONTACT_ROLES) {
    const contact: Contact = (kept[role] = {});
    for (const field of CONTACT_FIELDS) addToContact(contact, field, contacts[role]?.[field] ?? '');
  }
  return tidyContacts(kept);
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
