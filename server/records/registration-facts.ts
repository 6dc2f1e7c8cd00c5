import type { ContactField, RegistrationField } from '#contract/terms/registration.ts';
import { foldText } from './fold-text.ts';
import { type Key, nameKey, textKey } from './keys.ts';
import type { Registration, RegistryReply } from './registration.ts';
import { Rejection, type Sink } from './sink.ts';

const PIVOT_OF_CONTACT_FIELD: [ContactField, RegistrationField][] = [
  ['email', 'email'],
  ['name', 'name'],
  ['organization', 'organization'],
  ['street', 'address'],
  ['telephone', 'phone'],
  ['fax', 'phone'],
];

/** How a field's value is stored. A telephone number is its digits, however it was punctuated. */
export function registrationFieldKey(field: RegistrationField, value: string): Key {
  if (field === 'phone') return textKey(value.replace(/\(0\)|\D/g, ''));
  const name = field === 'nameserver' || field === 'domain' ? nameKey(value.trim()) : null;
  return name ?? textKey(foldText(value));
}

/** Every value of a registration that another may share. */
export function registrationFieldValues(record: Registration): [RegistrationField, string][] {
  const values: [RegistrationField, string][] = [['domain', record.name]];
  if (record.registrar) values.push(['registrar', record.registrar]);
  for (const server of record.nameServers) values.push(['nameserver', server]);
  for (const contact of Object.values(record.contacts)) {
    for (const [contactField, field] of PIVOT_OF_CONTACT_FIELD) {
      const value = contact[contactField];
      if (value) values.push([field, value]);
    }
  }
  return values;
}

export function sendRegistration(sink: Sink, record: Registration, time: number | null): void {
  const subject = (record.type === 'domain' ? nameKey(record.name) : null) ?? textKey(record.name);
  sink.document({ kind: 'registration', key: subject, time, body: record });

  const sent = new Set<string>();
  for (const [attribute, text] of registrationFieldValues(record)) {
    const value = registrationFieldKey(attribute, text);
    if (sent.has(attribute + value)) continue;
    sent.add(attribute + value);
    sink.sighting({ kind: 'registration', subject, attribute, value, time });
  }
}

/** Sends the record in a reply, or rejects the reply with the reason that it holds none. */
export function sendReply(sink: Sink, reply: RegistryReply): void {
  if (reply.outcome !== 'found') throw new Rejection(reply.reason);
  sendRegistration(sink, reply.registration, reply.time);
}
