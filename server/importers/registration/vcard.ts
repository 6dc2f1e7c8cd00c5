import type { ContactField } from '#contract/terms/registration.ts';
import { asList, asObject, asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import type { Contact } from '#server/records/registrations/registration.ts';
import { addToContact } from './contact.ts';

/** What each position of a structured address holds (RFC 6350, section 6.3.1). */
const ADDRESS_PARTS: ContactField[] = [
  'street',
  'street',
  'street',
  'city',
  'state',
  'postalCode',
  'country',
];

function addAddress(contact: Contact, parameters: JsonObject, value: unknown): void {
  const parts = asList(value);
  ADDRESS_PARTS.forEach((field, index) => {
    for (const line of asTexts(parts[index])) addToContact(contact, field, line);
  });
  addToContact(contact, 'country', asText(parameters.cc) ?? '');
  if (contact.street) return;
  const label = asText(parameters.label) ?? '';
  for (const line of label.split(/\n|\\n/)) addToContact(contact, 'street', line);
}

/** The contact in an RDAP entity's jCard (RFC 7095). */
export function readVcard(vcardArray: unknown): Contact {
  const contact: Contact = {};
  let isOrganization = false;
  for (const property of asList(asList(vcardArray)[1])) {
    const [name, given, , value] = asList(property);
    const parameters = asObject(given);
    const [text = ''] = asTexts(value);
    if (name === 'fn') addToContact(contact, 'name', text);
    if (name === 'org') addToContact(contact, 'organization', text);
    if (name === 'email') addToContact(contact, 'email', text);
    if (name === 'adr') addAddress(contact, parameters, value);
    if (name === 'kind') isOrganization = text === 'org';
    if (name === 'tel') {
      const field = asTexts(parameters.type).includes('fax') ? 'fax' : 'telephone';
      addToContact(contact, field, text.replace(/^tel:|;.*/g, ''));
    }
  }
  if (isOrganization) addToContact(contact, 'organization', contact.name ?? '');
  return contact;
}
