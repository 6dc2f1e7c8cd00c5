import type { ContactRole } from '#contract/terms/registration.ts';
import type { Contact, Registration } from '#server/records/registration.ts';
import { addToContact, findEmail, isTelephone, tidyContacts } from './contact.ts';
import type { WhoisField } from './whois-fields.ts';
import { contactFieldOf, LABELS, splitRole } from './whois-labels.ts';

/** A registry's code for a contact, such as `AB123-RIPE`, `HT57990JP` or `abcdef1234-00001`. */
const HANDLE = /^(?=.*\d)[\w:-]+$|^[A-Z]+(?:[-:_][A-Z]+)+$/;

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

/** A line with no label is told by its shape, and else by its place: the name comes first. */
function addBareLine(contact: Contact, text: string): void {
  const email = findEmail(text);
  if (email) {
    addToContact(contact, 'email', email);
    addToContact(contact, 'name', text.replace(email, '').replace(/[<(][>)]/, ''));
  } else if (isTelephone(text) && !/\p{L}/u.test(text)) {
    addToContact(contact, contact.telephone ? 'fax' : 'telephone', text);
  } else {
    const isNamed = contact.name ?? contact.organization;
    addToContact(contact, isNamed ? 'street' : fieldOfName(text), text);
  }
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
  for (const { label, value } of own) {
    // ARIN adds the handle in brackets.
    const [, name = value, handle = value] = /^(.*) \(([\w-]+)\)$/.exec(value) ?? [];
    const field = contactFieldOf(label);
    if (field === 'organization' && byHandle.has(handle)) return byHandle.get(handle) ?? {};
    if (field === 'organization' && !HANDLE.test(name)) addToContact(holder, field, name);
    if (field === 'country') addToContact(holder, field, value);
    if (label === '登録者名' || label === '組織名') addToContact(holder, 'organization', value);
  }
  return holder;
}

export function readWhoisContacts(fields: WhoisField[]): Registration['contacts'] {
  const byHandle = contactsByHandle(fields);
  const contacts: Registration['contacts'] = {};
  const referred: Registration['contacts'] = {};
  const contactOf = (role: ContactRole): Contact => (contacts[role] ??= {});

  for (const { section, label, value } of fields) {
    const labelled = splitRole(label);
    const sectionRole = splitRole(section)?.role;
    if (sectionRole && !labelled) {
      if (label === '') addBareLine(contactOf(sectionRole), value);
      else addLabelled(contactOf(sectionRole), label, value);
    } else if (labelled && byHandle.has(value)) {
      referred[labelled.role] ??= byHandle.get(value);
    } else if (labelled?.rest === '') {
      const field = findEmail(value) ? 'email' : fieldOfName(value);
      if (!HANDLE.test(value)) addToContact(contactOf(labelled.role), field, value);
    } else if (labelled) {
      addLabelled(contactOf(labelled.role), labelled.rest, value);
    }
  }

  const merged = { ...referred };
  for (const [role, contact] of Object.entries(contacts) as [ContactRole, Contact][]) {
    merged[role] = { ...referred[role], ...contact };
  }
  merged.registrant = { ...unlabelledHolder(fields, byHandle), ...merged.registrant };
  return tidyContacts(merged);
}
