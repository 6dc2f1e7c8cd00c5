import type { ContactRole } from '#contract/terms/registration.ts';
import type { Contact, Registration } from '#server/records/registrations/registration.ts';
import { addToContact, findEmail, isCountryCode, isTelephone, tidyContacts } from './contact.ts';
import type { WhoisField } from './whois-fields.ts';
import { BARE_LINES, contactFieldOf, HANDLE, LABELS, splitRole } from './whois-labels.ts';

const MOST_BARE_LINES = 20;

const COMPANY =
  /\b(?:inc|llc|ltda?|limited|gmbh|corp(?:oration)?|company|plc|s\.a|b\.v|university)\b|公司|会社|회사/i;

/** Many registries give one name, which may be a person's or a company's. */
function fieldOfName(text: string): 'name' | 'organization' {
  return COMPANY.test(text) ? 'organization' : 'name';
}

function addLabelled(contact: Contact, label: string, value: string): void {
  const field = label === 'contact' ? fieldOfName(value) : contactFieldOf(label);
  if (field) addToContact(contact, field, value);
}

/** Lines with no label are told by their shape, and else by their place: the name comes first. */
function addBareLines(contact: Contact, section: string, lines: string[]): void {
  // Where a person and an e-mail address share a line, the lines above it name the organization.
  const personAt = lines.findIndex((text) => /^[^@:]+\s\S+@\S+$/.test(text));
  const above = lines.slice(0, Math.max(personAt, 0));
  const organization = above.some((text) => /^[+\d]/.test(text)) ? [] : above;
  addToContact(contact, 'organization', organization.join(', '));

  for (const [place, text] of lines.entries()) {
    if (place < organization.length) continue;
    const email = findEmail(text);
    if (email) {
      addToContact(contact, 'email', email);
      addToContact(contact, 'name', text.replace(email, '').replace(/[<(][>)]|\([\w.-]+\)/g, ''));
    } else if (isTelephone(text) && !/\p{L}/u.test(text)) {
      addToContact(contact, contact.telephone ? 'fax' : 'telephone', text);
    } else if (place > 0 && isCountryCode(text)) {
      addToContact(contact, 'country', text);
    } else {
      const isName = place === 0 && !contact.name && !contact.organization;
      const field = BARE_LINES[section]?.[place] ?? (isName ? fieldOfName(text) : 'street');
      addToContact(contact, field, text);
    }
  }
}

/** A value that has only the role for a label. Beside a person's name, it is the organization. */
function addParty(contact: Contact, value: string): void {
  const isOther = contact.name !== undefined && contact.name !== value;
  addToContact(contact, isOther ? 'organization' : fieldOfName(value), value);
}

/** The paragraphs that describe a contact, by the handle that the record refers to them with. */
function contactsByHandle(fields: WhoisField[]): Map<string, Contact> {
  const blocks = new Map<number, Contact>();
  const contacts = new Map<string, Contact>();
  for (const { block, section, label, value } of fields) {
    const contact = blocks.get(block) ?? {};
    blocks.set(block, contact);
    if (!section && LABELS.handle.test(label) && !value.includes(' ')) contacts.set(value, contact);
    else addLabelled(contact, label, value);
  }
  return contacts;
}

/** A network's holder, or a domain's, is often described with no role in front of each label. */
function unlabelledHolder(fields: WhoisField[], byHandle: Map<string, Contact>): Contact {
  const holder: Contact = {};
  const own = fields.filter(({ block, section }) => block === fields[0]?.block && !section);
  const isDomain = LABELS.domain.test(fields[0]?.label ?? '');
  for (const { label, value } of own) {
    // ARIN adds the handle in brackets.
    const [, name = value, handle = value] = /^(.*) \(([\w-]+)\)$/.exec(value) ?? [];
    const field = contactFieldOf(label);
    if (field === 'organization' && byHandle.has(handle)) return byHandle.get(handle) ?? {};
    if (field === 'organization' && !HANDLE.test(name)) addToContact(holder, field, name);
    if (field === 'country') addToContact(holder, field, value);
    if (LABELS.holderName.test(label)) addToContact(holder, 'organization', value);
    if (isDomain && LABELS.ofHolder.test(label)) addLabelled(holder, label, value);
  }
  return holder;
}

export function readWhoisContacts(fields: WhoisField[]): Registration['contacts'] {
  const byHandle = contactsByHandle(fields);
  const contacts: Registration['contacts'] = {};
  const referred: Registration['contacts'] = {};
  const parties = new Map<ContactRole, string>();
  const bare = new Map<ContactRole, { section: string; lines: string[] }>();
  const contactOf = (role: ContactRole): Contact => (contacts[role] ??= {});

  for (const { section, label, value } of fields) {
    const labelled = splitRole(label);
    const sectionRole = splitRole(section)?.role;
    if (sectionRole && !labelled) {
      const paragraph = bare.get(sectionRole) ?? { section, lines: [] };
      if (label !== '') addLabelled(contactOf(sectionRole), label, value);
      else if (paragraph.lines.length < MOST_BARE_LINES) paragraph.lines.push(value);
      if (label === '') bare.set(sectionRole, paragraph);
    } else if (labelled && byHandle.has(value)) {
      referred[labelled.role] ??= byHandle.get(value);
    } else if (labelled?.rest === '') {
      if (findEmail(value)) addToContact(contactOf(labelled.role), 'email', value);
      else if (!HANDLE.test(value)) parties.set(labelled.role, parties.get(labelled.role) ?? value);
    } else if (labelled) {
      addLabelled(contactOf(labelled.role), labelled.rest, value);
    }
  }

  for (const [role, { section, lines }] of bare) addBareLines(contactOf(role), section, lines);

  const merged = { ...referred };
  for (const [role, contact] of Object.entries(contacts) as [ContactRole, Contact][]) {
    merged[role] = { ...referred[role], ...contact };
  }
  for (const [role, value] of parties) addParty((merged[role] = { ...merged[role] }), value);
  merged.registrant = { ...unlabelledHolder(fields, byHandle), ...merged.registrant };
  return tidyContacts(merged);
}
