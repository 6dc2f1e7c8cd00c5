import type { ContactField, RegistrationField } from '#contract/terms/registration.ts';
import { splitName } from '#contract/values/domains.ts';
import { readValue } from '#contract/values/values.ts';
import type { Fact } from '#server/records/fact.ts';
import { foldText } from '#server/records/fold-text.ts';
import { type Key, nameKey, textKey } from '#server/records/keys.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { NO_REGISTRATION, type Registration, type RegistryReply } from './registration.ts';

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

function registrationKey({ type, name }: Registration): Key {
  return (type === 'domain' ? nameKey(name) : null) ?? textKey(name);
}

/** The distinct facts by which a registration is found. */
export function registrationFacts(record: Registration): Fact[] {
  const subject = registrationKey(record);
  const facts = new Map<string, Fact>();
  for (const [attribute, text] of registrationFieldValues(record)) {
    const value = registrationFieldKey(attribute, text);
    facts.set(attribute + value, { kind: 'registration', subject, attribute, value });
  }
  return [...facts.values()];
}

export function sendRegistration(sink: Sink, record: Registration, time: number | null): void {
  sink.document({ kind: 'registration', key: registrationKey(record), time, body: record });
  for (const fact of registrationFacts(record)) sink.sighting({ ...fact, time });
}

/** Registries have no match for any host either, which says nothing of the host's domain. */
export function registrableKey(text: string): Key | null {
  const value = readValue(text);
  const isDomain = value?.type === 'domain' && splitName(value.text).kind === 'domain';
  return isDomain ? nameKey(value.text) : null;
}

/** The `example.com` of `example.com.txt` or `whois_example.com`. */
function stemOf(fileName: string): string {
  const stem = fileName.replace(/(?:\.(?:txt|text|json|whois|rdap|log|out|gz))+$/i, '');
  return stem.split(/[\\/_ ]|\b(?:whois|rdap)[-.]/i).at(-1) ?? '';
}

/** Sends what a saved reply says, or rejects the reply with the reason that it says nothing. */
export function sendReply(sink: Sink, reply: RegistryReply, fileName: string): void {
  if (reply.outcome === 'found') return sendRegistration(sink, reply.registration, reply.time);
  if (reply.outcome !== 'not-found') throw new Rejection(reply.reason);

  const { name, rawText, time } = reply;
  const key = registrableKey(name ?? stemOf(fileName));
  if (!key) {
    throw new Rejection(
      name
        ? `the registry has no record of ${name}, which is not a domain that can be registered`
        : 'the registry has no such record, and names no domain: name the file as example.com.txt',
    );
  }
  if (!name) sink.warn("The reply names no domain, so the file's name was taken for it.");
  sink.document({ kind: NO_REGISTRATION, key, time, body: { rawText } });
}
